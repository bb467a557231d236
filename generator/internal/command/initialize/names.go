package initialize

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

var (
	nameKept = diag.NewNote("name-kept",
		"`init` put an object into `keepNames`, since its name appears in the Go source.",
		"remove it from keepNames unless the name is hard-coded in the controller")
	nameMaybeKnown = diag.NewNote("name-maybe-known",
		"`init` found a sign that an object's name is hard-coded in the controller.",
		"if it is, add the object to keepNames")
)

// lookedUp are the kinds that a binary asks for by name. A mention of another
// kind's name is more often a logger's or a label's.
var lookedUp = []object.GroupKind{
	kinds.Service, kinds.Secret, kinds.ConfigMap, kinds.ValidatingWebhooks, kinds.MutatingWebhooks,
}

func (a *adoption) findKeepNames(p *plan.Plan) {
	for _, o := range p.Objects {
		id := o.ID()
		if id.GroupKind == kinds.CRD || id.GroupKind == kinds.APIService || kinds.IsBinding(id.GroupKind) {
			continue
		}
		pos, mentioned := mention(a.code, id)
		if !mentioned {
			continue
		}
		label := id.Label()
		if slices.Contains(lookedUp, id.GroupKind) {
			a.cfg.KeepNames = append(a.cfg.KeepNames, label)
			a.report.Note(nameKept.At(pos, "the Go source mentions %s, so it is in keepNames", label).On(label).
				Advise("remove it unless that name is hard-coded in the controller"))
		} else if id.Name != a.cfg.Name {
			a.report.Note(nameMaybeKnown.At(pos, "the Go source mentions %s", label).On(label).
				Advise("add it to keepNames if that name is hard-coded in the controller"))
		}
	}
	a.cfg.KeepNames = slices.Compact(a.cfg.KeepNames)
	if len(a.code.Literals) == 0 {
		a.noteWrittenWebhooks(p)
	}
}

func (a *adoption) noteWrittenWebhooks(p *plan.Plan) {
	var written []string
	for _, o := range p.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		if p.Access.MayWrite(o.ID().GroupKind) {
			written = append(written, o.ID().String())
		}
	}
	if len(written) > 0 {
		a.report.Note(nameMaybeKnown.At(nowhere,
			"the controller may write %s, so those names and their Service's are probably hard-coded in it",
			strings.Join(written, " and ")).
			Advise("there is no Go source to check; add them to keepNames if they are"))
	}
}

// mention finds a string that is the name, or a DNS name that starts with it.
func mention(code *gocode.Code, id object.ID) (diag.Pos, bool) {
	if pos, ok := code.Literals[id.Name]; ok || id.GroupKind != kinds.Service {
		return pos, ok
	}
	for _, text := range slices.Sorted(maps.Keys(code.Literals)) {
		_, host, _ := strings.Cut(text, "://")
		startsWithName := strings.HasPrefix(text, id.Name+".") || strings.HasPrefix(host, id.Name+".")
		if startsWithName && strings.Contains(text, ".svc") {
			return code.Literals[text], true
		}
	}
	return diag.Pos{}, false
}
