package olm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	foreignSample = diag.NewNote("olm-foreign-sample", "A sample is of a kind that the OLM bundle does not own.",
		"take it out of olm.samples")
	refusedSample = diag.NewNote("olm-invalid-sample",
		"A sample under `olm.samples` is invalid under its CRD.", "correct the sample")
	noExample = diag.NewNote("olm-no-example", "The OLM bundle has no example of one of its kinds.",
		"add one under olm.samples")
)

var examplesPath = annotationsPath.At("alm-examples")

// addExamples fills in alm-examples: the install's own resources, the samples,
// the base's, and for any other kind the least that its schema accepts.
func (w *writer) addExamples() {
	w.takeOwnResources()
	for _, sample := range w.settings.SampleObjects.Take(w.report) {
		w.addSample(sample)
	}
	w.addBaseExamples()
	w.addSkeletons()
	text, err := object.IndentedJSON(object.List(w.examples...))
	w.report.Add(err)
	object.Set(w.csv, object.String(strings.TrimSpace(string(text))), examplesPath...)
}

// takeOwnResources makes examples of the install's custom resources, the default configuration first.
func (w *writer) takeOwnResources() {
	isDefault := func(m *plan.Member) bool { return m.Entry.Source != nil && m.Entry.Source == w.plan.DefaultConfig }
	isOwn := func(m *plan.Member) bool { return w.plan.Catalog.Defines(m.ID().GroupKind) }
	for _, m := range w.union.Take(isDefault) {
		w.addExample(m.Root)
		// OpenShift's console asks for this resource after an install.
		initial := annotationsPath.At("operatorframework.io/initialization-resource")
		object.Set(w.csv, object.String(string(object.JSON(m.Root))), initial...)
	}
	for _, m := range w.union.Take(isOwn) {
		w.addExample(m.Root)
		note := noteOn(leftOut, m, "OLM installs no custom resource, so %s is only among the bundle's examples", m.ID())
		w.report.Note(note.Advise("an install lacks it until its user creates it"))
	}
}

// addBaseExamples keeps the base's first example of each of our kinds that has none yet.
func (w *writer) addBaseExamples() {
	inBase, err := object.FromJSON([]byte(object.Text(w.csv, examplesPath...)))
	if err != nil {
		return // a scaffold has none, and ours take their place
	}
	for _, example := range object.Items(inBase) {
		kind := object.IDOf(example).GroupKind
		if w.plan.Catalog.Defines(kind) && !w.hasExample(kind) {
			w.addExample(example)
		}
	}
}

func (w *writer) addExample(tree *object.Node) {
	plan.FillNamespace(tree, w.union.Offer.Namespace)
	w.examples = append(w.examples, tree)
}

func (w *writer) hasExample(kind object.GroupKind) bool {
	return slices.ContainsFunc(w.examples, func(n *object.Node) bool { return object.IDOf(n).GroupKind == kind })
}

func (w *writer) addSample(sample *object.Object) {
	definition := w.plan.CRDOf(sample.ID().GroupKind)
	if definition == nil {
		note := foreignSample.At(sample.Pos,
			"alm-examples leaves out %s: it may contain only the bundle's own kinds", sample.ID())
		w.report.Note(note.On(sample.ID().Label()))
		return
	}
	for _, problem := range crd.New(definition).Check(sample.Root) {
		note := refusedSample.At(sample.PosOf(problem.Path...),
			"the API server would refuse the sample %s: %s", sample.ID(), problem.Text)
		w.report.Note(note.On(sample.ID().Label()))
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
		note := noExample.At(w.pos("olm.samples"), "the OLM bundle has no example of %s, "+
			"whose schema asks for more than can be guessed", strings.Join(lacking, ", "))
		w.report.Note(note.Advise("add some under olm.samples"))
	}
}

// skeleton returns the least value that a schema is likely to accept.
func skeleton(schema *object.Node) *object.Node {
	given := cmp.Or(object.Get(schema, "default"), object.Get(schema, "enum", "0"), object.Get(schema, "minimum"))
	if given != nil {
		return given
	}
	switch object.Text(schema, "type") {
	case "string":
		return object.String("example")
	case "boolean":
		return object.Bool(false)
	case "array":
		const mostItems = 10
		least, _ := object.Int(schema, "minItems")
		list := object.List()
		for range min(least, mostItems) {
			list.Content = append(list.Content, skeleton(object.Get(schema, "items")))
		}
		return list
	case "object":
		n := object.Map()
		for _, key := range object.Texts(schema, "required") {
			object.Set(n, skeleton(object.Get(schema, "properties", key)), key)
		}
		return n
	}
	return object.From(1)
}
