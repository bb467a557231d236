package olm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	leftOut = diag.NewNote("olm-left-out", "The OLM bundle leaves out an object that OLM would not install.",
		"have users apply the object themselves, and list it under olm.omit")
	fixedNamespace = diag.NewNote("olm-fixed-namespace",
		"A field names the install namespace, which OLM does not fill in.",
		"have users install in that namespace, or change the field with olm.patches")
)

// leaveOutGuards says once what writeManifests would say of each policy and binding.
func (w *writer) leaveOutGuards() {
	for _, m := range slices.Clone(w.union.Members) {
		if m.Entry != nil && m.Entry.Guard != nil {
			w.union.Omit(object.Selector(m.ID().Label()))
		}
	}
	if guards := w.plan.Guards; len(guards) > 0 {
		w.report.Note(format.Unguarded.At(guards[0].Pos,
			"under OLM, what is in use can be deleted: OLM v0 installs no ValidatingAdmissionPolicy"))
	}
}

// writeManifests writes what no step took, one object a file.
func (w *writer) writeManifests() {
	for _, m := range w.union.Members {
		switch kind := m.ID().GroupKind; {
		case m.Namespace() != "":
			w.cannot(m, "OLM puts every object into the install namespace")
		case workload.Is(kind):
			w.cannot(m, "OLM runs only Deployments")
		case kind == kinds.APIService:
			w.cannot(m, "OLM v1 refuses a bundle with an APIService")
		case !olmrules.Installs(kind):
			note := noteOn(leftOut, m, "the OLM bundle leaves out %s, since OLM v0 installs no such kind", m.ID())
			w.report.Note(note.Advise("an install lacks it until its user applies it. " +
				"Listing it under olm.omit confirms that"))
		default:
			w.writeManifest(m)
		}
	}
}

func (w *writer) writeManifest(m *plan.Member) {
	w.settleNamespace(m.Object)
	isTaken := func(stem string) bool { return w.Files[stem+".yaml"] != nil }
	stem := kinds.Free("manifests/"+strings.ReplaceAll(cmp.Or(m.Stem, w.stems[m.Entry]), "/", "-"), isTaken)
	w.AddDocument(stem+".yaml", "", m.Root)
}

// settleNamespace puts the service's default namespace where nothing else can stand for the install's.
func (w *writer) settleNamespace(o *object.Object) {
	namespace := w.union.Offer.Namespace
	if fields := plan.FillNamespace(o.Root, namespace); len(fields) > 0 {
		note := fixedNamespace.At(o.Pos, "%s names the install namespace in %s, which OLM does not fill in",
			o.ID(), strings.Join(fields, ", "))
		w.report.Note(note.On(o.ID().Label()).Advise("it is right only for an install in %s", namespace))
	}
}
