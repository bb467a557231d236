package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var noPolicyField = diag.NewNote("no-policy-field",
	"`managementPolicies` is set, and no CRD has `spec.managementPolicies` as a list of strings.",
	"give the CRD that field, or remove managementPolicies")

// enforcePolicies makes the API server refuse the sets that the controller would.
func enforcePolicies(cfg *config.Config, definitions []*object.Object, report *diag.Report) {
	if cfg.ManagementPolicies == nil {
		return
	}
	supported, pos := cfg.SupportedPolicies(), cfg.Pos("managementPolicies.supported")
	found := false
	for _, o := range definitions {
		for _, version := range object.Items(o.Root, "spec", "versions") {
			list := policy.Field.Path().Schema(crd.Schema(version))
			if list == nil {
				continue
			}
			found = true
			if object.Text(list, "items", "type") != "string" {
				const message = "%s: %s is not a list of strings, so it gets no rule"
				report.Note(noPolicyField.At(o.Pos, message, o.ID(), policy.Field).On(o.ID().Label()))
				continue
			}
			var initial policy.Set
			for _, action := range object.Texts(list, "default") {
				initial = append(initial, policy.Action(action))
			}
			if err := initial.Check(supported); err != nil {
				const refused = "the API server would refuse %s for its default: %w; or add the default to `supported`"
				report.Errorf(pos, refused, o.ID(), err)
			}
			for _, rule := range policy.Rules(supported, object.Texts(list, "items", "enum")) {
				object.Append(list, object.Path{"x-kubernetes-validations"}, object.From(rule))
			}
		}
	}
	if !found {
		report.Note(noPolicyField.At(pos, "no CRD has %s, so managementPolicies adds no rule", policy.Field))
	}
}
