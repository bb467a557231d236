package bundle

import (
	"errors"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// addTwins adds the twins' CRDs, and then the references, which a twin may hold too.
func (b *builder) addTwins() {
	for i, t := range b.Config.Twins {
		if err := b.addTwin(t, config.Item("twins", i)); err != nil {
			b.report.Errorf(b.Config.Pos(config.Item("twins", i)), "twin of %s: %w", t.Of, err)
		}
	}
	for i := range b.Twins {
		pair := &b.Twins[i]
		for j, r := range pair.Written {
			if err := b.addReference(pair, r); err != nil {
				b.report.Errorf(b.Config.Pos(config.Item(pair.Key+".references", j)), "twin of %s: %w", pair.Original.Kind, err)
			}
		}
		b.checkMappings(pair)
		pair.Deprecate(b.CRDOf(pair.Original.GroupKind()))
		if b.marked != nil {
			pair.NoteDeclarations(b.CRDOf(pair.Twin.GroupKind()), b.marked.APIs, b.report)
		}
	}
}

func (b *builder) addTwin(t config.Twin, key string) error {
	original, err := b.findOriginal(t.Of)
	if err != nil {
		return err
	}
	definition, err := twin.CRD(t, original, b.OfKind(kinds.CRD), b.Config.Pos(key))
	if err != nil {
		return err
	}
	pair := twin.Pair{Original: kinds.CustomOf(original), Twin: kinds.CustomOf(definition), Made: b.byID[definition.ID()] == nil, Written: t.References, Fields: t.Fields, Key: key}
	if b.TwinOf(pair.Original.GroupKind()) != nil {
		return errors.New("it has a twin already; keep one entry")
	}
	if b.Twins = append(b.Twins, pair); !pair.Made {
		return nil
	}
	b.add(definition)
	b.sort()
	b.Catalog = kinds.NewCatalog(b.Objects, b.Config.ResourceScopes)
	hub := b.marked != nil && slices.Contains(b.marked.Hubs, pair.Original.GroupKind())
	if hub {
		b.marked.Hubs = append(slices.Clip(b.marked.Hubs), pair.Twin.GroupKind())
	}
	if hub || object.Text(definition.Root, "spec", "conversion", "strategy") == "Webhook" {
		b.report.Notef(definition.Pos, "%s has %s's conversion webhook, which must convert the twin too", pair.Twin.Kind, pair.Original.Kind)
	}
	return nil
}

// checkMappings only notes, since a schema may keep fields that it does not name.
func (b *builder) checkMappings(pair *twin.Pair) {
	versions := slices.Concat(object.Items(b.CRDOf(pair.Original.GroupKind()).Root, "spec", "versions"), object.Items(b.CRDOf(pair.Twin.GroupKind()).Root, "spec", "versions"))
	for i, m := range pair.Fields {
		for _, field := range []object.FieldPath{m.From, m.To, m.Drop} {
			if field != "" && !slices.ContainsFunc(versions, func(v *object.Node) bool { return field.Path().Schema(crd.Schema(v)) != nil }) {
				b.report.Notef(b.Config.Pos(config.Item(pair.Key+".fields", i)), "neither %s nor %s has a field %s; check its spelling", pair.Original.Kind, pair.Twin.Kind, field)
			}
		}
	}
}

// findOriginal is FindKind, where a twin may have the same kind in another group.
func (b *builder) findOriginal(name string) (*object.Object, error) {
	same := slices.DeleteFunc(slices.Clone(b.Catalog.Customs), func(c kinds.Custom) bool { return c.Kind != name || c.Scope != kinds.Cluster })
	if len(same) == 1 {
		name += "." + same[0].Group
	}
	return b.FindKind(name)
}

// TwinOf returns the pair of which a kind is the original, or nil.
func (b *Bundle) TwinOf(kind object.GroupKind) *twin.Pair {
	if i := slices.IndexFunc(b.Twins, func(p twin.Pair) bool { return p.Original.GroupKind() == kind }); i >= 0 {
		return &b.Twins[i]
	}
	return nil
}

func (b *builder) addReference(pair *twin.Pair, r config.Reference) error {
	definition, err := b.findOriginal(r.Kind)
	if err == nil {
		err = pair.Refer(r, definition)
	}
	if err != nil {
		return err
	}
	if own := b.TwinOf(kinds.CustomOf(definition).GroupKind()); own != nil {
		_ = pair.Refer(r, b.CRDOf(own.Twin.GroupKind())) // a twin from the sources may lack the field
	}
	return nil
}

// mirrorRights lets each ClusterRole do to a twin what it can do to the original.
func (b *builder) mirrorRights() {
	if len(b.Twins) == 0 {
		return
	}
	// A rule for the original does nothing in a namespace, and its mirror would.
	local := map[*object.Object]bool{}
	for _, binding := range b.OfKind(kinds.RoleBinding) {
		local[b.RoleOf(binding)] = true
	}
	for _, binding := range b.OfKind(kinds.ClusterRoleBinding) {
		delete(local, b.RoleOf(binding))
	}
	for _, pair := range b.Twins {
		pos := b.Config.Pos(pair.Key)
		for _, role := range b.OfKind(kinds.ClusterRole) {
			if local[role] || Aggregates(role) {
				continue
			}
			for _, rule := range rbac.Mirror(rbac.Of(role), pair.Original.Resource, pair.Twin) {
				object.Append(role.Root, object.Path{"rules"}, object.From(rule))
				role.Origins = append(slices.Clip(role.Origins), object.Origin{Rule: object.From(rule), Pos: pos})
			}
		}
		if b.guards(pair.Original.GroupKind()) && !b.guards(pair.Twin.GroupKind()) {
			b.report.Notef(pos, "a webhook admits each %s, and none admits a %s; add a rule for %s once the controller serves one", pair.Original.Kind, pair.Twin.Kind, pair.Twin.Resource)
		}
	}
}

// OnlyTwins reports whether a rule is about twins and nothing else.
func (b *Bundle) OnlyTwins(rule rbac.Rule) bool {
	return !slices.ContainsFunc(rbac.Names([]rbac.Rule{rule}), func(name string) bool {
		return !slices.ContainsFunc(b.Twins, func(p twin.Pair) bool { return p.Twin.Resource.String() == name })
	})
}
