package template

import (
	"fmt"
	"strings"
	gotemplate "text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var functions = sprig.TxtFuncMap()

// data reads YAML as a node without actions.
func data(text string) Data { return Data{object.From(decoded(text))} }

// decoded reads YAML as kubectl does.
func decoded(text string) any {
	var value any
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		panic(fmt.Sprintf("%v in:\n%s", err, text))
	}
	return value
}

// fields returns a map of keys and nodes, which take turns.
func fields(pairs ...any) *Container {
	m := NewMap()
	for i := 0; i < len(pairs); i += 2 {
		m.Slots = append(m.Slots, &Slot{Key: object.String(pairs[i].(string)), Value: pairs[i+1].(Node)})
	}
	return m
}

// written returns the template of a map or a list.
func written(t fixture.T, n Node) string {
	t.Helper()
	var w Writer
	w.Members(n)
	text, err := w.Text()
	fixture.Must(t, err)
	return text
}

// execute runs a template as Helm does, which deletes the text that stands for a missing value.
func execute(t fixture.T, text string, values any) string {
	t.Helper()
	parsed, err := gotemplate.New("test").Funcs(functions).Parse(text)
	var out strings.Builder
	if err == nil {
		err = parsed.Execute(&out, values)
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return strings.ReplaceAll(out.String(), "<no value>", "")
}

// rendered returns what a map or a list is to kubectl, once it is written and executed.
func rendered(t fixture.T, n Node, values any) any {
	t.Helper()
	text := execute(t, written(t, n), values)
	var value any
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}
