package olm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// addExamples fills in alm-examples: the install's own resources, the samples,
// the base's, and for any other kind the least that its schema accepts.
func (w *writer) addExamples() {
	own := w.take(func(it *item) bool { return w.plan.Catalog.Defines(it.ID().GroupKind) })
	if i := slices.IndexFunc(own, func(it *item) bool { return it.entry.Source == w.plan.DefaultConfig }); i >= 0 {
		w.addExample(own[i].Root)
		// OpenShift's console asks for this resource after an install.
		object.Set(w.csv, object.String(string(object.JSON(own[i].Root))), annotationsPath.At("operatorframework.io/initialization-resource")...)
		own = slices.Delete(own, i, i+1)
	}
	for _, it := range own {
		w.addExample(it.Root)
		w.report.Notef(it.Pos, "OLM installs no custom resource, so %s is only among the bundle's examples; an install lacks it until its user creates it", it.ID())
	}
	for _, sample := range manifests.ReadEntries(w.plan.Config, "olm.samples", w.settings.Samples, w.report) {
		w.addSample(sample)
	}
	inBase, _ := object.FromJSON([]byte(object.Text(w.csv, annotationsPath.At("alm-examples")...)))
	for _, example := range object.Items(inBase) {
		if !w.hasExample(object.IDOf(example).GroupKind) && w.plan.Catalog.Defines(object.IDOf(example).GroupKind) {
			w.addExample(example)
		}
	}
	w.addSkeletons()
	text, err := object.IndentedJSON(object.List(w.examples...))
	w.report.Add(err)
	object.Set(w.csv, object.String(strings.TrimSpace(string(text))), annotationsPath.At("alm-examples")...)
}

func (w *writer) addExample(tree *object.Node) {
	fillNamespace(tree, w.offer.Namespace)
	w.examples = append(w.examples, tree)
}

func (w *writer) hasExample(kind object.GroupKind) bool {
	return slices.ContainsFunc(w.examples, func(n *object.Node) bool { return object.IDOf(n).GroupKind == kind })
}

func (w *writer) addSample(sample *object.Object) {
	definition := w.plan.CRDOf(sample.ID().GroupKind)
	if definition == nil {
		w.report.Notef(sample.Pos, "alm-examples leaves out %s: it may hold only the bundle's own kinds", sample.ID())
		return
	}
	for _, problem := range crd.New(definition).Check(sample.Root) {
		w.report.Notef(sample.PosOf(problem.Path...), "the API server would refuse the sample %s: %s", sample.ID(), problem.Text)
	}
	w.addExample(sample.Root)
}

func (w *writer) addSkeletons() {
	var lacking []string
	for _, definition := range w.crds() {
		kind := kinds.CustomOf(definition).GroupKind()
		served := crd.Served(definition)
		if w.hasExample(kind) || len(served) == 0 {
			continue
		}
		tree := object.New(kind, "example")
		object.Set(tree, object.String(kind.Group+"/"+served[0]), "apiVersion")
		if spec := object.Get(crd.Schema(crd.Version(definition, served[0])), "properties", "spec"); spec != nil {
			object.Set(tree, skeleton(spec), "spec")
		}
		if len(crd.New(definition).Check(tree)) > 0 {
			lacking = append(lacking, kind.Kind)
		} else {
			w.addExample(tree)
		}
	}
	if len(lacking) > 0 {
		w.report.Notef(w.plan.Config.Pos("olm.samples"), "the OLM bundle has no example of %s, whose schema asks for more than can be guessed; add some under olm.samples", strings.Join(lacking, ", "))
	}
}

// skeleton returns the least value that a schema is likely to accept.
func skeleton(schema *object.Node) *object.Node {
	if given := cmp.Or(object.Get(schema, "default"), object.Get(schema, "enum", "0"), object.Get(schema, "minimum")); given != nil {
		return given
	}
	switch object.Text(schema, "type") {
	case "string":
		return object.String("example")
	case "boolean":
		return object.Bool(false)
	case "array":
		return object.List(slices.Repeat([]*object.Node{skeleton(object.Get(schema, "items"))}, min(max(object.As[int](schema, "minItems"), 0), 10))...)
	case "object":
		n := object.Map()
		for _, key := range object.Texts(schema, "required") {
			object.Set(n, skeleton(object.Get(schema, "properties", key)), key)
		}
		return n
	}
	return object.From(1)
}
