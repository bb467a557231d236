package lint

import (
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// variables are what an admission expression reads. Whatever only the cluster
// knows is left out, so that an expression that depends on it has no result.
type variables map[string]any

func (r request) variables() variables {
	attributes := map[string]any{
		"operation":   string(r.operation),
		"namespace":   r.metadata.Namespace,
		"kind":        map[string]string{"group": r.kind.Group, "version": "v1", "kind": r.kind.Kind},
		"resource":    map[string]string{"group": r.resource.Group, "version": "v1", "resource": r.resource.Plural},
		"subResource": r.subresource,
		"dryRun":      false,
	}
	if r.user != "" {
		attributes["userInfo"] = map[string]any{"username": r.user, "groups": groupsOf(r.user)}
	}
	root := object.New(r.kind, "")
	object.Set(root, object.From(r.metadata), "metadata")
	if r.spec != nil {
		object.Set(root, r.spec, "spec")
	}
	v := variables{"request": attributes}
	if fields, fits := decode[map[string]any](root); fits {
		v["object"] = fields
	}
	if r.operation == admissionv1.Create {
		v["oldObject"] = nil
	}
	return v
}

func groupsOf(user string) []string {
	groups := []string{"system:authenticated"}
	if account, isAccount := strings.CutPrefix(user, rbac.AccountUser); isAccount {
		namespace, _, _ := strings.Cut(account, ":")
		return append(groups, "system:serviceaccounts", rbac.AccountsGroup+namespace)
	}
	if user == someNode {
		return append(groups, "system:nodes")
	}
	return groups
}

// evaluate returns an expression's result, or nil. The API server's limit on its cost applies.
func (v variables) evaluate(expression string) any {
	env := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return nil
	}
	program, err := env.Program(parsed)
	if err != nil {
		return nil
	}
	result, _, err := program.Eval(map[string]any(v))
	if err != nil {
		return nil
	}
	return result
}

// gives reports whether an expression is sure to have the result.
func (v variables) gives(expression string, want bool) bool {
	result, known := v.evaluate(expression).(interface{ Value() any })
	return known && result.Value() == want
}

// define adds a policy's variables. Each can read those before it.
func (v variables) define(definitions []admissionv1.Variable) {
	defined := map[string]any{}
	v["variables"] = defined
	for _, definition := range definitions {
		if result := v.evaluate(definition.Expression); result != nil {
			defined[definition.Name] = result
		}
	}
}
