package migrate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	keptTwin = diag.NewNote("twin-elsewhere", "An original has its twin in another namespace than the one asked for.",
		"to move it, delete that twin and run migrate again")
	idleTarget = diag.NewNote("unused-target", "A label or an entry of the namespace map names no original.",
		"check its spelling")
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
	if err != nil {
		report.Add(err)
		return nil
	}
	if len(docs) != 1 || !object.IsMap(docs[0]) {
		report.Errorf(diag.Pos{File: file},
			"a mapping file is one map, with lines like `stable: team-a` or `AppCatalog/stable: team-a`")
		return nil
	}
	mapping := map[string]Target{}
	for name, n := range object.Fields(docs[0]) {
		target := Target{Namespace: n.Value, Pos: diag.Pos{File: file, Line: n.Line}}
		if object.IsNull(n) || !kinds.IsLabel(target.Namespace) {
			report.Errorf(target.Pos, "%s needs a namespace: %s", name, kinds.LabelRule)
		}
		mapping[name] = target
	}
	return mapping
}

// of returns the namespace that is asked for an original's twin, or "".
func (t Targets) of(o *object.Object) string {
	return cmp.Or(t.Mapping[o.ID().Label()].Namespace, t.Mapping[o.Name()].Namespace, t.labelled(o), t.Namespace)
}

func (t Targets) labelled(o *object.Object) string {
	return object.Text(o.Root, "metadata", "labels", t.Label)
}

// targets returns the namespace of each original's twin.
func (m *Migration) targets(t Targets) map[*object.Object]string {
	found := map[*object.Object]string{}
	unused := maps.Clone(t.Mapping)
	for _, o := range m.resources {
		pair := m.bundle.Twins.Of(o.ID().GroupKind)
		if pair == nil {
			continue
		}
		delete(unused, o.Name())
		delete(unused, o.ID().Label())
		if namespace := m.target(o, pair, t.of(o)); namespace != "" {
			found[o] = namespace
		}
	}

	hasLabel := func(o *object.Object) bool { return t.labelled(o) != "" }
	if t.Label != "" && len(found) > 0 && !slices.ContainsFunc(m.resources, hasLabel) {
		note := idleTarget.At(diag.Pos{}, "nothing in the input has the label %s", t.Label)
		m.report.Note(note.Advise("check its spelling"))
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		m.report.Note(idleTarget.At(unused[name].Pos, "the input has no original named %s", name))
	}
	return found
}

// target returns where an original's twin lies or will lie, or "" if it gets none.
func (m *Migration) target(o *object.Object, pair *twin.Pair, asked string) string {
	if earlier := m.migrated[originOf(pair, o.Name())]; earlier != nil {
		if asked != "" && asked != earlier.Namespace() {
			m.report.Note(noteOn(keptTwin, o, "%s has its twin in %s already, and gets none in %s",
				o.ID(), earlier.Namespace(), asked))
		}
		return earlier.Namespace()
	}
	switch {
	case isLeaving(o):
	case asked == "":
		m.report.Errorf(o.Pos, "%s has no target namespace; name one with --namespace-map, --namespace-label or -n", o.ID())
	case !kinds.IsLabel(asked):
		m.report.Errorf(o.Pos, "%s: "+offer.BadNamespace, o.ID(), asked)
	default:
		return asked
	}
	return ""
}
