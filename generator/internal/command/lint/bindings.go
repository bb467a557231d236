package lint

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var _ = define(danglingRole, diag.Kind{
	ID:       "dangling-role",
	Severity: diag.Error,
	Summary:  "A binding names a role that is neither in the install nor built in.",
	Details:  "Any `system:` role counts as built in.",
	Remedy:   "add the role, or correct roleRef's kind and name; a Role must be in its binding's namespace",
})

func danglingRole(p *pass) {
	for _, binding := range p.Graph.Bindings {
		kind := object.Text(binding.Root, "roleRef", "kind")
		if binding.Role == nil && !comesWithCluster(kind, binding.Ref) {
			o := p.Of(binding.Object)
			p.report(o, p.found(o.Source.PosOf("roleRef"),
				"it binds %s/%s, which the install lacks", kind, binding.Ref.Name))
		}
	}
}

// comesWithCluster takes the kind as the binding spells it, which may be neither of the two.
func comesWithCluster(kind string, role object.ID) bool {
	switch kind {
	case kinds.Role.Kind:
		return role.Namespace == "kube-system"
	case kinds.ClusterRole.Kind:
		_, isUserFacing := rbac.UserFacing(role.Name)
		return isUserFacing || strings.HasPrefix(role.Name, "system:") || role.Name == "cluster-monitoring-view"
	}
	return false
}

var _ = define(danglingSubject, diag.Kind{
	ID:       "dangling-subject",
	Severity: diag.Error,
	Summary:  "A binding or a pod names a ServiceAccount that the install lacks.",
	Details: "One in another namespace counts as someone else's, " +
		"unless the install has one of that name, or that namespace is kubebuilder's placeholder `system`.",
	Remedy: "add the ServiceAccount, or correct its name and namespace",
})

func danglingSubject(p *pass) {
	for _, o := range p.Workloads() {
		if account := o.Account(); lacks(p.Install, account) {
			pos := o.Source.PosOf(o.Workload().PodPath().At("serviceAccountName")...)
			p.report(o, p.found(pos, "it runs as ServiceAccount/%s, which the install lacks", account.Name))
		}
	}
	for _, binding := range p.Graph.Bindings {
		o := p.Of(binding.Object)
		for i, subject := range binding.Subjects {
			if IsDangling(p.Install, subject) {
				pos := o.Source.PosOf(object.Path{"subjects"}.Index(i)...)
				p.report(o, p.found(pos, "it binds %s, which the install lacks", subject))
			}
		}
	}
}

// placeholder is the namespace that kubebuilder writes for the install's.
// kustomize leaves it in a subject whose name is that of no account.
const placeholder = "system"

// IsDangling reports whether a binding's subject is an account that the install should have, and lacks.
// One in another namespace is someone else's, unless the install has its namesake.
func IsDangling(in *install.Install, subject rbac.Subject) bool {
	isAtHome := subject.Namespace == in.Namespace || subject.Namespace == "" || subject.Namespace == placeholder
	hasNamesake := in.Find(kinds.ServiceAccount, in.Namespace, subject.Name) != nil
	return (isAtHome || hasNamesake) && lacks(in, subject)
}

// lacks reports whether the subject is an account that the install would have to create.
func lacks(in *install.Install, subject rbac.Subject) bool {
	if subject.Kind != rbacv1.ServiceAccountKind || subject.Name == "default" {
		return false
	}
	return in.Find(kinds.ServiceAccount, subject.Namespace, subject.Name) == nil
}
