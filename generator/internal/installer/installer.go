// Package installer is `installer-rbac`. It takes installs and the tools that
// apply them, and gives the roles and bindings that an account needs for that.
package installer

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/rendered"
	"github.com/bundle-gen/bundle-gen/generator/internal/rules"
)

// Needs are rules by namespace. "" is cluster-wide.
type Needs map[string][]rules.Rule

// add allows verbs on an object, or on all of its kind if name is empty.
func (n Needs) add(namespace string, resource kinds.Resource, name, verbs string) {
	rule := rules.New(resource.Group, resource.Plural, verbs)
	rule.ResourceNames = strings.Fields(name)
	n[namespace] = append(n[namespace], rule)
}

// each allows what every tool needs, and calls more for each object.
func (n Needs) each(r *rendered.Install, more func(o *rendered.Object, resource kinds.Resource)) {
	for _, o := range r.Objects {
		if r.Asked(o) {
			resource := r.Catalog.Resource(o.ID().GroupKind)
			n.add(o.Namespace(), resource, "", "create") // a request to create has no name yet
			n.escalation(r, o)
			more(o, resource)
		}
	}
}

// escalation allows for the rule that nobody grants what they do not hold.
func (n Needs) escalation(r *rendered.Install, o *rendered.Object) {
	switch kind := o.ID().GroupKind; {
	case kinds.IsRole(kind) && bundle.Aggregates(o.Object):
		n.add("", r.Catalog.Resource(kind), "", "escalate")
	case kinds.IsRole(kind):
		n[o.Namespace()] = append(n[o.Namespace()], rules.Of(o.Object)...)
	case kinds.IsBinding(kind):
		// An upgrade may bind a role that is not there yet, or that another part holds.
		if role := r.RoleOf(o); role == nil || bundle.Aggregates(role.Object) || !r.Asked(role) {
			plural := strings.ToLower(object.Text(o.Root, "roleRef", "kind")) + "s"
			n.add(o.Namespace(), kinds.Resource{Group: kinds.RBACGroup, Plural: plural}, object.Text(o.Root, "roleRef", "name"), "bind")
		}
	}
}

// Kubectl adds what `kubectl apply` and `kubectl delete` need. The latter watches
// each object until it is gone.
func (n Needs) Kubectl(r *rendered.Install) {
	n.each(r, func(o *rendered.Object, resource kinds.Resource) {
		n.add(o.Namespace(), resource, o.Name(), "delete get list patch watch")
	})
}

// Chart is what sets one chart's needs apart from another's.
type Chart struct {
	// AnyName is set if the chart's names are not the plan's.
	AnyName, KeepsCRDs, HasCRDFolder bool
	// Waits is set for `helm --wait`.
	Waits bool
}

// Helm adds what `helm install`, `upgrade` and `uninstall` need.
func (n Needs) Helm(r *rendered.Install, chart Chart) {
	n.add(r.Namespace, kinds.Resource{Plural: "secrets"}, "", "create delete get list update") // the release's history
	n.each(r, func(o *rendered.Object, resource kinds.Resource) {
		name, verbs := o.Name(), "delete get patch"
		if o.Is(kinds.CRD) && chart.KeepsCRDs || o.Is(kinds.Namespace) {
			verbs = "get patch"
		}
		if chart.AnyName && !o.Is(kinds.CRD) && !o.Is(kinds.Namespace) {
			name = ""
		}
		n.add(o.Namespace(), resource, name, verbs)
		// Helm 4 always waits for a hook, and for the CRDs of a crds/ folder.
		if chart.Waits || o.Is(kinds.CRD) && chart.HasCRDFolder || r.Catalog.Defines(o.ID().GroupKind) {
			n.add(o.Namespace(), resource, "", "list watch")
		}
		if chart.Waits && kinds.PodSpec(o.ID().GroupKind) != nil {
			n.add(o.Namespace(), kinds.Resource{Plural: "pods"}, "", "list watch")
			n.add(o.Namespace(), kinds.Resource{Group: "apps", Plural: "replicasets"}, "", "list watch")
		}
	})
}

// OLM adds what a ClusterExtension's account needs before OLM v1.11. In the
// install, an object whose name OLM makes from a hash has none.
func (n Needs) OLM(r *rendered.Install, extension string) {
	n.add("", kinds.Resource{Group: "olm.operatorframework.io", Plural: "clusterextensions/finalizers"}, extension, "update")
	n.each(r, func(o *rendered.Object, resource kinds.Resource) {
		n.add("", resource, "", "list watch")
		n.add(o.Namespace(), resource, o.Name(), "delete get patch update")
	})
}

// Objects returns a role and a binding for each namespace, after those that are
// cluster-wide. No right is in them twice.
func (n Needs) Objects(name string, account rendered.Holder) []*object.Node {
	var docs []*object.Node
	for _, namespace := range slices.Sorted(maps.Keys(n)) {
		role, binding, wider := kinds.ClusterRole, kinds.ClusterRoleBinding, []rules.Rule(nil)
		if namespace != "" {
			role, binding, wider = kinds.Role, kinds.RoleBinding, n[""]
		}
		granted := rules.Compact(rules.Least(rules.Missing(wider, n[namespace])))
		if len(granted) == 0 {
			continue
		}
		pair := []*object.Node{object.New(role, name), object.New(binding, name)}
		object.Set(pair[0], rules.Node(granted), "rules")
		object.Set(pair[1], object.From(rbacv1.RoleRef{APIGroup: kinds.RBACGroup, Kind: role.Kind, Name: name}), "roleRef")
		object.Set(pair[1], object.From([]rbacv1.Subject{{Kind: account.Kind, Namespace: account.Namespace, Name: account.Name}}), "subjects")
		for _, doc := range pair {
			if namespace != "" {
				object.Set(doc, object.String(namespace), "metadata", "namespace")
			}
		}
		docs = append(docs, pair...)
	}
	return docs
}
