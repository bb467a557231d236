package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Union is the one install that an installer must be given if it picks the
// install namespace and the watched ones itself. It serves several modes at once.
//
// A format omits and patches first. Then Tell and TakeRights give it the watch
// setting and the tiers, so that no patch has the last word on those.
type Union struct {
	// Offer has the modes that it serves.
	Offer offer.Offer
	// Members are those that were not taken yet. They are cluster scope's if that is
	// on offer, since its objects work whatever is watched.
	Members []*Member

	plan *Plan
	// narrow are namespace scope's roles and bindings, if Members are cluster scope's.
	// They tell which rights the watched namespaces can hold.
	narrow []*Member
	// all are the members and the narrow ones, with those that were omitted or taken.
	all []*Member
	// ids are the identities that Members had at first.
	ids []object.ID
	// widened is what Patch found.
	widened []widening
}

// Member is one object of a Union. One in the install namespace, or in each
// watched one, has no namespace.
type Member struct {
	*object.Object
	Entry *Entry
	// PerNamespace is set if it belongs into each watched namespace.
	PerNamespace bool
	// Stem names the file of one that the union adds, and that is none of the plan's entries.
	Stem string

	links []Link
	// unpatched is its tree before Union.Patch, or nil if no patch changed it.
	// patchedAt is the place of the last one that did.
	unpatched *object.Node
	patchedAt diag.Pos
}

// UnknownNamespace is the install namespace of a Union, wherever a member names
// it. It is a valid name, so that patches and checks work as in any install.
const UnknownNamespace = "bundle-gen-install-namespace"

// unionInstall fills in links. It has cluster scope's names, which have no suffix.
var unionInstall = offer.Install{Mode: offer.AllNamespaces, Namespace: UnknownNamespace}

// NewUnion returns the install for the modes of an offer, which are among the plan's.
func NewUnion(p *Plan, offered offer.Offer) *Union {
	u := &Union{Offer: offered, plan: p}
	for _, e := range p.Entries {
		if !offered.Has(offer.AllNamespaces) {
			u.Members = u.appendMember(u.Members, e, WatchingOthers)
			continue
		}
		u.Members = u.appendMember(u.Members, e, ClusterWide)
		if e.Object.ID().Group == kinds.RBACGroup {
			u.narrow = u.appendMember(u.narrow, e, WatchingOthers)
		}
	}
	u.all = slices.Concat(u.Members, u.narrow)
	for _, m := range u.Members {
		u.ids = append(u.ids, m.ID())
	}
	return u
}

// appendMember adds the entry as a case has it, if any of the union's installs does.
func (u *Union) appendMember(members []*Member, e *Entry, in Case) []*Member {
	variant := e.Variants[in]
	held := u.conditionalRules(e, in)
	isOn := len(held) > 0 || e.Conditional == nil && e.IsOnByDefault(u.plan.Config.DefaultAt)
	if variant == nil || !isOn {
		return members
	}
	m := &Member{
		Object:       &object.Object{Root: object.Copy(variant.Tree), Pos: e.Object.Pos},
		Entry:        e,
		PerNamespace: variant.PerNamespace,
		links:        variant.Links,
	}
	for _, link := range m.links {
		if !link.OnlyRenamed {
			object.Set(m.Root, link.Text.Fill(unionInstall, UnknownNamespace), link.Path...)
		}
	}
	if m.Namespace() == UnknownNamespace {
		object.Delete(m.Root, "metadata", "namespace")
	}
	if e.Conditional != nil && kinds.IsRole(m.ID().GroupKind) {
		object.Set(m.Root, rbac.Node(held), "rules")
	}
	m.DeleteAnnotations(CaseAnnotation)
	return append(members, m)
}

// conditionalRules returns the rules of a grant that any of the union's installs holds in a case.
func (u *Union) conditionalRules(e *Entry, in Case) []rbac.Rule {
	if e.Conditional == nil {
		return nil
	}
	if in == ClusterWide || !u.HasNamespaceScope() {
		return rbac.Extend(nil, e.Conditional.Held(0))
	}
	var held []rbac.Rule
	for _, mode := range u.Offer.Modes {
		if mode == offer.AllNamespaces {
			continue
		}
		for _, count := range u.plan.Counts(mode) {
			held = rbac.Extend(held, e.Conditional.Held(count))
		}
	}
	// One Role in the install namespace serves both scopes.
	if u.SpansScopes() && e.Object.Is(kinds.Role) {
		held = rbac.Extend(held, e.Conditional.Held(0))
	}
	return held
}

// scoped returns the members that have namespace scope's roles and bindings.
func (u *Union) scoped() []*Member {
	if u.Offer.Has(offer.AllNamespaces) {
		return u.narrow
	}
	return u.Members
}

// HasNamespaceScope reports whether it serves a mode in namespace scope.
func (u *Union) HasNamespaceScope() bool {
	return u.Offer.Has(offer.OwnNamespace, offer.SingleNamespace, offer.MultiNamespace)
}

// SpansScopes reports whether it serves both cluster and namespace scope.
func (u *Union) SpansScopes() bool { return u.HasNamespaceScope() && u.Offer.Has(offer.AllNamespaces) }

// Find returns the member with the kind and name that has no namespace, or nil.
func (u *Union) Find(kind object.GroupKind, name string) *Member {
	return FindMember(u.Members, kind, name)
}

// FindMember is Union.Find for members that were taken.
func FindMember(members []*Member, kind object.GroupKind, name string) *Member {
	for _, m := range members {
		if m.ID() == (object.ID{GroupKind: kind, Name: name}) {
			return m
		}
	}
	return nil
}

// Take removes the chosen members, and returns them.
func (u *Union) Take(chosen func(*Member) bool) []*Member {
	var taken, rest []*Member
	for _, m := range u.Members {
		if chosen(m) {
			taken = append(taken, m)
		} else {
			rest = append(rest, m)
		}
	}
	u.Members = rest
	return taken
}

// FollowRenames updates the fields that name one of the entries, unless a patch changed them.
func (u *Union) FollowRenames(names map[*Entry]string) {
	if len(names) == 0 {
		return
	}
	for _, m := range u.all {
		for _, link := range m.links {
			if !object.Equal(object.Get(m.Root, link.Path...), link.Text.Fill(unionInstall, UnknownNamespace)) {
				continue
			}
			renamed := slices.Clone(link.Text)
			for i, piece := range renamed {
				renamed[i].Value = cmp.Or(names[piece.Of], piece.Value)
			}
			object.Set(m.Root, renamed.Fill(unionInstall, UnknownNamespace), link.Path...)
		}
	}
}

// DeleteAnnotations removes those whose key holds the text.
func (m *Member) DeleteAnnotations(text string) {
	path := object.Path{"metadata", "annotations"}
	for key := range object.TextMap(m.Root, path...) {
		if strings.Contains(key, text) {
			object.Delete(m.Root, path.At(key)...)
		}
	}
	if left := object.Get(m.Root, path...); left != nil && len(left.Content) == 0 {
		object.Delete(m.Root, path...)
	}
}

// FillNamespace puts text in the place of UnknownNamespace, and returns the fields that had it.
func FillNamespace(root *object.Node, text string) []string {
	var fields []string
	object.Walk(root, func(path object.Path, n *object.Node) bool {
		if strings.Contains(object.Text(n), UnknownNamespace) {
			*n = *object.String(strings.ReplaceAll(n.Value, UnknownNamespace, text))
			fields = append(fields, strings.Join(path, "."))
		}
		return true
	})
	return fields
}
