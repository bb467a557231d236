package template

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhatEachNodeGives(t *testing.T) {
	values := decoded(`{up: true, down: false, number: 7, items: [a, b], none: [], map: "a: 1\nb: 2", list: "- a\n- b"}`)
	x, y, z := String("x"), String("y"), String("z")
	for _, c := range []struct {
		name string
		node Node
		want string
	}{
		{"Text is a string, whatever it looks like", Text{".number"}, "'7'"},
		{"Inline keeps its type", Inline{".number"}, "7"},
		{"Block is indented below its key", fields("k", Block{".map"}), "{k: {a: 1, b: 2}}"},
		{"Block can be an item", NewList(Block{".map"}, x), "[{a: 1, b: 2}, x]"},
		{"Splice adds items", NewList(x, Splice{".list"}, z), "[x, a, b, z]"},
		{"Splice adds fields", &Container{IsMap: true, Slots: append(fields("k", x).Slots, NewSlot(Splice{".map"}))},
			"{k: x, a: 1, b: 2}"},
		{"If takes the first branch that holds", &If{Branches: []Branch{{".down", x}, {".up", y}, {".up", z}}}, "'y'"},
		{"If takes Else when none holds", Either(".down", x, z), "z"},
		{"If without Else leaves its field out", fields("a", When(".down", x), "b", z), "{b: z}"},
		{"an item may start with a field that is left out", NewList(fields("a", When(".down", x), "b", z)), "[{b: z}]"},
		{"With hands its value on as the dot", With{".number", Inline{Dot}}, "7"},
		{"With leaves out an item for nothing", NewList(With{".none", x}, z), "[z]"},
		{"Range repeats its item", NewList(Range{".items", fields("k", Text{Dot})}), "[{k: a}, {k: b}]"},
		{"Group's items stand in its place", NewList(When(".up", NewGroup(x, NewGroup(z))), x), "[x, z, x]"},
		{"an empty map and an empty list are not null", fields("m", NewMap(), "l", NewList()), "{m: {}, l: []}"},

		{"AsItems gives a list's items", NewList(AsItems(data("[a, b]")), z), "[a, b, z]"},
		{"AsItems gives a Block's items", NewList(AsItems(With{".list", Block{Dot}}), z), "[a, b, z]"},
		{"AsItems gives those of the chosen branch", NewList(AsItems(Either(".down", data("[a]"), data("[b]"))), z), "[b, z]"},
		{"AsItems gives none for null", NewList(AsItems(data("null")), z), "[z]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "the object", rendered(t, fields("it", c.node), values), decoded("it: "+c.want))
		})
	}
}

func TestTheTemplateReadsLikeOneWrittenByHand(t *testing.T) {
	x := String("x")
	for _, c := range []struct {
		name string
		tree Node
		want string
	}{
		{"neighbours share their condition", fields("a", When(".c", x), "b", When(".c", x), "c", When(".d", x)),
			"{{- if .c }}\na: x\nb: x\n{{- end }}\n{{- if .d }}\nc: x\n{{- end }}\n"},
		{"a condition with an else is not shared", fields("a", Either(".c", x, String("z")), "b", When(".c", x)),
			"{{- if .c }}\na: x\n{{- else }}\na: z\n{{- end }}\n{{- if .c }}\nb: x\n{{- end }}\n"},
		{"dashes stand below their key, with the first field beside them", fields("l", NewList(fields("a", Text{".a"}, "b", x))),
			"l:\n- a: {{ .a | quote }}\n  b: x\n"},
		{"one condition for all fields stands once, around the map", fields("m", fields("a", When(".c", x), "b", When(".c", x))),
			"{{- if .c }}\nm:\n  a: x\n  b: x\n{{- end }}\n"},
		{"a value that is only written stands in a with", fields("a", When("$.Values.a", Block{"toYaml $.Values.a"})),
			"{{- with .Values.a }}\na:\n  {{- toYaml . | nindent 2 }}\n{{- end }}\n"},
		{"the root is the dot, until that moves", fields("a", With{"f $", Text{"f $ $.Values.ab ."}}, "b", Text{"f $.Values.b"}),
			"{{- with f . }}\na: {{ f $ $.Values.ab . | quote }}\n{{- end }}\nb: {{ f .Values.b | quote }}\n"},
		{"a longer path is another value", fields("a", When("$.Values.a", Inline{"f $.Values.ab"})),
			"{{- if .Values.a }}\na: {{ f .Values.ab }}\n{{- end }}\n"},
		{"strings and variables stay", fields("a", Inline{"f \"\\\"$.a $\" `$.b` '\"' $c $c.d $"}),
			"a: {{ f \"\\\"$.a $\" `$.b` '\"' $c $c.d . }}\n"},
		{"a guarded list gets no condition around it", fields("l", &Container{Guarded: true, Slots: NewList(When(".c", x)).Slots}),
			"l:\n{{- if .c }}\n- x\n{{- end }}\n"},
	} {
		t.Run(c.name, func(t *testing.T) { fixture.Equal(t, "the template", written(t, c.tree), c.want) })
	}
}

func TestOnlyActionsUseAVariable(t *testing.T) {
	for name, c := range map[string]struct {
		node Node
		want bool
	}{
		"a condition uses it":      {When("not $v", String("x")), true},
		"an inline action uses it": {Text{"$v"}, true},
		"a block uses it":          {Block{"$v"}, true},
		"literal text does not":    {String("{{ $v }}"), false},
	} {
		t.Run(name, func(t *testing.T) {
			var w Writer
			w.Document(fields("k", c.node))
			fixture.Equal(t, "Uses", w.Uses("$v"), c.want)
		})
	}
}

func TestALongConditionBecomesANamedTemplate(t *testing.T) {
	long := Pipeline("." + strings.Repeat("c", longestCondition))
	members := fields("a", When(long, String("x")), "b", When(".b", String("z")))
	w := Writer{Define: func(key string, _ Node) Pipeline { return Call("include", Quote(key), Root) }}
	w.Members(fields("long", members, "short", fields("a", When(".a", String("x")), "b", When(".b", String("z")))))
	text, err := w.Text()
	fixture.Must(t, err)
	const want = "{{- with include \"long\" . }}\nlong:\n  {{- . | indent 2 }}\n{{- end }}\n{{- if or .a .b }}\nshort:\n"
	fixture.Equal(t, "the template", text[:len(want)], want)
}

func TestFieldsComeInTheirCustomaryOrder(t *testing.T) {
	container := fields("args", data("[a]"), "image", Text{".image"}, "name", String("c"), "tty", data("true"))
	pod := fields("affinity", When(".a", data("{}")), "containers", NewList(container), "serviceAccountName", String("s"))
	object := fields("data", data("{spec: {a: b, selector: c}}"), "spec", fields("template", fields("spec", pod)))
	const want = `data:
  spec:
    a: b
    selector: c
spec:
  template:
    spec:
      serviceAccountName: s
      containers:
      - name: c
        image: {{ .image | quote }}
        args:
        - a
        tty: true
      {{- if .a }}
      affinity: {}
      {{- end }}
`
	fixture.Equal(t, "the template", written(t, InCustomaryOrder(object)), want)
}
