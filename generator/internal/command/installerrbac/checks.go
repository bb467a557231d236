package installerrbac

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// checks adds what the API server asks of whoever writes an object, beyond the
// right to write it.
type checks struct {
	needs   Needs
	install *install.Install
	anyName bool
}

func (c checks) allow(o *install.Object) {
	switch kind := o.ID().GroupKind; {
	case kinds.IsRole(kind):
		c.allowRole(o)
	case kinds.IsBinding(kind):
		c.allowBinding(o)
	case kind.Group == kinds.AdmissionGroup && strings.HasSuffix(kind.Kind, "Policy"):
		c.allowPolicy(o)
	case kind.Group == kinds.AdmissionGroup && strings.HasSuffix(kind.Kind, "PolicyBinding"):
		c.allowPolicyBinding(o)
	}
}

// allowRole allows for the rule that nobody grants what they do not hold.
func (c checks) allowRole(role *install.Object) {
	if rbac.Aggregates(role.Object) {
		c.needs.add("", c.install.Catalog.Resource(kinds.ClusterRole), "", "escalate")
		return
	}
	for _, rule := range rbac.Of(role.Object) {
		if slices.ContainsFunc(rule.ResourceNames, c.isRenamed) {
			rule.ResourceNames = nil
		}
		c.needs[role.Namespace()] = append(c.needs[role.Namespace()], rule)
	}
}

// isRenamed reports whether a name is an object's, and will be another in the cluster.
func (c checks) isRenamed(name string) bool {
	return c.anyName && slices.ContainsFunc(c.install.Objects, func(o *install.Object) bool {
		return o.Name() == name && !keepsName(o)
	})
}

func keepsName(o *install.Object) bool {
	return o.Is(kinds.CRD) || o.Is(kinds.Namespace) || o.Is(kinds.APIService)
}

// allowBinding adds nothing if the role is sure to be there, with rules that the account holds.
func (c checks) allowBinding(binding *install.Object) {
	role := c.install.RoleOf(binding)
	isHeld := role != nil && c.install.Asked(role) && !rbac.Aggregates(role.Object)
	// A hook may run before its role is made, or after that is deleted.
	if isHeld && !isHook(binding) && !isHook(role) {
		return
	}
	ref := rbac.RefOf(binding.Object)
	if role != nil && c.anyName {
		ref.Name = ""
	}
	c.needs.add(binding.Namespace(), c.install.Catalog.Resource(ref.GroupKind), ref.Name, "bind")
}

// allowPolicy allows reading the policy's parameters. The API server asks for the name "*".
func (c checks) allowPolicy(policy *install.Object) {
	if resource, has := c.parameters(policy); has {
		c.needs.add("", resource, "*", "get")
	}
}

func (c checks) allowPolicyBinding(binding *install.Object) {
	reference := object.Get(binding.Root, "spec", "paramRef")
	if object.IsNull(reference) {
		return
	}
	policyKind := binding.ID().GroupKind
	policyKind.Kind = strings.TrimSuffix(policyKind.Kind, "Binding")
	policy := c.install.Find(policyKind, "", object.Text(binding.Root, "spec", "policyName"))
	if policy == nil {
		return // only the cluster knows the kind of its parameters
	}
	namespace := object.Text(reference, "namespace")
	name := object.Text(reference, "name")
	switch resource, has := c.parameters(policy); {
	case !has:
	case name == "":
		c.needs.add(namespace, resource, "", "list")
	case c.isRenamed(name):
		c.needs.add(namespace, resource, "", "get")
	default:
		c.needs.add(namespace, resource, name, "get")
	}
}

// parameters returns the resource that a policy takes its parameters from, if it has any.
func (c checks) parameters(policy *install.Object) (kinds.Resource, bool) {
	written := object.Get(policy.Root, "spec", "paramKind")
	if object.IsNull(written) {
		return kinds.Resource{}, false
	}
	kind := object.IDOf(written).GroupKind
	if c.install.Catalog.Defines(kind) {
		// Until it serves a new CRD, the API server asks for the whole group.
		return kinds.Resource{Group: kind.Group, Plural: "*"}, true
	}
	return c.install.Catalog.Resource(kind), true
}
