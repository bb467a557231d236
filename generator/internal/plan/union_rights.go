package plan

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// AccountRules are rules by the name of one of the install's ServiceAccounts.
type AccountRules map[string][]rbac.Rule

// Accounts lists the names in order.
func (r AccountRules) Accounts() []string { return slices.Sorted(maps.Keys(r)) }

func (r AccountRules) extend(account string, more ...rbac.Rule) {
	r[account] = rbac.Extend(r[account], more)
}

// UnionRights are what the installer must grant the accounts of a Union.
type UnionRights struct {
	// Watched is the namespaced tier, for wherever the install watches. Wide is the cluster tier.
	Watched, Wide AccountRules
	// Excess is what Wide has for cluster scope's sake, and namespace scope would not grant.
	Excess AccountRules
	// Unplaced are bindings for each watched namespace whose rules are not known.
	Unplaced []*Member
	// AlwaysWide are our bindings whose rules are not known, so that they hold
	// cluster-wide in namespace scope too.
	AlwaysWide []*Member
}

// TakeRights sums up what the accounts hold beyond their own namespace, and takes
// the roles and bindings that this stands for. Those for the install namespace stay.
func (u *Union) TakeRights() UnionRights {
	var rights UnionRights
	rights.Watched, rights.Wide = u.unbind(u.scoped())
	if u.Offer.Has(offer.AllNamespaces) {
		u.coverClusterScope(&rights)
	}

	u.dropSpentRoles()
	for _, m := range u.Members {
		if !kinds.IsBinding(m.ID().GroupKind) {
			continue
		}
		accounts, _ := u.divideSubjects(m)
		if m.PerNamespace {
			rights.Unplaced = append(rights.Unplaced, m)
		} else if len(accounts) > 0 && m.Is(kinds.ClusterRoleBinding) && u.SpansScopes() {
			rights.AlwaysWide = append(rights.AlwaysWide, m)
		}
	}

	u.keepHomeRoles()
	u.grantOwnNamespace(rights.Watched)
	u.leaveSubjectsAtHome()
	return rights
}

// coverClusterScope takes namespace scope's rights, and makes Wide hold what else
// cluster scope needs. There, the installer grants Watched everywhere.
func (u *Union) coverClusterScope(rights *UnionRights) {
	_, everywhere := u.unbind(u.Members)
	wide := AccountRules{}
	for account, granted := range everywhere {
		tiers := rbac.Split(granted, u.plan.Catalog)
		for _, rule := range slices.Concat(tiers.Namespaced, tiers.Cluster) {
			if len(rbac.Missing(rights.Watched[account], []rbac.Rule{rule})) > 0 {
				wide.extend(account, rule)
			}
		}
	}
	if u.HasNamespaceScope() {
		rights.Excess = AccountRules{}
		for account, granted := range wide {
			if excess := rbac.Missing(rights.Wide[account], granted); len(excess) > 0 {
				rights.Excess[account] = excess
			}
		}
		for _, w := range u.widened {
			rights.Excess.extend(w.account, w.rights...)
		}
		for account, granted := range rights.Wide {
			wide.extend(account, granted...)
		}
	}
	rights.Wide = wide
}

// unbind takes our accounts out of the bindings that hold in the watched
// namespaces or in all, and returns what those granted. It leaves the ones whose rules are not known.
func (u *Union) unbind(members []*Member) (watched, wide AccountRules) {
	watched = AccountRules{}
	wide = AccountRules{}
	graph := rbac.NewGraph(memberObjects(members))
	for _, m := range members {
		var into AccountRules
		switch {
		case m.Is(kinds.ClusterRoleBinding):
			into = wide
		case m.Is(kinds.RoleBinding) && m.PerNamespace:
			into = watched
		default:
			continue
		}
		granted, isKnown := u.rulesBehind(m, graph)
		accounts, others := u.divideSubjects(m)
		if !isKnown || len(accounts) == 0 {
			continue
		}
		for _, account := range accounts {
			into.extend(account, granted...)
		}
		object.Set(m.Root, object.List(others...), "subjects")
	}
	return watched, wide
}

// rulesBehind returns what a binding grants, and whether that is known for certain.
func (u *Union) rulesBehind(binding *Member, graph *rbac.Graph) ([]rbac.Rule, bool) {
	role := graph.RoleOf(binding.Object)
	switch ref := rbac.RefOf(binding.Object); {
	case role != nil && rbac.Aggregates(role):
		// The roles that contribute need not be members in namespace scope.
		return rbac.NewGraph(u.plan.Objects).RulesOf(role), true
	case role != nil:
		return rbac.Of(role), true
	case ref.GroupKind == kinds.ClusterRole:
		return rbac.Exactly(ref.Name)
	}
	return nil, false
}

// divideSubjects returns the names of our accounts among a binding's subjects, and the rest.
func (u *Union) divideSubjects(binding *Member) (accounts []string, others []*object.Node) {
	for _, n := range object.Items(binding.Root, "subjects") {
		if subject := rbac.SubjectOf(binding.Object, n); u.isOwnAccount(subject) {
			accounts = append(accounts, subject.Name)
		} else {
			others = append(others, n)
		}
	}
	return accounts, others
}

func (u *Union) isOwnAccount(s rbac.Subject) bool {
	isAtHome := s == rbac.Account("", s.Name) || s == rbac.Account(UnknownNamespace, s.Name)
	return isAtHome && u.plan.Find(kinds.ServiceAccount, "", s.Name) != nil
}

// dropSpentRoles removes the bindings that have no subject left, and the roles that only those named.
func (u *Union) dropSpentRoles() {
	isBinding := func(m *Member) bool { return kinds.IsBinding(m.ID().GroupKind) }
	bindsNobody := func(m *Member) bool { return isBinding(m) && len(object.Items(m.Root, "subjects")) == 0 }

	spent := map[object.ID]bool{}
	for _, m := range u.Take(bindsNobody) {
		spent[rbac.RefOf(m.Object)] = true
	}
	for _, m := range u.Members {
		if isBinding(m) {
			delete(spent, rbac.RefOf(m.Object))
		}
	}
	u.Take(func(m *Member) bool {
		return spent[m.ID()] && m.Namespace() == "" && !rbac.HasAggregationLabel(m.Object)
	})
}

// keepHomeRoles adds the rights that namespace scope alone has in the install
// namespace, leases among them: that namespace need not be a watched one.
func (u *Union) keepHomeRoles() {
	if !u.SpansScopes() {
		return
	}
	for _, m := range u.narrow {
		differs := m.Entry.Variants[ClusterWide] == nil || m.Entry.Conditional != nil
		isAtHome := !m.PerNamespace && m.Namespace() == "" && (m.Is(kinds.Role) || m.Is(kinds.RoleBinding))
		if differs && isAtHome {
			u.Take(func(other *Member) bool { return other.Entry == m.Entry })
			u.Members = append(u.Members, m)
		}
	}
}

// grantOwnNamespace repeats the namespaced tier in the install namespace, for a
// binary that watches that whatever it is told.
func (u *Union) grantOwnNamespace(watched AccountRules) {
	if !u.Offer.WatchesOwn || !u.Offer.Has(offer.SingleNamespace, offer.MultiNamespace) {
		return
	}
	for _, account := range watched.Accounts() {
		role := u.plan.NewObject(kinds.Role, "", account+"-own-namespace")
		object.Set(role.Root, rbac.Node(watched[account]), "rules")
		binding := u.plan.NewBinding(role.Name(), role, u.plan.Find(kinds.ServiceAccount, "", account))
		object.Delete(binding.Root, "subjects", "0", "namespace")
		u.Members = append(u.Members,
			&Member{Object: role, Entry: &Entry{Object: role}, Stem: "role-own-namespace"},
			&Member{Object: binding, Entry: &Entry{Object: binding}, Stem: "role-binding-own-namespace"})
	}
}

// leaveSubjectsAtHome drops the install namespace from RoleBindings' subjects.
// A subject without a namespace means its binding's.
func (u *Union) leaveSubjectsAtHome() {
	for _, m := range u.Members {
		if !m.Is(kinds.RoleBinding) {
			continue
		}
		for _, subject := range object.Items(m.Root, "subjects") {
			if object.Text(subject, "namespace") == UnknownNamespace {
				object.Delete(subject, "namespace")
			}
		}
	}
}
