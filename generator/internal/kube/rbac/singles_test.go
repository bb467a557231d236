package rbac

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestSinglesAreThoseOfKubernetes(t *testing.T) {
	two := []string{"a", "b"}
	for name, rule := range map[string]Rule{
		"resources": {APIGroups: two, Resources: two, Verbs: two},
		"names":     {APIGroups: two, Resources: two, ResourceNames: two, Verbs: two},
		"URLs":      {NonResourceURLs: two, Verbs: two},
		"both":      {APIGroups: two, Resources: two, ResourceNames: two, NonResourceURLs: two, Verbs: two},
		"no verbs":  {APIGroups: two, Resources: two},
	} {
		want := validation.BreakdownRule(rule)
		fixture.Equal(t, name, Singles([]Rule{rule, rule}), append([]Rule(nil), slices.Concat(want, want)...))
	}
}

func TestAddingToASingleLeavesItsRuleAlone(t *testing.T) {
	rule := New("", "pods nodes", "get list")
	first := Singles([]Rule{rule})[0]
	first.Verbs = append(first.Verbs, "delete")
	fixture.Equal(t, "the single", first.Verbs, []string{"get", "delete"})
	fixture.Equal(t, "the rule", rule.Verbs, []string{"get", "list"})
}

func TestMissingIsWhatKubernetesFindsUncovered(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	some := func(choices ...string) []string {
		return slices.DeleteFunc(choices, func(string) bool { return r.IntN(3) > 0 })
	}
	rules := func() (rules []Rule) {
		for range 4 {
			rules = append(rules, Rule{
				APIGroups:       some("", "", "apps", all),
				Resources:       some("pods", "pods", "pods/status", "*/status", all),
				ResourceNames:   some("a", ""),
				NonResourceURLs: some("/metrics", "/*"),
				Verbs:           some("get", "get", "list", all),
			})
		}
		return rules
	}
	for range 1000 {
		held, wanted := rules(), rules()
		_, uncovered := validation.Covers(held, wanted)
		fixture.Equal(t, fmt.Sprint(held, wanted), Missing(held, wanted), append([]Rule(nil), uncovered...))
	}
}
