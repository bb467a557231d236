package diff

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdifyconfig "sigs.k8s.io/crdify/pkg/config"
	"sigs.k8s.io/crdify/pkg/runner"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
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
		{
			Name:          "enum",
			Enforcement:   crdifyconfig.EnforcementPolicyError,
			Configuration: map[string]any{"additionPolicy": "Allow"},
		},
	},
}

// adviceFor has the remedies that suit one of the checks better than the usual one.
var adviceFor = map[string]string{
	"type": "stored resources could no longer be updated; " +
		"keep the field, and give the new type a new field name",
	"existingFieldRemoval": "keep the field, or remove it in a new API version",
	"required":             "make it optional",
}

var schemaChanged = define("schema-changed", diag.Error, "A CRD's schema changes in a way that OLM v1 refuses.",
	"OLM refuses such an upgrade, and unless it only allows more, "+
		"stored resources may no longer be valid or mean the same; make it in a new API version")

func schemaChanges(old, next *install.Object) []diag.Finding {
	before, oldErr := forCrdify(old)
	after, nextErr := forCrdify(next)
	if err := cmp.Or(oldErr, nextErr); err != nil {
		return []diag.Finding{schemaChanged.At(next.Pos, "its schemas cannot be compared: %v", err).
			Advise("correct the CRD; `bundle-gen lint` says where")}
	}
	run, _ := runner.New(&checks, runner.DefaultRegistry()) // the settings are fixed
	results := run.Run(before, after)

	var changes []diag.Finding
	add := func(check, message string) {
		changes = append(changes, schemaChanged.At(next.Pos, "%s", message).Advise("%s", adviceFor[check]))
	}
	var gone []string
	for _, result := range results.CRDValidation {
		for _, text := range result.Errors {
			for line := range strings.Lines(text) {
				line = strings.ReplaceAll(strings.TrimSpace(line), ".^", "")
				add(result.Name, line)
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
					add(result.Name, field+": "+reword(result.Name, text))
				}
			}
		}
	}
	slices.SortFunc(changes, func(a, b diag.Finding) int { return cmp.Compare(a.Message, b.Message) })
	return changes
}

// forCrdify gives each version a schema, since crdify expects one.
func forCrdify(o *install.Object) (*apiextensionsv1.CustomResourceDefinition, error) {
	definition := new(apiextensionsv1.CustomResourceDefinition)
	if err := object.Decode(o.Root, definition); err != nil {
		return nil, err
	}
	for i, version := range definition.Spec.Versions {
		if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			empty := &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: new(apiextensionsv1.JSONSchemaProps)}
			definition.Spec.Versions[i].Schema = empty
		}
	}
	return definition, nil
}

// reword puts the text of one of crdify's checks on one line.
func reword(check, text string) string {
	if check == "unhandled" { // its text is a dump of two Go values
		return "a CEL rule, a format, a list type or the like changed, which OLM counts as unsafe"
	}
	return strings.Join(strings.Fields(text), " ")
}
