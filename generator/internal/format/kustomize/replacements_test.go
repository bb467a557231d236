package kustomize

import (
	"strings"
	"testing"

	filter "sigs.k8s.io/kustomize/api/filters/replacement"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// replaced returns what kustomize makes of a field's text by the steps.
func replaced(t *testing.T, text string, phase phase, steps []step) string {
	t.Helper()
	var f follower
	selector := types.TargetSelector{Select: new(types.Selector), FieldPaths: []string{"text"}}
	f.add(followed{phase: phase, steps: steps}, selector)
	root := object.New(object.GroupKind{Kind: "Any"}, "any")
	object.Set(root, object.String(text), "text")
	_, err := filter.Filter{Replacements: f.replacements()}.Filter([]*yaml.RNode{yaml.NewRNode(root)})
	fixture.Must(t, err)
	return object.Text(root, "text")
}

func TestTheStepsThatPutNamesIntoAText(t *testing.T) {
	for _, c := range []struct {
		name string
		// form has a * for each name.
		form, from, to string
		isInPlace      bool
	}{
		{"a name alone is copied", "*", "old", "new", true},
		{"a flag's value lies after its =", "--in=*", "old", "new", true},
		{"dots divide a DNS name", "*.*.svc", "web old", "a-web new", true},
		{"a slash divides a namespace from a dotted name", "*/*", "old a.b", "new x.a.b", true},
		{"a dot cannot divide a dotted name", "*.*.svc", "a.b old", "x.a.b new", false},
		{"a colon divides an account's user name", "system:serviceaccount:*:*", "old app", "new a-app", true},
		{"a URL's host has no delimiter to itself", "https://*.*.svc:443/a", "web old", "a-web new", false},
		{"nor has a flag's namespace/name", "--lock=*/*", "old app", "new a-app", false},
		{"a single character may stand at either end", "[*]", "old", "new", false},
	} {
		filled := func(names string) string {
			text := c.form
			for name := range strings.FieldsSeq(names) {
				text = strings.Replace(text, "*", name, 1)
			}
			return text
		}
		var sources []source
		for name := range strings.FieldsSeq(c.to) {
			sources = append(sources, source{text: name})
		}
		texts := strings.Split(c.form, "*")
		steps, isInPlace := inPlace(texts, sources, strings.Contains(c.from, "."))
		phase := copying
		if !isInPlace {
			phase, steps = rebuilding, rebuild(texts, sources)
		}
		fixture.Equal(t, c.name, replaced(t, filled(c.from), phase, steps), filled(c.to))
		fixture.Equal(t, c.name+": in place", isInPlace, c.isInPlace)
	}
}
