// Package installerrbac is `installer-rbac`. It takes installs and the tools that
// apply them, and gives the roles and bindings that an account needs for that.
package installerrbac

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Needs are rules by namespace. "" is cluster-wide.
type Needs map[string][]rbac.Rule

// add allows verbs on an object, or on all of its kind if name is empty.
func (n Needs) add(namespace string, resource kinds.Resource, name, verbs string) {
	rule := rbac.New(resource.Group, resource.Plural, verbs)
	rule.ResourceNames = strings.Fields(name)
	n[namespace] = append(n[namespace], rule)
}

// each allows what every tool needs, and calls more for each object. anyName is
// set if the objects are installed under other names than they have here.
func (n Needs) each(r *install.Install, anyName bool, more func(o *install.Object, resource kinds.Resource)) {
	for _, o := range r.Objects {
		if r.Asked(o) {
			resource := r.Catalog.Resource(o.ID().GroupKind)
			n.add(o.Namespace(), resource, "", "create") // a request to create has no name yet
			checks{needs: n, install: r, anyName: anyName}.allow(o)
			more(o, resource)
		}
	}
}

// Kubectl adds what `kubectl apply` and `kubectl delete` need. The latter watches
// each object until it is gone.
func (n Needs) Kubectl(r *install.Install) {
	n.each(r, false, func(o *install.Object, resource kinds.Resource) {
		n.add(o.Namespace(), resource, o.Name(), "delete get list patch watch")
		n.validation(r, o)
	})
}

// validation allows for a resource whose CRD is too new for the API server's
// OpenAPI documents. kubectl and Helm then look for its kind among all CRDs.
func (n Needs) validation(r *install.Install, o *install.Object) {
	if crd := r.CRDOf(o.ID().GroupKind); crd != nil && r.Asked(crd) {
		n.add("", r.Catalog.Resource(kinds.CRD), "", "list")
	}
}

// Lift makes the needs in the further namespaces that an install creates
// cluster-wide, and returns those namespaces. No Role can be there before it does.
func (n Needs) Lift(r *install.Install) (lifted []string) {
	for _, o := range r.OfKind(kinds.Namespace) {
		name := o.Name()
		isFurther := name != r.Namespace && !kinds.IsSystemNamespace(name)
		if r.Asked(o) && isFurther && len(n[name]) > 0 {
			n[""] = append(n[""], n[name]...)
			delete(n, name)
			lifted = append(lifted, name)
		}
	}
	return lifted
}

// OLM adds what a ClusterExtension's account needs before OLM v1.11. In the
// install, an object whose name OLM makes from a hash has none.
func (n Needs) OLM(r *install.Install, extension string) {
	finalizers := kinds.Resource{Group: "olm.operatorframework.io", Plural: "clusterextensions/finalizers"}
	n.add("", finalizers, extension, "update")
	n.each(r, false, func(o *install.Object, resource kinds.Resource) {
		n.add("", resource, "", "list watch")
		n.add(o.Namespace(), resource, o.Name(), "delete get patch update")
	})
}

// Objects returns a role and a binding for each namespace, after those that are
// cluster-wide. No right is in them twice.
func (n Needs) Objects(name string, account rbac.Subject) []*object.Node {
	var docs []*object.Node
	for _, namespace := range slices.Sorted(maps.Keys(n)) {
		var wider []rbac.Rule
		if namespace != "" {
			wider = n[""]
		}
		if granted := rbac.Compact(rbac.Least(rbac.Missing(wider, n[namespace]))); len(granted) > 0 {
			docs = append(docs, grant(namespace, name, granted, account)...)
		}
	}
	return docs
}

// grant returns a role and its binding, which are cluster-wide if the namespace is "".
func grant(namespace, name string, rules []rbac.Rule, account rbac.Subject) []*object.Node {
	roleKind, bindingKind := rbac.KindsIn(namespace)
	role := object.New(roleKind, name)
	object.Set(role, rbac.Node(rules), "rules")

	binding := object.New(bindingKind, name)
	ref := rbacv1.RoleRef{APIGroup: kinds.RBACGroup, Kind: roleKind.Kind, Name: name}
	subject := rbacv1.Subject{Kind: account.Kind, Namespace: account.Namespace, Name: account.Name}
	object.Set(binding, object.From(ref), "roleRef")
	object.Set(binding, object.List(object.From(subject)), "subjects")

	if namespace != "" {
		object.Set(role, object.String(namespace), "metadata", "namespace")
		object.Set(binding, object.String(namespace), "metadata", "namespace")
	}
	return []*object.Node{role, binding}
}
