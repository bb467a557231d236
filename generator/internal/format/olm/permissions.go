package olm

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// rights are rules by account.
type rights map[string][]rbac.Rule

// grants is what a case gives the bundle's accounts beyond their own namespace.
type grants struct{ watched, wide rights }

// ownSubjects returns the bundle's accounts among a binding's subjects, and the rest.
func (w *writer) ownSubjects(binding *item) (accounts []string, others []*object.Node) {
	for _, subject := range object.Items(binding.Root, "subjects") {
		name, namespace := object.Text(subject, "name"), object.Text(subject, "namespace")
		follows := namespace == namespaceMark || namespace == "" && binding.Namespace() == ""
		if object.Text(subject, "kind") == rbacv1.ServiceAccountKind && follows && w.plan.Find(kinds.ServiceAccount, "", name) != nil {
			accounts = append(accounts, name)
		} else {
			others = append(others, subject)
		}
	}
	return accounts, others
}

// rulesBehind returns what a binding grants, if that is known for certain.
func (w *writer) rulesBehind(binding *item, items []*item) ([]rbac.Rule, bool) {
	kind, name := object.GroupKind{Group: kinds.RBACGroup, Kind: object.Text(binding.Root, "roleRef", "kind")}, object.Text(binding.Root, "roleRef", "name")
	role := findIn(items, kind, name)
	switch {
	case role != nil && bundle.Aggregates(role.Object):
		return w.plan.RulesOf(role.Object), true
	case role != nil:
		return rbac.Of(role.Object), true
	case kind == kinds.ClusterRole:
		return rbac.Exactly(name)
	}
	return nil, false
}

// grantsOf sums up the bindings that a CSV can stand for, and takes the bundle's
// accounts out of them.
func (w *writer) grantsOf(items []*item) grants {
	g := grants{rights{}, rights{}}
	for _, it := range items {
		into := g.wide
		if it.perNamespace && it.Is(kinds.RoleBinding) {
			into = g.watched
		} else if !it.Is(kinds.ClusterRoleBinding) {
			continue
		}
		granted, known := w.rulesBehind(it, items)
		accounts, others := w.ownSubjects(it)
		if !known || len(accounts) == 0 {
			continue
		}
		for _, account := range accounts {
			into[account] = extend(into[account], granted)
		}
		object.Set(it.Root, object.List(others...), "subjects")
	}
	return g
}

// takePermissions puts the namespaced tier into permissions, which OLM grants
// wherever the install watches, and the cluster tier into clusterPermissions.
func (w *writer) takePermissions() {
	scoped := w.items
	if w.base == plan.ClusterWide {
		scoped = w.itemsOf(plan.WatchingOthers, new(diag.Report)) // a target may be cluster scope's
	}
	g, wide := w.grantsOf(scoped), rights{}
	if w.base == plan.ClusterWide {
		for account, granted := range w.grantsOf(w.items).wide {
			tiers := rbac.Split(granted, w.plan.Catalog)
			for _, rule := range slices.Concat(tiers.Namespaced, tiers.Cluster) {
				if len(rbac.Missing(g.watched[account], []rbac.Rule{rule})) > 0 {
					wide[account] = extend(wide[account], []rbac.Rule{rule})
				}
			}
		}
	}
	if len(w.offer.Modes) > 1 || w.base != plan.ClusterWide {
		for _, account := range slices.Sorted(maps.Keys(wide)) {
			if beyond := rbac.Missing(g.wide[account], wide[account]); len(beyond) > 0 {
				w.notef("an OLM bundle has the same cluster-wide rights in every mode, so %s keeps cluster scope's on %s; %s", account, strings.Join(rbac.Names(beyond), ", "), namespaceOnlyAdvice)
			}
		}
		for account, granted := range g.wide {
			wide[account] = extend(wide[account], granted)
		}
	}
	w.dropSpentRoles()
	w.keepHomeRoles(scoped, g.watched)
	w.listAccounts(g.watched, wide)
}

// dropSpentRoles removes the bindings that the CSV stands for, and their roles.
func (w *writer) dropSpentRoles() {
	roleOf := func(binding *item) string {
		return object.Text(binding.Root, "roleRef", "kind") + "/" + object.Text(binding.Root, "roleRef", "name")
	}
	spent := map[string]bool{}
	for _, it := range w.take(func(it *item) bool {
		return kinds.IsBinding(it.ID().GroupKind) && len(object.Items(it.Root, "subjects")) == 0
	}) {
		spent[roleOf(it)] = true
	}
	for _, it := range w.items {
		if !kinds.IsBinding(it.ID().GroupKind) {
			continue
		}
		delete(spent, roleOf(it))
		if it.perNamespace {
			w.cannot(it, "OLM grants only rules in the watched namespaces, and those of %s are not known", roleOf(it))
		} else if accounts, _ := w.ownSubjects(it); len(accounts) > 0 && it.Is(kinds.ClusterRoleBinding) && w.bothScopes() {
			w.report.Notef(it.Pos, "under OLM, %s holds cluster-wide in every mode", it.ID())
		}
	}
	w.take(func(it *item) bool {
		contributes := strings.Contains(string(object.JSON(object.Get(it.Root, "metadata", "labels"))), "aggregate-to")
		return it.Namespace() == "" && spent[it.ID().String()] && !contributes
	})
}

// keepHomeRoles carries the rights in the install namespace, leases among them,
// as plain Roles: OLM grants permissions there only if it is watched. A subject
// without a namespace means its binding's.
func (w *writer) keepHomeRoles(scoped []*item, watched rights) {
	if w.bothScopes() {
		for _, it := range scoped {
			onlyThere := it.entry.Variants[plan.ClusterWide] == nil || it.entry.Conditional != nil
			if onlyThere && !it.perNamespace && it.Namespace() == "" && (it.Is(kinds.Role) || it.Is(kinds.RoleBinding)) {
				w.take(func(other *item) bool { return other.entry == it.entry })
				w.items = append(w.items, it)
			}
		}
	}
	if w.offer.WatchesOwn && w.offer.Has(offer.SingleNamespace, offer.MultiNamespace) {
		for _, account := range slices.Sorted(maps.Keys(watched)) {
			role := w.plan.NewObject(kinds.Role, "", account+"-own-namespace")
			object.Set(role.Root, rbac.Node(watched[account]), "rules")
			binding := w.plan.NewBinding(role.Name(), role, w.plan.Find(kinds.ServiceAccount, "", account))
			object.Delete(binding.Root, "subjects", "0", "namespace")
			w.items = append(w.items, &item{Object: role, entry: &plan.Entry{File: "role-own-namespace"}}, &item{Object: binding, entry: &plan.Entry{File: "role-binding-own-namespace"}})
		}
	}
	for _, it := range w.items {
		for _, subject := range object.Items(it.Root, "subjects") {
			if it.Is(kinds.RoleBinding) && object.Text(subject, "namespace") == namespaceMark {
				object.Delete(subject, "namespace")
			}
		}
	}
}

// listAccounts writes the two lists. OLM creates the accounts that they name, so
// those need no manifest, and each Deployment's must be in one.
func (w *writer) listAccounts(watched, wide rights) {
	for _, d := range w.deployments {
		if account := bundle.AccountName(d.Object); len(wide[account]) == 0 && watched[account] == nil {
			watched[account] = []rbac.Rule{}
		}
	}
	for list, byAccount := range map[string]rights{"permissions": watched, "clusterPermissions": wide} {
		for _, account := range slices.Sorted(maps.Keys(byAccount)) {
			entry := &item{Object: w.plan.NewObject(kinds.ServiceAccount, "", account)}
			object.Set(entry.Root, rbac.Node(byAccount[account]), "rules")
			w.warnOfNamespace(entry)
			permission := object.From(map[string]string{"serviceAccountName": account})
			object.Set(permission, object.Get(entry.Root, "rules"), "rules")
			object.Append(w.csv, olmrules.Strategy.At(list), permission)
		}
	}
	for _, it := range w.take(func(it *item) bool {
		_, inOne := watched[it.Name()]
		_, inOther := wide[it.Name()]
		return it.Is(kinds.ServiceAccount) && it.Namespace() == "" && (inOne || inOther)
	}) {
		for _, field := range []object.Path{{"metadata", "annotations"}, {"imagePullSecrets"}, {"secrets"}, {"automountServiceAccountToken"}} {
			if object.Get(it.Root, field...) != nil {
				w.report.Notef(it.Pos, "OLM creates %s itself, without its %s; where a pod can have that setting, move it there", it.ID(), field[len(field)-1])
			}
		}
	}
}
