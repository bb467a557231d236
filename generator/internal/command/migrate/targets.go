package migrate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Targets say in which namespace a twin lies. The first that has an answer wins.
type Targets struct {
	// Mapping is by an original's Kind/name, or its name.
	Mapping          map[string]Target
	Label, Namespace string
}

// Target is an entry of a mapping file.
type Target struct {
	Namespace string
	Pos       diag.Pos
}

// ReadMapping reads a file of names and namespaces.
func ReadMapping(file string, data []byte, report *diag.Report) map[string]Target {
	docs, err := object.ParseVerbatim(file, data)
	if report.Add(err); err == nil && (len(docs) != 1 || !object.IsMap(docs[0])) {
		report.Errorf(diag.Pos{File: file}, "a mapping file is one map, with lines like `stable: team-a` or `AppCatalog/stable: team-a`")
	}
	mapping := map[string]Target{}
	for name, n := range object.Fields(append(docs, nil)[0]) {
		if mapping[name] = (Target{n.Value, diag.Pos{File: file, Line: n.Line}}); !offer.IsLabel(n.Value) || object.IsNull(n) {
			report.Errorf(mapping[name].Pos, "%s needs a namespace: %s", name, offer.LabelRule)
		}
	}
	return mapping
}

// targets returns the namespace of each original's twin.
func (m *Migration) targets(t Targets) map[*object.Object]string {
	found, unused := map[*object.Object]string{}, maps.Clone(t.Mapping)
	for _, o := range m.resources {
		id := o.ID()
		pair := m.bundle.TwinOf(id.GroupKind)
		if pair == nil {
			continue
		}
		delete(unused, id.Name)
		delete(unused, id.Kind+"/"+id.Name)
		namespace := cmp.Or(t.Mapping[id.Kind+"/"+id.Name].Namespace, t.Mapping[id.Name].Namespace, object.Text(o.Root, "metadata", "labels", t.Label), t.Namespace)
		switch earlier := m.migrated[originOf(pair, id.Name)]; {
		case earlier != nil:
			if found[o] = earlier.Namespace(); namespace != "" && namespace != found[o] {
				m.report.Notef(o.Pos, "%s has its twin in %s already, and gets none in %s", id, found[o], namespace)
			}
		case isLeaving(o):
		case namespace == "":
			m.report.Errorf(o.Pos, "%s has no target namespace; name one with --namespace-map, --namespace-label or -n", id)
		case !offer.IsLabel(namespace):
			m.report.Errorf(o.Pos, "%s: "+offer.BadNamespace, id, namespace)
		default:
			found[o] = namespace
		}
	}
	if t.Label != "" && len(found) > 0 && !slices.ContainsFunc(m.resources, func(o *object.Object) bool { return object.Text(o.Root, "metadata", "labels", t.Label) != "" }) {
		m.report.Notef(diag.Pos{}, "nothing in the input has the label %s; check its spelling", t.Label)
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		m.report.Notef(unused[name].Pos, "the input has no original named %s", name)
	}
	return found
}
