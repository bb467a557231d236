package diff

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdifyconfig "sigs.k8s.io/crdify/pkg/config"
	"sigs.k8s.io/crdify/pkg/runner"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// checks are crdify's, set as OLM v1 sets them. Our own checks word a changed
// scope and a dropped version, which crdify sees only in a live CRD's status.
var checks = crdifyconfig.Config{
	UnhandledEnforcement: crdifyconfig.EnforcementPolicyError,
	Conversion:           crdifyconfig.ConversionPolicyIgnore,
	Validations: []crdifyconfig.ValidationConfig{
		{Name: "description", Enforcement: crdifyconfig.EnforcementPolicyNone},
		{Name: "scope", Enforcement: crdifyconfig.EnforcementPolicyNone},
		{Name: "enum", Enforcement: crdifyconfig.EnforcementPolicyError, Configuration: map[string]any{"additionPolicy": "Allow"}},
	},
}

var adviceFor = map[string]string{
	"type":                 "stored resources could no longer be updated; keep the field, and give the new type a new field name",
	"existingFieldRemoval": "keep the field, or remove it in a new API version",
	"required":             "make it optional",
}

const usualAdvice = "OLM refuses such an upgrade, and unless it only allows more, stored resources may no longer be valid or mean the same; make it in a new API version"

func (r *Report) compareCRD(old, definition *install.Object) {
	subject := old.ID().String()
	if r.crds[subject] { // it is the same in every mode
		return
	}
	r.crds[subject] = true
	if definition == nil {
		r.breaks(subject, "keep it until its resources are gone from every cluster; deleting a CRD deletes them", "it is no longer installed")
		return
	}
	if object.Equal(object.Get(old.Root, "spec"), object.Get(definition.Root, "spec")) {
		return
	}
	r.Changed = append(r.Changed, Change{Subject: subject})
	if before, after := object.Text(old.Root, "spec", "scope"), object.Text(definition.Root, "spec", "scope"); before != after {
		advice := "keep the scope, and add a CRD of a new kind"
		if after == string(kinds.Namespaced) {
			advice = "keep the scope, and add a namespaced twin under a new kind with `twins:`"
		}
		r.breaks(subject, advice, "its scope cannot change, and goes from %s to %s", before, after)
	}
	for _, field := range immutableChanges(old.Root, definition.Root) {
		r.breaks(subject, "keep it, and add a new CRD", "%s cannot change", field)
	}
	for _, version := range object.Items(old.Root, "spec", "versions") {
		name := object.Text(version, "name")
		next := crd.Version(definition.Object, name)
		switch {
		case next == nil && object.As[bool](version, "storage"):
			r.breaks(subject, "keep it until every cluster has migrated its resources to another", "the stored version %s is dropped", name)
		case object.As[bool](version, "served") && !object.As[bool](next, "served"):
			r.breaks(subject, "mark it as deprecated, and go on serving it", "the version %s is no longer served", name)
		}
		for sub := range object.Fields(version, "subresources") {
			if next != nil && object.Get(next, "subresources", sub) == nil {
				r.breaks(subject, "keep it; its clients would get a 404", "%s loses the subresource %s", name, sub)
			}
		}
	}
	r.compareSchemas(subject, object.As[apiextensionsv1.CustomResourceDefinition](old.Root), object.As[apiextensionsv1.CustomResourceDefinition](definition.Root))
}

func (r *Report) compareSchemas(subject string, before, after apiextensionsv1.CustomResourceDefinition) {
	for _, versions := range [][]apiextensionsv1.CustomResourceDefinitionVersion{before.Spec.Versions, after.Spec.Versions} {
		for i, version := range versions {
			if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil { // crdify expects one
				versions[i].Schema = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: new(apiextensionsv1.JSONSchemaProps)}
			}
		}
	}
	run, _ := runner.New(&checks, runner.DefaultRegistry()) // the settings are fixed
	results, first := run.Run(&before, &after), len(r.Breaking)
	var gone []string
	for _, result := range results.CRDValidation {
		for _, text := range result.Errors {
			for line := range strings.Lines(text) {
				line = strings.ReplaceAll(strings.TrimSpace(line), ".^", "")
				r.breaks(subject, cmp.Or(adviceFor[result.Name], usualAdvice), "%s", line)
				gone = append(gone, line)
			}
		}
	}
	for _, version := range slices.Concat(results.SameVersionValidation, results.ServedVersionValidation) {
		for _, property := range version.PropertyComparisons {
			field := version.Version + strings.TrimPrefix(property.Property, "^")
			if slices.ContainsFunc(gone, func(line string) bool { return strings.HasSuffix(line, field) }) {
				continue
			}
			for _, result := range property.ComparisonResults {
				for _, text := range result.Errors {
					if result.Name == "unhandled" { // its text is a dump of two Go values
						text = "a CEL rule, a format, a list type or the like changed, which OLM counts as unsafe"
					}
					r.breaks(subject, cmp.Or(adviceFor[result.Name], usualAdvice), "%s: %s", field, strings.Join(strings.Fields(text), " "))
				}
			}
		}
	}
	slices.SortFunc(r.Breaking[first:], func(a, b Change) int { return cmp.Compare(a.Detail, b.Detail) })
}
