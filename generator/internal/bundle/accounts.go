package bundle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// AccountName returns the name of the ServiceAccount that a workload runs as.
func AccountName(workload *object.Object) string {
	pod := object.Get(workload.Root, kinds.PodSpec(workload.ID().GroupKind)...)
	return cmp.Or(object.Text(pod, "serviceAccountName"), object.Text(pod, "serviceAccount"), "default")
}

// AccountOf returns the ServiceAccount that a workload runs as.
func (b *Bundle) AccountOf(workload *object.Object) *object.Object {
	return b.Find(kinds.ServiceAccount, workload.Namespace(), AccountName(workload))
}

// Account returns the bundle's ServiceAccount that a binding's subject means,
// or nil for an outside subject.
func (b *Bundle) Account(binding *object.Object, subject *object.Node) *object.Object {
	if object.Text(subject, "kind") != rbacv1.ServiceAccountKind {
		return nil
	}
	return b.Resolve(kinds.ServiceAccount, cmp.Or(object.Text(subject, "namespace"), binding.Namespace()), object.Text(subject, "name"))
}

// Binds reports whether the account is one of the binding's subjects.
func (b *Bundle) Binds(binding, account *object.Object) bool {
	return slices.ContainsFunc(object.Items(binding.Root, "subjects"), func(s *object.Node) bool {
		return b.Account(binding, s) == account || b.IsOwnGroup(s) && account.Namespace() == ""
	})
}

// RoleOf returns the bundle's role that a binding grants, or nil for an outside role.
func (b *Bundle) RoleOf(binding *object.Object) *object.Object {
	name := object.Text(binding.Root, "roleRef", "name")
	if object.Text(binding.Root, "roleRef", "kind") == kinds.Role.Kind {
		return b.Find(kinds.Role, binding.Namespace(), name)
	}
	return b.Find(kinds.ClusterRole, "", name)
}

// BindingsOf returns the bindings that grant something to the account.
func (b *Bundle) BindingsOf(account *object.Object) []*object.Object {
	return slices.DeleteFunc(b.OfKind(kinds.ClusterRoleBinding, kinds.RoleBinding), func(o *object.Object) bool { return !b.Binds(o, account) })
}

// NewBinding returns a binding of the role, beside it, for the accounts.
func (b *Bundle) NewBinding(name string, role *object.Object, accounts ...*object.Object) *object.Object {
	kind := kinds.RoleBinding
	if role.Is(kinds.ClusterRole) {
		kind = kinds.ClusterRoleBinding
	}
	binding := b.NewObject(kind, role.Namespace(), name)
	object.Set(binding.Root, object.From(rbacv1.RoleRef{APIGroup: kinds.RBACGroup, Kind: role.ID().Kind, Name: role.Name()}), "roleRef")
	for _, account := range accounts {
		object.Append(binding.Root, object.Path{"subjects"}, b.subjectFor(account))
	}
	return binding
}

func (b *Bundle) subjectFor(account *object.Object) *object.Node {
	return object.From(rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: account.Name(), Namespace: cmp.Or(account.Namespace(), b.SourceNamespace)})
}

// bindToController binds the role, unless the controller holds it already.
func (b *builder) bindToController(role *object.Object) {
	account := b.AccountOf(b.Controller.Workload)
	if slices.ContainsFunc(b.BindingsOf(account), func(o *object.Object) bool { return b.RoleOf(o) == role }) {
		return
	}
	binding := b.NewBinding(role.Name(), role, account)
	b.add(binding.Renamed(b.freeName(binding.ID())))
}

// freeName returns the ID's name, with a number after it if it is taken.
func (b *builder) freeName(id object.ID) string {
	name := id.Name
	for n := 2; b.byID[id] != nil; n++ {
		id.Name = kinds.NameFor(id.GroupKind, name+"-"+strconv.Itoa(n))
	}
	return id.Name
}

// supplyAccounts gives each workload a ServiceAccount that is in the bundle.
// The namespace's default account would share its rights with every other pod.
func (b *builder) supplyAccounts() {
	heirs := map[string][]*object.Object{} // of each namespace's default account
	for _, workload := range Workloads(b.Objects) {
		id := object.ID{GroupKind: kinds.ServiceAccount, Namespace: workload.Namespace(), Name: AccountName(workload)}
		if b.byID[id] != nil {
			continue
		}
		if id.Name != "default" {
			b.report.Notef(workload.Pos, "%s runs as %s, which the sources lack, so the bundle adds it", workload.ID(), id)
			b.add(b.NewObject(id.GroupKind, id.Namespace, id.Name))
			continue
		}
		id.Name = workload.Name()
		account := b.add(b.NewObject(id.GroupKind, id.Namespace, b.freeName(id)))
		pod := object.Get(workload.Root, kinds.PodSpec(workload.ID().GroupKind)...)
		object.Set(pod, object.String(account.Name()), "serviceAccountName")
		object.Delete(pod, "serviceAccount")
		heirs[id.Namespace] = append(heirs[id.Namespace], account)
		b.report.Notef(workload.Pos, "%s has no ServiceAccount, so it gets %s", workload.ID(), account.ID())
	}
	for _, binding := range b.OfKind(kinds.RoleBinding, kinds.ClusterRoleBinding) {
		b.repointSubjects(binding, heirs)
	}
}

func (b *builder) repointSubjects(binding *object.Object, heirs map[string][]*object.Object) {
	var subjects []*object.Node
	for _, subject := range object.Items(binding.Root, "subjects") {
		subject = b.asAccount(subject)
		name, namespace := object.Text(subject, "name"), cmp.Or(object.Text(subject, "namespace"), binding.Namespace())
		if b.Follows(namespace) {
			namespace = ""
		}
		accounts := heirs[namespace]
		if name != "default" {
			accounts = nil
		}
		if own := b.Find(kinds.ServiceAccount, "", name); own != nil && (namespace == placeholderNamespace || namespace == "" && binding.Is(kinds.ClusterRoleBinding)) {
			accounts = []*object.Object{own}
		}
		if own := b.Account(binding, subject); own != nil && object.Text(subject, "namespace") == "" { // kustomize would fill it in
			accounts = []*object.Object{own}
		}
		if object.Text(subject, "kind") != rbacv1.ServiceAccountKind || len(accounts) == 0 {
			subjects = append(subjects, subject)
			continue
		}
		for _, account := range accounts {
			subjects = append(subjects, b.subjectFor(account))
		}
	}
	if len(subjects) > 0 {
		object.Set(binding.Root, object.List(subjects...), "subjects")
	}
}

// asAccount turns a User that is one of the bundle's ServiceAccounts by its
// full name into that account, so that it follows the install.
func (b *builder) asAccount(subject *object.Node) *object.Node {
	place, isAccount := strings.CutPrefix(object.Text(subject, "name"), "system:serviceaccount:")
	namespace, name, _ := strings.Cut(place, ":")
	if account := b.Resolve(kinds.ServiceAccount, namespace, name); isAccount && account != nil && object.Text(subject, "kind") == rbacv1.UserKind {
		return b.subjectFor(account)
	}
	return subject
}

// AccountsGroup starts the name of the group of a namespace's ServiceAccounts.
const AccountsGroup = "system:serviceaccounts:"

// IsOwnGroup reports whether a subject is all accounts of the install namespace.
func (b *Bundle) IsOwnGroup(subject *object.Node) bool {
	return object.Text(subject, "kind") == rbacv1.GroupKind && object.Text(subject, "name") == AccountsGroup+b.SourceNamespace
}

// placeholderNamespace is what kubebuilder and controller-gen write where
// kustomize is meant to fill in the install namespace.
const placeholderNamespace = "system"
