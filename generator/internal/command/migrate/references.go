package migrate

import (
	"iter"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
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

func text(path object.FieldPath, item *object.Node) string {
	_, rest := path.Items()
	return object.Text(append(rest.In(item), nil)[0])
}

func (m *Migration) uses(o *object.Object) iter.Seq[use] {
	id := o.ID()
	return func(yield func(use) bool) {
		for _, pair := range m.bundle.Twins {
			for _, r := range pair.References {
				if r.From.GroupKind() != id.GroupKind {
					continue
				}
				items, _ := r.Field.Items()
				for _, item := range items.In(o.Root) {
					if u := m.resolve(pair, r, item, id.Namespace); u.wanted.Name != "" && !yield(u) {
						return
					}
				}
			}
		}
	}
}

func (m *Migration) resolve(pair twin.Pair, r twin.Reference, item *object.Node, own string) use {
	u := use{Reference: r, item: item, wanted: object.ID{GroupKind: pair.Twin.GroupKind(), Namespace: text(r.NamespaceField, item), Name: text(r.Field, item)}}
	u.original = m.byID[object.ID{GroupKind: pair.Original.GroupKind(), Name: u.wanted.Name}]
	places := []string{u.wanted.Namespace}
	if u.wanted.Namespace == "" {
		places = r.Lookup(own)
	}
	for _, namespace := range places {
		if u.twin = m.byID[object.ID{GroupKind: u.wanted.GroupKind, Namespace: namespace, Name: u.wanted.Name}]; u.twin != nil {
			break
		}
	}
	return u
}

// redirect names the twin's namespace in each reference that has only an original.
// It reports whether there was one.
func (m *Migration) redirect(o *object.Object, targets map[*object.Object]string) (changed bool) {
	for u := range m.uses(o) {
		switch target := targets[u.original]; {
		case u.twin != nil:
			if u.wanted.Namespace == "" && target != "" && target != u.twin.Namespace() {
				m.report.Notef(o.Pos, "%s: %s finds %s, and not the twin of %s in %s; set %s if it means that one", o.ID(), u.Field, u.twin.ID(), u.original.ID(), target, u.NamespaceField)
			}
		case u.wanted.Namespace == "" && target != "":
			_, rest := u.NamespaceField.Items()
			rest.Put(u.item, object.String(target))
			changed = true
		case u.original == nil || target != "" && target != u.wanted.Namespace:
			m.report.Notef(o.Pos, "%s: %s names %s, which is not in the input, so it is left as it is", o.ID(), u.Field, u.wanted)
		}
	}
	return changed
}

func (m *Migration) refers(o *object.Object) bool {
	for range m.uses(o) {
		return true
	}
	return false
}

// checkVersions refuses a referrer in a version that would hide its references.
func (m *Migration) checkVersions() {
	for _, pair := range m.bundle.Twins {
		versions := map[object.GroupKind][]string{}
		for _, r := range pair.References {
			versions[r.From.GroupKind()] = append(versions[r.From.GroupKind()], r.Versions...)
		}
		for _, o := range m.resources {
			kind, version := o.ID().GroupKind, crd.VersionOf(o.Root)
			if known := versions[kind]; known != nil && !slices.Contains(known, version) {
				m.report.Errorf(diag.Pos{File: o.Pos.File}, "%s has none of the config's references to %s in %s; add that version's field to `references`, or get them as %s.%s.%s",
					kind.Kind, pair.Original.Kind, version, m.bundle.Catalog.Resource(kind).Plural, known[0], kind.Group)
			}
		}
	}
}
