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

var (
	schemaChanged = define("schema-changed", diag.Error,
		"A CRD's schema changes so that stored resources may no longer be valid, or mean the same.",
		"stored resources may no longer be valid or mean the same, and OLM refuses such an upgrade; "+
			"make it in a new API version")
	schemaLoosened = define("schema-loosened", diag.Warning,
		"A CRD's schema only allows more, and OLM v1 refuses the upgrade all the same.",
		"users of OLM v1 must switch its CRD upgrade check off once; other installs upgrade as they are")
)

func schemaChanges(old, next *install.Object) []diag.Finding {
	before, oldErr := forCrdify(old)
	after, nextErr := forCrdify(next)
	if err := cmp.Or(oldErr, nextErr); err != nil {
		return []diag.Finding{schemaChanged.At(next.Pos, "its schemas cannot be compared: %v", err).
			Advise("correct the CRD; `bundle-gen lint` says where")}
	}
	byOLM := refusals(before, after)
	if len(byOLM) == 0 {
		return nil
	}

	var changes []diag.Finding
	breaking := refusals(loosened(before, after), after)
	for _, r := range breaking {
		changes = append(changes, schemaChanged.At(next.Pos, "%s", r.message).Advise("%s", adviceFor[r.check]))
	}
	for _, r := range byOLM {
		if !slices.ContainsFunc(breaking, func(other refusal) bool { return other.field == r.field }) {
			changes = append(changes, schemaLoosened.At(next.Pos, "%s only allows more, but OLM v1 refuses the change", r.field))
		}
	}
	slices.SortFunc(changes, func(a, b diag.Finding) int { return cmp.Compare(a.Message, b.Message) })
	return slices.CompactFunc(changes, func(a, b diag.Finding) bool { return a.Message == b.Message })
}

// refusal is what one of crdify's checks has against a change.
type refusal struct{ check, field, message string }

func refusals(before, after *apiextensionsv1.CustomResourceDefinition) []refusal {
	run, _ := runner.New(&checks, runner.DefaultRegistry()) // the settings are fixed
	results := run.Run(before, after)

	var all []refusal
	var gone []string
	for _, result := range results.CRDValidation {
		for _, text := range result.Errors {
			for line := range strings.Lines(text) {
				line = strings.ReplaceAll(strings.TrimSpace(line), ".^", "")
				all = append(all, refusal{result.Name, strings.TrimPrefix(line, "removed field : "), line})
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
					all = append(all, refusal{result.Name, field, field + ": " + reword(result.Name, text)})
				}
			}
		}
	}
	return all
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
