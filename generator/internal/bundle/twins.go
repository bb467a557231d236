package bundle

import (
	"errors"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

var (
	twinConversion = diag.NewNote("twin-conversion",
		"A twin shares its original's conversion webhook.", "have the webhook convert the twin's versions")
	twinField = diag.NewNote("twin-field", "A twin's `fields` name a field that neither kind has.",
		"correct the field's path under the twin's `fields`")
)

// Twins are the cluster-scoped kinds that move into namespaces.
type Twins []twin.Pair

// Of returns the pair of which a kind is the original, or nil.
func (t Twins) Of(kind object.GroupKind) *twin.Pair {
	for i := range t {
		if t[i].Original.GroupKind() == kind {
			return &t[i]
		}
	}
	return nil
}

// Cover reports whether a rule is about twins and nothing else.
func (t Twins) Cover(rule rbac.Rule) bool {
	for _, name := range rbac.Names([]rbac.Rule{rule}) {
		if !slices.ContainsFunc(t, func(p twin.Pair) bool { return p.Twin.Resource.String() == name }) {
			return false
		}
	}
	return true
}

// withTwins returns the kinds, and the twins that we made of them.
func (t Twins) withTwins(originals []object.GroupKind) []object.GroupKind {
	all := slices.Clone(originals)
	for _, pair := range t {
		if pair.Made && slices.Contains(originals, pair.Original.GroupKind()) {
			all = append(all, pair.Twin.GroupKind())
		}
	}
	return all
}

// addTwins adds the twins' CRDs, and then the references, which a twin may hold too.
func addTwins(cfg *config.Config, set *Set, marked *markers.Result, report *diag.Report) Twins {
	var twins Twins
	for i, t := range cfg.Twins {
		key := config.Item("twins", i)
		pair, err := addTwin(cfg, set, t, key, twins)
		if err != nil {
			report.Errorf(cfg.Pos(key), "twin of %s: %w", t.Of, err)
			continue
		}
		twins = append(twins, pair)
		noteConversion(set.CRDOf(pair.Twin.GroupKind()), pair, marked, report)
	}
	for i := range twins {
		pair := &twins[i]
		for j, r := range pair.Written {
			if err := addReference(set, twins, pair, r); err != nil {
				pos := cfg.Pos(config.Item(pair.Key+".references", j))
				report.Errorf(pos, "twin of %s: %w", pair.Original.Kind, err)
			}
		}
		checkMappings(cfg, set, pair, report)
		pair.Deprecate(set.CRDOf(pair.Original.GroupKind()))
		if marked != nil {
			pair.NoteDeclarations(set.CRDOf(pair.Twin.GroupKind()), marked.APIs, report)
		}
	}
	return twins
}

func addTwin(cfg *config.Config, set *Set, t config.Twin, key string, earlier Twins) (twin.Pair, error) {
	original, err := findOriginal(set, t.Of)
	if err != nil {
		return twin.Pair{}, err
	}
	definition, err := twin.CRD(t, original, set.OfKind(kinds.CRD), cfg.Pos(key))
	if err != nil {
		return twin.Pair{}, err
	}
	pair := twin.Pair{
		Original: kinds.CustomOf(original),
		Twin:     kinds.CustomOf(definition),
		Made:     set.byID[definition.ID()] == nil,
		Written:  t.References,
		Fields:   t.Fields,
		Key:      key,
	}
	if earlier.Of(pair.Original.GroupKind()) != nil {
		return twin.Pair{}, errors.New("it has a twin already; keep one entry")
	}
	if pair.Made {
		set.add(definition)
		sortByID(set.Objects)
		set.readCRDs()
	}
	return pair, nil
}

func noteConversion(definition *object.Object, pair twin.Pair, marked *markers.Result, report *diag.Report) {
	isHub := marked != nil && slices.Contains(marked.Hubs, pair.Original.GroupKind())
	if pair.Made && (isHub || object.Text(definition.Root, "spec", "conversion", "strategy") == "Webhook") {
		const message = "%s has %s's conversion webhook, which must convert the twin too"
		report.Note(twinConversion.At(definition.Pos, message, pair.Twin.Kind, pair.Original.Kind).
			On(definition.ID().Label()))
	}
}

// checkMappings only notes, since a schema may keep fields that it does not name.
func checkMappings(cfg *config.Config, set *Set, pair *twin.Pair, report *diag.Report) {
	var schemas []*object.Node
	for _, kind := range []object.GroupKind{pair.Original.GroupKind(), pair.Twin.GroupKind()} {
		for _, version := range object.Items(set.CRDOf(kind).Root, "spec", "versions") {
			schemas = append(schemas, crd.Schema(version))
		}
	}
	for i, m := range pair.Fields {
		for _, field := range []object.FieldPath{m.From, m.To, m.Drop} {
			hasField := func(schema *object.Node) bool { return field.Path().Schema(schema) != nil }
			if field == "" || slices.ContainsFunc(schemas, hasField) {
				continue
			}
			pos := cfg.Pos(config.Item(pair.Key+".fields", i))
			const message = "neither %s nor %s has a field %s"
			report.Note(twinField.At(pos, message, pair.Original.Kind, pair.Twin.Kind, field).
				Advise("check its spelling"))
		}
	}
}

// findOriginal is FindKind, where a twin may have the same kind in another group.
func findOriginal(set *Set, name string) (*object.Object, error) {
	var groups []string
	for _, c := range set.Catalog.Customs {
		if c.Kind == name && c.Scope == kinds.Cluster {
			groups = append(groups, c.Group)
		}
	}
	if len(groups) == 1 {
		name += "." + groups[0]
	}
	return set.FindKind(name)
}

func addReference(set *Set, twins Twins, pair *twin.Pair, r config.Reference) error {
	referrer, err := findOriginal(set, r.Kind)
	if err != nil {
		return err
	}
	if err := pair.Refer(r, referrer); err != nil {
		return err
	}
	if own := twins.Of(kinds.CustomOf(referrer).GroupKind()); own != nil {
		_ = pair.Refer(r, set.CRDOf(own.Twin.GroupKind())) // a twin from the sources may lack the field
	}
	return nil
}
