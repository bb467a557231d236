package bundle

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var addedAccount = diag.NewNote("added-account",
	"A workload's ServiceAccount is not in the sources, so the bundle adds one.",
	"add the ServiceAccount to the sources")

// placeholderNamespace is what kubebuilder and controller-gen write where
// kustomize is meant to fill in the install namespace.
const placeholderNamespace = "system"

// supplyAccounts gives each workload a ServiceAccount that is in the bundle.
// The namespace's default account would share its rights with every other pod.
func supplyAccounts(set *Set, report *diag.Report) {
	heirs := map[string][]*object.Object{} // of each namespace's default account
	for _, w := range set.Workloads() {
		id := object.ID{GroupKind: kinds.ServiceAccount, Namespace: w.Namespace(), Name: w.AccountName()}
		switch {
		case set.byID[id] != nil:
		case id.Name != "default":
			set.add(set.NewObject(id.GroupKind, id.Namespace, id.Name))
			const lacking = "%s runs as %s, which the sources lack, so the bundle adds it"
			report.Note(addedAccount.At(w.Pos, lacking, w.ID(), id).On(w.ID().Label()))
		default:
			id.Name = w.Name()
			account := set.add(set.NewObject(id.GroupKind, id.Namespace, set.freeName(id)))
			object.Set(w.Pod(), object.String(account.Name()), "serviceAccountName")
			object.Delete(w.Pod(), "serviceAccount")
			heirs[id.Namespace] = append(heirs[id.Namespace], account)
			const none = "%s has no ServiceAccount, so it gets %s"
			report.Note(addedAccount.At(w.Pos, none, w.ID(), account.ID()).On(w.ID().Label()))
		}
	}
	for _, binding := range set.OfKind(kinds.RoleBinding, kinds.ClusterRoleBinding) {
		repointSubjects(set, binding, heirs)
	}
}

// repointSubjects spells out the subjects that mean the bundle's accounts, so that they follow the install.
func repointSubjects(set *Set, binding *object.Object, heirs map[string][]*object.Object) {
	var subjects []*object.Node
	for _, subject := range object.Items(binding.Root, "subjects") {
		accounts := accountsMeant(set, binding, subject, heirs)
		if len(accounts) == 0 {
			subjects = append(subjects, subject)
		}
		for _, account := range accounts {
			subjects = append(subjects, set.subjectFor(account))
		}
	}
	if len(subjects) > 0 {
		object.Set(binding.Root, object.List(subjects...), "subjects")
	}
}

// accountsMeant returns the bundle's accounts that a subject means without naming them as such.
func accountsMeant(
	set *Set, binding *object.Object, written *object.Node, heirs map[string][]*object.Object,
) []*object.Object {
	subject := rbac.SubjectOf(binding, written)
	place, isAccount := strings.CutPrefix(subject.Name, rbac.AccountUser)
	if isAccount && subject.Kind == rbacv1.UserKind {
		namespace, name, _ := strings.Cut(place, ":")
		if account := set.Resolve(kinds.ServiceAccount, namespace, name); account != nil {
			return []*object.Object{account}
		}
	}
	if subject.Kind != rbacv1.ServiceAccountKind {
		return nil
	}

	// kustomize would fill in a namespace that is left out.
	if account := set.Account(subject); account != nil && object.Text(written, "namespace") == "" {
		return []*object.Object{account}
	}
	namespace := subject.Namespace
	if set.Follows(namespace) {
		namespace = ""
	}
	meansInstall := namespace == placeholderNamespace || namespace == "" && binding.Is(kinds.ClusterRoleBinding)
	if account := set.Find(kinds.ServiceAccount, "", subject.Name); account != nil && meansInstall {
		return []*object.Object{account}
	}
	if subject.Name == "default" {
		return heirs[namespace]
	}
	return nil
}
