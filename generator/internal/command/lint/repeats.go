package lint

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// Once leaves out the findings of a kept chart that repeat one of the sources'. Where the chart has
// a copy of its own, which correcting the sources would not change, the sources' finding names that file.
func Once(found []diag.Finding, kept *chart.Chart) []diag.Finding {
	found = slices.Clone(found)
	repeats := map[int]bool{}
	for i, f := range found {
		template, isInChart := templateOf(f, kept)
		if !isInChart {
			continue
		}
		original := originalOf(f, found, kept)
		if original == nil {
			continue
		}
		repeats[i] = true
		line := fmt.Sprintf("the kept chart needs the same change: %s in %s", f.Object, f.Pos)
		if !includesPartial(template, kept.Name, f.Object) && !slices.Contains(original.Evidence, line) {
			original.Evidence = append(slices.Clip(original.Evidence), line)
		}
	}

	var once []diag.Finding
	for i, f := range found {
		if !repeats[i] {
			once = append(once, f)
		}
	}
	return once
}

// templateOf returns the chart's file that a finding is about, and whether it is about one.
func templateOf(f diag.Finding, kept *chart.Chart) (text []byte, isInChart bool) {
	name, err := filepath.Rel(kept.Path, f.Pos.File)
	if err != nil {
		return nil, false
	}
	text, isInChart = kept.Files[filepath.ToSlash(name)]
	return text, isInChart
}

// originalOf returns the sources' finding that says the same as the chart's, or nil.
// A chart may name an object in its own way, and have a Role where the sources have a ClusterRole.
func originalOf(f diag.Finding, found []diag.Finding, kept *chart.Chart) *diag.Finding {
	var alike []*diag.Finding
	for i, other := range found {
		saysTheSame := other.ID == f.ID && other.Severity == f.Severity && other.Message == f.Message
		if _, isInChart := templateOf(other, kept); saysTheSame && !isInChart && hasModesOf(other, f) {
			alike = append(alike, &found[i])
		}
	}
	if len(alike) == 0 {
		return nil
	}
	return object.Narrow(alike, func(other *diag.Finding) bool { return other.Object == f.Object })[0]
}

// hasModesOf reports whether a finding is in every mode that another is in.
func hasModesOf(f, other diag.Finding) bool {
	isLacking := func(mode string) bool { return !slices.Contains(f.Modes, mode) }
	return f.Modes == nil || other.Modes != nil && !slices.ContainsFunc(other.Modes, isLacking)
}

// partialsOf has the partials that can write an object of a kind from the sources.
var partialsOf = map[string][]string{
	"Role":                           {"rbac", "rules"},
	"ClusterRole":                    {"rbac", "rules"},
	"RoleBinding":                    {"rbac"},
	"ClusterRoleBinding":             {"rbac"},
	"CustomResourceDefinition":       {"crds"},
	"MutatingWebhookConfiguration":   {"webhooks"},
	"ValidatingWebhookConfiguration": {"webhooks"},
}

// includesPartial reports whether a template names a partial that writes the object, which is given as Kind/name.
func includesPartial(template []byte, chartName, label string) bool {
	kind, _, _ := strings.Cut(label, "/")
	return slices.ContainsFunc(partialsOf[kind], func(partial string) bool {
		return bytes.Contains(template, []byte(chartName+".gen."+partial))
	})
}
