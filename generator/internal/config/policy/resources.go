package policy

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Field is where a resource has its set.
const Field object.FieldPath = "spec.managementPolicies"

// Actions are all that there are, in the order in which people list them.
var Actions = Set{Observe, Create, Update, Delete, LateInitialize, All}

// ForResources are the sets that crossplane-runtime supports by default:
// https://github.com/crossplane/crossplane-runtime/blob/4e7ed235/pkg/reconciler/managed/policies.go
var ForResources = []Set{
	{All},
	{Observe, Create, Update, Delete, LateInitialize}, {Observe, Create, Update, Delete},
	{Observe, Create, Update, LateInitialize}, {Observe, Create, Update},
	{Observe, Create, Delete, LateInitialize}, {Observe, Create, Delete},
	{Observe, Create, LateInitialize}, {Observe, Create},
	{Observe, Update, LateInitialize}, {Observe, Update},
	{Observe, Delete}, {Observe, LateInitialize}, {Observe},
	{},
}

// Legacy are the values of the single policy that came before the list.
var Legacy = map[string]Set{
	"FullControl":    {All},
	"ObserveOnly":    {Observe},
	"OrphanOnDelete": {Observe, Create, Update, LateInitialize},
}

// CheckActions returns an error if the set holds a word that is no action.
func (s Set) CheckActions() error {
	for _, action := range s {
		if !slices.Contains(Actions, action) {
			return fmt.Errorf("unknown management policy %q%s", action, diag.Suggest(string(action), Actions))
		}
	}
	return nil
}

// WithoutDelete returns the set that allows all that s does, but for Delete.
func (s Set) WithoutDelete() Set {
	return slices.DeleteFunc(slices.Clone(Actions), func(a Action) bool { return a == All || a == Delete || !s.Allows(a) })
}

// Rules are Check in CEL, for a list's schema. A list that does not change passes,
// so that a stored resource can still lose its finalizers. The list has no bound,
// so each rule may search it only six times within the API server's cost limit.
func Rules(supported []Set, enum []string) []apiextensionsv1.ValidationRule {
	var lists []string
	for _, set := range supported {
		if len(set) > 0 {
			lists = append(lists, set.inOrder().cel())
		}
	}
	tests := []string{
		fmt.Sprintf("size(self) == 0 || %s.filter(p, p in self) in [%s]", Actions.cel(), strings.Join(lists, ", ")),
	}
	isNoAction := func(word string) bool { return !slices.Contains(Actions, Action(word)) }
	if len(enum) == 0 || slices.ContainsFunc(enum, isNoAction) {
		tests = append(tests, fmt.Sprintf("sets.contains(%s, self)", Actions.cel()))
	}
	var rules []apiextensionsv1.ValidationRule
	for _, test := range tests {
		rules = append(rules, apiextensionsv1.ValidationRule{
			Rule:            "oldSelf.hasValue() && self == oldSelf.value() || " + test,
			OptionalOldSelf: new(true),
			Message:         "unsupported managementPolicies; " + choices(supported),
		})
	}
	return rules
}

// inOrder returns the set in the order of Actions, which is what the rule's filter gives.
func (s Set) inOrder() Set {
	return slices.DeleteFunc(slices.Clone(Actions), func(a Action) bool { return !slices.Contains(s, a) })
}

func (s Set) cel() string {
	words := make([]string, len(s))
	for i, action := range s {
		words[i] = "'" + string(action) + "'"
	}
	return "[" + strings.Join(words, ", ") + "]"
}
