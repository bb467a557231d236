package workload

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// settings is a namespace with one ConfigMap, settings, in which X is "mapped".
func settings(t *testing.T) ConfigMaps {
	t.Helper()
	all := map[string]*object.Object{"settings": parsed(t, "data: {X: mapped}")}
	return func(name string) *object.Object { return all[name] }
}

func TestWhatAKubeletSetsAVariableTo(t *testing.T) {
	const inherited = "envFrom: [{configMapRef: {name: settings}}]"
	from := func(source string) string { return "env: [{name: X, valueFrom: {" + source + "}}]" }
	afterA := func(value string) string { return "env: [{name: A, value: a}, {name: X, value: '" + value + "'}]" }
	unknown := Text{Unknown: true}
	for _, c := range []struct {
		name, fields string
		want         Text
	}{
		{"of two entries the last counts", "env: [{name: X, value: a}, {name: X, value: b}]", Text{Value: "b"}},
		{"an earlier variable is filled in", afterA("$(A)-$(A)"), Text{Value: "a-a"}},
		{"a later one is not", "env: [{name: X, value: $(A)}, {name: A, value: a}]", unknown},
		{"$$ escapes a reference", afterA("$$(A)"), Text{Value: "$(A)"}},
		{"a reference may follow $$", afterA("$$$(A)"), Text{Value: "$a"}},
		{"a shell's spelling is no reference", afterA("$A ${A}"), Text{Value: "$A ${A}"}},
		{"envFrom gives a ConfigMap's keys", inherited, Text{Value: "mapped"}},
		{"env counts for more, even if empty", inherited + ", env: [{name: X}]", Text{}},
		{"envFrom's prefix goes before a key",
			"envFrom: [{prefix: P_, configMapRef: {name: settings}}], env: [{name: X, value: $(P_X)}]",
			Text{Value: "mapped"}},
		{"a ConfigMap's key is read", from("configMapKeyRef: {name: settings, key: X}"), Text{Value: "mapped"}},
		{"an outside ConfigMap's is unknown", from("configMapKeyRef: {name: other, key: X}"), unknown},
		{"a Secret's is unknown", from("secretKeyRef: {name: settings, key: X}"), unknown},
		{"the pod's namespace is the workload's", from("fieldRef: {fieldPath: metadata.namespace}"),
			Text{Value: "home"}},
		{"the pod's name is unknown", from("fieldRef: {fieldPath: metadata.name}"), unknown},
	} {
		fixture.Equal(t, c.name, container(t, c.fields).Environment(settings(t))["X"], c.want)
	}
}

func TestATextThatIsOneVariable(t *testing.T) {
	manager := container(t, "env: [{name: A, value: first}, {name: A, value: last}]")
	for _, c := range []struct{ name, text, want string }{
		{"it means the last entry of that name", "$(A)", "last"},
		{"a bare name is none", "A", ""},
		{"a longer text is none", "$(A),$(A)", ""},
		{"the container must have it", "$(B)", ""},
	} {
		v, found := manager.VariableIn(c.text)
		fixture.Equal(t, c.name, []any{v.Value, found}, []any{c.want, c.want != ""})
	}
}

func TestSettingAVariable(t *testing.T) {
	const set = "{name: X, value: ''}"
	for _, c := range []struct{ name, fields, want string }{
		{"it makes env, and spells out an empty value", "", set},
		{"a new one goes last", "env: [{name: A}]", "{name: A}, " + set},
		{"it stays before those that may use it", "env: [{name: X, value: a}, {name: A}]", set + ", {name: A}"},
		{"its valueFrom goes", "env: [{name: X, valueFrom: {secretKeyRef: {name: s}}}]", set},
		{"no repeat is left to undo it", "env: [{name: X, value: a}, {name: X, value: b}]", set + ", " + set},
	} {
		manager := container(t, c.fields)
		manager.SetVariable(object.Edit(manager.Workload.Root), Literal("X", ""))
		want := container(t, "env: ["+c.want+"]")
		fixture.Equal(t, c.name, string(object.JSON(manager.Node())), string(object.JSON(want.Node())))
	}
}
