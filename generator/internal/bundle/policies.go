package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/admit"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/policy"
)

// enforcePolicies makes the API server refuse the sets that the controller would.
func (b *builder) enforcePolicies() {
	if b.Config.ManagementPolicies == nil {
		return
	}
	found, supported, pos := false, b.Config.SupportedPolicies(), b.Config.Pos("managementPolicies.supported")
	for _, crd := range b.OfKind(kinds.CRD) {
		for _, version := range object.Items(crd.Root, "spec", "versions") {
			list := policy.Field.Schema(admit.Schema(version))
			if list == nil {
				continue
			}
			if found = true; object.Text(list, "items", "type") != "string" {
				b.report.Notef(crd.Pos, "%s: %s is no list of strings, so it gets no rule", crd.ID(), policy.Field)
				continue
			}
			if err := object.As[policy.Set](list, "default").Check(supported); err != nil {
				b.report.Errorf(pos, "the API server would refuse %s for its default: %w; or add the default to `supported`", crd.ID(), err)
			}
			for _, rule := range policy.Rules(supported, object.Texts(list, "items", "enum")) {
				object.Append(list, object.Path{"x-kubernetes-validations"}, object.From(rule))
			}
		}
	}
	if !found {
		b.report.Notef(pos, "no CRD has %s, so managementPolicies adds no rule", policy.Field)
	}
}
