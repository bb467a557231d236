package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// enforcePolicies makes the API server refuse the sets that the controller would.
func (b *builder) enforcePolicies() {
	if b.Config.ManagementPolicies == nil {
		return
	}
	found, supported, pos := false, b.Config.SupportedPolicies(), b.Config.Pos("managementPolicies.supported")
	for _, definition := range b.OfKind(kinds.CRD) {
		for _, version := range object.Items(definition.Root, "spec", "versions") {
			list := policy.Field.Path().Schema(crd.Schema(version))
			if list == nil {
				continue
			}
			if found = true; object.Text(list, "items", "type") != "string" {
				b.report.Notef(definition.Pos, "%s: %s is no list of strings, so it gets no rule", definition.ID(), policy.Field)
				continue
			}
			if err := object.As[policy.Set](list, "default").Check(supported); err != nil {
				b.report.Errorf(pos, "the API server would refuse %s for its default: %w; or add the default to `supported`", definition.ID(), err)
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
