package initialize

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func clusterRole(name, rest string) string {
	return "\n---\napiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: " + name + "\n" + rest + "\n"
}

func TestWhatAPartialReplaces(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("no helm on the PATH; `make tools` installs it")
	}
	const (
		name    = `{{ include "app.fullname" . }}`
		whole   = "Replace the text of templates/a.yaml with this line"
		newFile = "Write this line in a new file, templates/gen-rbac.yaml"
		part    = "In templates/a.yaml, delete ClusterRole/<release>-manager"
		rest    = ", and keep the rest. Here <release> stands for the name of the Helm release. " + newFile
	)
	under := func(condition, text string) string { return "{{ if " + condition + " }}" + text + "{{ end }}" }
	manager := clusterRole(name+"-manager", "")
	reader := clusterRole(name+"-reader", "")
	labelled := "  labels: {{ toJson .Values.extra }}"

	for title, test := range map[string]struct{ a, b, edits, switches, inside string }{
		"a whole file":         {a: manager, edits: whole},
		"an unbound namesake":  {a: manager + reader, edits: whole},
		"a fixed name":         {a: manager, b: clusterRole("app-reader", ""), edits: "Delete templates/b.yaml. " + whole},
		"a role that stays":    {a: manager + clusterRole("editor", ""), edits: part + rest},
		"one that is off":      {a: manager + under(".Values.opt", clusterRole("editor", "")), edits: part + rest},
		"a value of the other": {a: manager + clusterRole("editor", labelled), edits: part + rest},
		"a namesake that is off": {
			a: manager, b: under(".Values.opt", reader), edits: "Delete templates/b.yaml. " + whole, inside: "opt",
		},
		"a switch that is on": {a: under(".Values.rbac.create", manager), edits: whole, switches: "rbac.create"},
		"a switch that is off": {
			a: under(".Values.opt", clusterRole("old-manager", labelled)), edits: whole, switches: "opt", inside: "extra",
		},
		"a conditional rule": {
			a: manager + under(`eq .Values.kind "x"`, "rules: []"), edits: whole, inside: "kind",
		},
		"a helper's value": {a: manager + `{{ include "app.rules" . }}`, edits: whole, inside: "opt"},
	} {
		c, err := chart.FromFiles("chart", chart.Files{
			"Chart.yaml":  []byte("{apiVersion: v2, name: app, version: 1.0.0}"),
			"values.yaml": []byte("{opt: false, rbac: {create: true}, kind: a, extra: {}}"),
			"templates/_helpers.tpl": []byte(`{{ define "app.fullname" }}{{ .Values.name | default .Release.Name }}{{ end }}` +
				`{{ define "app.rules" }}` + under(".Values.opt", "rules: []") + `{{ end }}`),
			"templates/account.yaml": []byte("{apiVersion: v1, kind: ServiceAccount, metadata: {name: app} }"),
			"templates/a.yaml":       []byte(test.a),
			"templates/b.yaml":       []byte(test.b),
		})
		fixture.Must(t, err)
		r := &probed{chart: c, release: chart.Release{Name: probeRelease, Namespace: probeNamespace}}
		r.render(t.Context(), r.release)
		written := clusterRole("{{ .name }}-manager", "") + clusterRole("{{ .name }}-reader", "")
		fresh := format.Files{"templates/_gen.tpl": []byte(`{{ define "app.gen.rbac" }}` + written + "{{ end }}")}
		s := swap{
			partial: "rbac",
			what:    "the roles",
			group:   kinds.RBACGroup,
			include: includeOf("app", "rbac", []string{"name", `(include "app.fullname" .)`}),
			copies: func(in *probed) []*object.Object {
				return filter(in.objects, func(o *object.Object) bool { return strings.HasSuffix(o.Name(), "-manager") })
			},
		}

		found := r.findReplaced(t.Context(), s, fresh, scopeValues{})
		want := "a partial can write the roles. " + test.edits + ": {{ " + s.include + " }}"
		fixture.Equal(t, title, found.includeNote().Message, want)
		fixture.Equal(t, "the switches of "+title, listOf(found.switches), test.switches)
		fixture.Equal(t, "the values inside "+title, listOf(found.inside), test.inside)
	}
}
