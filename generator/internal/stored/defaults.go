package stored

import (
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// listDefaults are what the API server adds inside lists that have no key. Such a
// list is compared as a whole, so it differs at every apply unless it has them.
// The Go types do not tell defaults; the end-to-end tests hold these against the server.
var listDefaults = map[reflect.Type]map[string]any{
	reflect.TypeFor[admissionv1.RuleWithOperations]():                  {"scope": admissionv1.AllScopes},
	reflect.TypeFor[admissionv1.NamedRuleWithOperations]():             {"scope": admissionv1.AllScopes},
	reflect.TypeFor[apiextensionsv1.CustomResourceDefinitionVersion](): {"served": false, "storage": false},
	reflect.TypeFor[corev1.EndpointPort]():                             {"protocol": corev1.ProtocolTCP},
	reflect.TypeFor[corev1.HTTPHeader]():                               {"value": ""},
	reflect.TypeFor[corev1.ObjectFieldSelector]():                      {"apiVersion": "v1"},
	reflect.TypeFor[corev1.ResourceFieldSelector]():                    {"divisor": "0"},
	reflect.TypeFor[corev1.ServiceAccountTokenProjection]():            {"expirationSeconds": 3600},
	reflect.TypeFor[discoveryv1.EndpointPort]():                        {"name": "", "protocol": corev1.ProtocolTCP},
	reflect.TypeFor[networkingv1.NetworkPolicyPort]():                  {"protocol": corev1.ProtocolTCP},
}

// withDefaults returns a struct's map with the defaults that must be spelt out.
func withDefaults(m *object.Node, t reflect.Type, inWholeList bool) *object.Node {
	if needsRBACGroup(m, t) {
		return with(m, "apiGroup", rbacv1.GroupName)
	}
	if !inWholeList {
		return m
	}
	for key, value := range listDefaults[t] {
		if object.Get(m, key) == nil {
			m = with(m, key, value)
		}
	}
	return m
}

// needsRBACGroup holds for a roleRef too, which server-side apply also takes as a whole.
func needsRBACGroup(m *object.Node, t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[rbacv1.RoleRef]():
		return object.Text(m, "apiGroup") == ""
	case reflect.TypeFor[rbacv1.Subject]():
		return object.Text(m, "apiGroup") == "" && object.Text(m, "kind") != rbacv1.ServiceAccountKind
	}
	return false
}

func with(m *object.Node, key string, value any) *object.Node {
	m = object.Copy(m)
	object.Set(m, object.From(value), key)
	return m
}
