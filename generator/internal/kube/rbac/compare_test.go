package rbac

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// spelled writes rules as "verbs resources", each as Describe has it.
func spelled(rules []Rule) string {
	var texts []string
	for _, rule := range rules {
		texts = append(texts, strings.Join(rule.Verbs, ",")+" "+Describe(rule))
	}
	return strings.Join(texts, "; ")
}

func limitedTo(rule Rule, names ...string) Rule {
	rule.ResourceNames = names
	return rule
}

func TestArithmeticOfRules(t *testing.T) {
	pods := New("", "pods", "get list")
	health := Rule{NonResourceURLs: []string{"/healthz"}, Verbs: []string{"get"}}
	catalog := kinds.NewCatalog(nil, map[string]kinds.Scope{"pots.example.com": kinds.Namespaced})
	namespaced := func(rules ...Rule) []Rule { return SurelyNamespaced(Singles(rules), catalog) }
	compact := func(rules ...Rule) []Rule { return Compact(Singles(rules)) }
	ownHooks := map[kinds.Resource][]string{{Group: "x", Plural: "hooks"}: {"ours"}}
	limited := func(rule Rule) []Rule {
		rules, _ := LimitWrites([]Rule{rule}, ownHooks)
		return rules
	}

	for _, c := range []struct {
		what string
		got  []Rule
		want string
	}{
		{"missing", Missing([]Rule{New("", "*", "get")}, []Rule{pods}), "list pods"},
		{"a name is no wildcard", Missing([]Rule{limitedTo(pods, "a")}, []Rule{pods}), "get pods; list pods"},
		{"extend by nothing new", Extend([]Rule{pods}, []Rule{New("", "pods", "get")}), "get,list pods"},
		{"extend", Extend([]Rule{pods}, []Rule{health}), "get,list pods; get /healthz"},
		{"within", Within([]Rule{limitedTo(New("*", "*", "get"), "a")}, pods), "get pods named a"},

		{"compact resources", compact(New("", "secrets", "list get"), pods), "get,list pods, secrets"},
		{"compact names", compact(limitedTo(pods, "b"), limitedTo(pods, "a")), "get,list pods named a, b"},
		{"groups stay apart", compact(health, New("b", "x", "get"), New("a", "x", "get")),
			"get x.a; get x.b; get /healthz"},
		{"least", Least(Singles([]Rule{pods, limitedTo(pods, "a"), New("", "*", "get")})), "list pods; get *"},

		{"known to be namespaced", namespaced(New("", "secrets nodes", "get"), health), "get secrets"},
		{"declared to be", namespaced(New("example.com", "pots pans", "get")), "get pots.example.com"},
		{"by a wildcard", namespaced(New("apps", "*", "get"), New("config.openshift.io", "*", "get")), "get *.apps"},

		{"limited writes", limited(New("x", "hooks", "get patch")), "get hooks.x; patch hooks.x named ours"},
		{"limited already", limited(limitedTo(New("x", "hooks", "patch"), "ours")), "patch hooks.x named ours"},
		{"another's name", limited(limitedTo(New("x", "hooks", "patch"), "theirs")), ""},

		{"ways out", WaysOut([]Rule{pods, New("", "nodes/proxy", "*")}), "create,get nodes/proxy"},
	} {
		if got := spelled(c.got); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}
}
