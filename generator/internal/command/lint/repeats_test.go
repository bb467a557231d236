package lint

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhatAKeptChartRepeatsIsSaidOnce(t *testing.T) {
	const (
		source    = "app.go"
		copied    = "chart/templates/copied.yaml"
		generated = "chart/templates/generated.yaml"
		role      = "ClusterRole/app"
		same      = " + the kept chart needs the same change: "
	)
	kept := &chart.Chart{Path: "./chart", Name: "pots", Files: chart.Files{
		"templates/copied.yaml":    []byte("kind: ClusterRole"),
		"templates/generated.yaml": []byte(`{{ include "pots.gen.rbac" . }}`),
	}}
	at := func(file, label string, modes ...string) diag.Finding {
		return diag.Finding{ID: "wildcard", Pos: diag.Pos{File: file}, Object: label, Message: "it is wide", Modes: modes}
	}
	other := at(copied, role)
	other.Message = "it is wider"

	type findings = []diag.Finding
	for _, each := range []struct {
		name  string
		found findings
		want  []string
	}{
		{"a copy", findings{at(copied, role), at(source, role)}, []string{source + same + role + " in " + copied}},
		{"a partial", findings{at(generated, role), at(source, role)}, []string{source}},
		{"a partial in each mode", findings{at(generated, role, "a"), at(generated, "Role/r", "b"), at(source, role)}, []string{source}},
		{"what no partial writes", findings{at(generated, "Service/a"), at(source, "Service/b")},
			[]string{source + same + "Service/a in " + generated}},
		{"the object of that name", findings{at(copied, role), at("other.go", "Role/r"), at(source, role)},
			[]string{"other.go", source + same + role + " in " + copied}},
		{"another message", findings{other, at(source, role)}, []string{copied, source}},
		{"more modes in the chart", findings{at(copied, role), at(source, role, "a")}, []string{copied, source}},
		{"only the chart", findings{at(copied, role), at(generated, role)}, []string{copied, generated}},
		{"only the sources", findings{at(source, role), at("other.go", role)}, []string{source, "other.go"}},
	} {
		t.Run(each.name, func(t *testing.T) {
			var got []string
			for _, f := range Once(each.found, kept) {
				got = append(got, strings.Join(append([]string{f.Pos.File}, f.Evidence...), " + "))
			}
			fixture.Equal(t, "the findings", got, each.want)
		})
	}
}
