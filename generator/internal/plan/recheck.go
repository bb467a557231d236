package plan

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Altered is the trees that a format would give some entries, in place of the plan's.
type Altered map[*Entry]*Alteration

// Alteration is one entry as a format would have it.
type Alteration struct {
	// Pos is that of the user's patch which asks for it.
	Pos diag.Pos
	// Trees has nil for a case that is as planned. Deleted says which cases lose the object.
	Trees   [caseCount]*object.Node
	Deleted [caseCount]bool
}

// CheckAltered reports the alterations that would undo namespace scope. The plan
// itself puts right what a patch undoes; a format that patches on its own asks here.
func (p *Plan) CheckAltered(altered Altered, report *diag.Report) {
	if len(altered) == 0 {
		return
	}
	places := map[*Entry]diag.Pos{}
	for _, e := range p.Entries {
		if a := altered[e]; a != nil {
			places[e] = a.Pos
			report.Add(p.checkAlteration(e, a))
		}
	}
	before := rightsOf(p.Bundle, p.Entries, plannedTree)
	after := rightsOf(p.Bundle, p.Entries, func(e *Entry, in Case) *object.Node {
		switch a := altered[e]; {
		case a == nil:
			return plannedTree(e, in)
		case a.Deleted[in]:
			return nil
		default:
			return cmp.Or(a.Trees[in], plannedTree(e, in))
		}
	})
	reportBreaches(after.breachesSince(before, p.Cases), p.Entries, places, report)
}

func (p *Plan) checkAlteration(e *Entry, a *Alteration) error {
	for _, in := range namespaceCases {
		if a.Trees[in] == nil {
			continue
		}
		trial := Variant{Tree: a.Trees[in], PerNamespace: e.Variants[in].PerNamespace}
		changes, isNeeded := confine(p.Bundle, e, &trial, in, new(diag.Report))
		if !isNeeded {
			const unused = "the patch leaves %s nothing to match in namespace scope; add `scope: cluster`"
			return diag.Errorf(a.Pos, unused, trial.ID())
		}
		if err := checkTold(p.Bundle, e, &trial, a.Pos); err != nil {
			return err
		}
		if len(changes) > 0 {
			const undone = "the patch undoes what namespace scope sets at %s of %s; " +
				"leave that in place, add `scope: cluster`, or move the patch to `patches:`, after which the scope is applied"
			return diag.Errorf(a.Pos, undone, vet.Dotted(changes[0].At), trial.ID())
		}
	}
	return nil
}

// Confines reports whether namespace scope has a say in the objects of a kind.
func Confines(kind object.GroupKind) bool {
	return workload.Is(kind) || IsAdmission(kind) || kind.Group == kinds.RBACGroup
}
