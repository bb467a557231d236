package plan

import (
	"cmp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Omit leaves out what a selector names in either scope, and the bindings of such
// a role. It reports whether the selector names one of the members.
func (u *Union) Omit(selector object.Selector) bool {
	isOmitted := func(m *Member) bool {
		for _, o := range []*object.Object{m.Object, m.Entry.Object} {
			if selector.Matches(o.ID()) || kinds.IsBinding(o.ID().GroupKind) && selector.Matches(rbac.RefOf(o)) {
				return true
			}
		}
		return false
	}
	u.Members = slices.DeleteFunc(u.Members, isOmitted)
	u.narrow = slices.DeleteFunc(u.narrow, isOmitted)
	return slices.ContainsFunc(u.ids, selector.Matches)
}

// Patch applies patches to the members. What they would undo of namespace scope is
// restored, or else it is an error.
func (u *Union) Patch(patches []patch.Patch, report *diag.Report) {
	if len(patches) == 0 {
		return
	}
	for _, p := range patches {
		if !slices.ContainsFunc(u.ids, p.Matches) {
			p.Unmatched(u.ids, report)
		}
	}
	before := u.grantsOf(u.scoped())
	u.Members = patchMembers(u.Members, patches, func() *diag.Report { return report })
	// A patch is written for the members, so it need not fit their narrow versions.
	u.narrow = patchMembers(u.narrow, patches, func() *diag.Report { return new(diag.Report) })
	if report.Failed() || !u.HasNamespaceScope() {
		return
	}

	for _, m := range u.Members {
		u.refuseDeadRules(m, report)
	}
	u.widened = u.widenings(before)
	if u.SpansScopes() {
		u.pruneNarrowRoles()
		return
	}
	for _, w := range u.widened {
		report.Errorf(w.pos, "the patch lets %s reach %s in every namespace, through %s, but the install is "+
			"for namespace scope alone; add the rule to a Role, or under `grants` with `in: cluster`",
			w.account, strings.Join(rbac.Names(w.rights), ", "), w.role)
	}
	for _, m := range u.Members {
		u.confineWebhooks(m, report)
	}
}

// patchMembers returns the members that no patch deletes. Each has the report that reportFor returns.
func patchMembers(members []*Member, patches []patch.Patch, reportFor func() *diag.Report) []*Member {
	var queue patch.Queue[*Member]
	for _, p := range patches {
		if p.Deletes() {
			members = slices.DeleteFunc(members, func(m *Member) bool { return p.Matches(m.ID()) })
			continue
		}
		for _, m := range members {
			if p.Matches(m.ID()) {
				queue.Add(m, p)
			}
		}
	}
	queue.Flush(func(m *Member, patches []patch.Patch) {
		if patched, ok := bundle.Patched(m.Object, patches, reportFor()); ok {
			m.unpatched = m.Root
			m.Root = patched.Root
			m.patchedAt = patches[len(patches)-1].Pos
		}
	})
	return members
}

// addedDeadRights returns what patches gave a Role, and no namespace holds.
func (u *Union) addedDeadRights(m *Member) []rbac.Rule {
	if m.unpatched == nil || !m.Is(kinds.Role) {
		return nil
	}
	written := rbac.Of(&object.Object{Root: m.unpatched})
	return rbac.Missing(written, rbac.Dead(rbac.Of(m.Object), u.plan.Catalog))
}

func (u *Union) refuseDeadRules(m *Member, report *diag.Report) {
	if dead := u.addedDeadRights(m); len(dead) > 0 {
		report.Errorf(m.patchedAt,
			"the patch gives %s a rule for %s, which a Role cannot grant; add it to a ClusterRole, "+
				"or under `grants` with `in: cluster`",
			m.ID(), strings.Join(rbac.Names(dead), ", "))
	}
}

// pruneNarrowRoles keeps what no namespace holds out of the namespaced tier. The same
// patch gave it to cluster scope's role, from where it goes into the cluster tier.
func (u *Union) pruneNarrowRoles() {
	for _, m := range u.narrow {
		if len(u.addedDeadRights(m)) > 0 {
			live, _ := rbac.Live(rbac.Of(m.Object), u.plan.Catalog)
			object.Set(m.Root, rbac.Node(live), "rules")
		}
	}
}

// grantsOf returns what the bindings among some members give.
func (u *Union) grantsOf(members []*Member) rbac.Grants {
	graph := rbac.NewGraph(memberObjects(members))
	return graph.Grants(u.plan.Catalog, func(o *object.Object) *object.Object { return o })
}

// widening is how a patch lets one of our accounts reach into every namespace, in namespace scope.
type widening struct {
	pos     diag.Pos
	account string
	role    object.ID
	rights  []rbac.Rule
}

// widenings compares namespace scope's grants with those before the patches. It
// passes over a role that the config declares to be cluster-wide.
func (u *Union) widenings(before rbac.Grants) []widening {
	members := map[*object.Object]*Member{}
	for _, m := range u.scoped() {
		members[m.Object] = m
	}
	var found []widening
	for _, g := range u.grantsOf(u.scoped()) {
		binding := members[g.Binding]
		isDeclared := binding.Entry.Conditional != nil || u.plan.Config.Tiers[g.Ref.Name] == config.ClusterTier
		if isDeclared || !binding.Is(kinds.ClusterRoleBinding) || !u.isOwnAccount(g.Subject) {
			continue
		}
		var held []rbac.Rule
		for _, earlier := range before.To(g.Subject) {
			if earlier.Binding.Is(kinds.ClusterRoleBinding) {
				held = append(held, earlier.Rules...)
			}
		}
		added := rbac.SurelyNamespaced(rbac.Missing(held, g.Rules), u.plan.Catalog)
		if len(added) == 0 {
			continue
		}
		pos := cmp.Or(binding.patchedAt, binding.Pos)
		if role := members[g.Role]; role != nil {
			pos = cmp.Or(role.patchedAt, pos)
		}
		found = append(found, widening{pos: pos, account: g.Subject.Name, role: g.Ref, rights: added})
	}
	return found
}

// confineWebhooks keeps a patched webhook from being asked about what lies in no namespace.
func (u *Union) confineWebhooks(m *Member, report *diag.Report) {
	if m.unpatched == nil || !kinds.IsWebhooks(m.ID().GroupKind) {
		return
	}
	for _, hook := range object.Items(m.Root, "webhooks") {
		for _, rule := range object.Items(hook, "rules") {
			if isClusterOnly(u.plan.Catalog, rule) {
				report.Errorf(m.patchedAt,
					"the patch has the webhook %s called for %s, which are cluster-scoped, "+
						"but the install is for namespace scope alone; remove that rule",
					object.Text(hook, "name"), strings.Join(object.Texts(rule, "resources"), ", "))
			}
			object.Set(rule, object.String(string(admissionv1.NamespacedScope)), "scope")
		}
	}
}

func memberObjects(members []*Member) []*object.Object {
	objects := make([]*object.Object, len(members))
	for i, m := range members {
		objects[i] = m.Object
	}
	return objects
}
