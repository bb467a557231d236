package migrate

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	shadowedTwin = diag.NewNote("shadowed-twin", "A reference resolves to a different twin than that of its original.",
		"set the reference's namespace field to the namespace of the twin that it means")
	missingTarget = diag.NewNote("missing-target", "A reference names what the input of migrate lacks.",
		"add that to the input, or correct the reference")
)

// use is one reference of one resource.
type use struct {
	twin.Reference
	// item is the resource, or the list item that holds the two fields.
	item *object.Node
	// wanted is the twin that it names. Its namespace may be empty.
	wanted object.ID
	// twin and original are what the input has of that name, or nil. The twin wins.
	twin, original *object.Object
}

// inItem returns the path of a reference's field in the item that holds it.
func inItem(field object.FieldPath) object.Path {
	_, rest := field.Path().CutAtItems()
	return rest
}

// uses returns the references of a resource that name something.
func (m *Migration) uses(o *object.Object) []use {
	var uses []use
	for _, pair := range m.bundle.Twins {
		for _, r := range pair.References {
			if !o.Is(r.From.GroupKind()) {
				continue
			}
			items, _ := r.Field.Path().CutAtItems()
			for _, item := range items.All(o.Root) {
				if u := m.resolve(pair, r, item, o.Namespace()); u.wanted.Name != "" {
					uses = append(uses, u)
				}
			}
		}
	}
	return uses
}

// resolve looks a reference up. own is the referrer's namespace.
func (m *Migration) resolve(pair twin.Pair, r twin.Reference, item *object.Node, own string) use {
	wanted := object.ID{
		GroupKind: pair.Twin.GroupKind(),
		Namespace: object.Text(item, inItem(r.NamespaceField)...),
		Name:      object.Text(item, inItem(r.Field)...),
	}
	u := use{Reference: r, item: item, wanted: wanted}
	u.original = m.byID[object.ID{GroupKind: pair.Original.GroupKind(), Name: wanted.Name}]

	places := []string{wanted.Namespace}
	if wanted.Namespace == "" {
		places = r.Lookup(own)
	}
	for _, namespace := range places {
		u.twin = m.byID[object.ID{GroupKind: wanted.GroupKind, Namespace: namespace, Name: wanted.Name}]
		if u.twin != nil {
			break
		}
	}
	return u
}

// redirect names the twin's namespace in each reference that has only an original.
// It reports whether there was one.
func (m *Migration) redirect(o *object.Object, targets map[*object.Object]string) (changed bool) {
	for _, u := range m.uses(o) {
		target := targets[u.original]
		isOpen := u.wanted.Namespace == "" && target != ""
		switch {
		case u.twin != nil:
			if isOpen && target != u.twin.Namespace() {
				note := noteOn(shadowedTwin, o, "%s: %s finds %s, and not the twin of %s in %s",
					o.ID(), u.Field, u.twin.ID(), u.original.ID(), target)
				m.report.Note(note.Advise("set %s if it means that one", u.NamespaceField))
			}
		case isOpen:
			inItem(u.NamespaceField).Plant(u.item, nil, object.String(target))
			changed = true
		case u.original == nil || target != "" && target != u.wanted.Namespace:
			m.report.Note(noteOn(missingTarget, o, "%s: %s names %s, which is not in the input, so it is left as it is",
				o.ID(), u.Field, u.wanted))
		}
	}
	return changed
}

// checkVersions refuses a referrer in a version that would hide its references.
func (m *Migration) checkVersions() {
	for _, pair := range m.bundle.Twins {
		versions := map[object.GroupKind][]string{}
		for _, r := range pair.References {
			versions[r.From.GroupKind()] = append(versions[r.From.GroupKind()], r.Versions...)
		}
		for _, o := range m.resources {
			kind := o.ID().GroupKind
			version := crd.VersionOf(o.Root)
			known := versions[kind]
			if known == nil || slices.Contains(known, version) {
				continue
			}
			m.report.Errorf(diag.Pos{File: o.Pos.File}, "%s has none of the config's references to %s in %s; "+
				"add that version's field to `references`, or get them as %s.%s.%s",
				kind.Kind, pair.Original.Kind, version, m.bundle.Catalog.Resource(kind).Plural, known[0], kind.Group)
		}
	}
}
