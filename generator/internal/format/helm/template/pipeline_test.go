package template

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestPipelines(t *testing.T) {
	values := decoded("{a: {b: x, b-c: z, 1st: v}, zero: 0}")
	for _, c := range []struct {
		name        string
		pipeline    Pipeline
		text, gives string
	}{
		{"plain keys are read with dots", Root.Read("a", "b"), "$.a.b", "x"},
		{"a key with a dash needs index", Root.Read("a", "b-c"), `(index $ "a" "b-c")`, "z"},
		{"so does one that starts with a digit", Root.Read("a", "1st"), `(index $ "a" "1st")`, "v"},
		{"index gets no second parentheses", Call("upper", Root.Read("a", "b-c")), `upper (index $ "a" "b-c")`, "Z"},
		{"a quoted text gets none", Call("upper", Quote("a b")), `upper "a b"`, "A B"},
		{"a call as an argument gets them", Not(Not(True)), "not (not true)", "true"},
		{"so does a pipe between quoted texts", Call("upper", Quote("a").Then("print", Quote("b"))),
			`upper ("a" | print "b")`, "BA"},
		{"so does a pipe from index", Call("upper", Root.Read("a", "b-c").Then("quote")),
			`upper ((index $ "a" "b-c") | quote)`, `"Z"`},
		{"one condition needs no and", All(False), "false", "false"},
		{"conditions keep their grouping", All(False, Any(False, True)), "and false (or false true)", "false"},
		{"a missing value is null", IsNull(Root.Read("missing")), `kindIs "invalid" $.missing`, "true"},
		{"zero is not", IsNull(Root.Read("zero")), `kindIs "invalid" $.zero`, "false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "the pipeline", string(c.pipeline), c.text)
			fixture.Equal(t, "its result", execute(t, "{{ "+string(c.pipeline)+" }}", values), c.gives)
		})
	}
}
