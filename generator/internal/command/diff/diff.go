// Package diff is `diff`. It takes the installs of two releases, and gives what
// breaks an upgrade or loses users' data, the rights gained and lost, and the
// objects left behind.
package diff

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
)

// Report is what `diff` prints. A finding's Object is an object, a value or an account.
type Report struct {
	Breaking, Gained, Lost  []diag.Finding
	Added, Changed, Removed []diag.Finding

	// leftBehind are the objects to delete, in an order that suits that.
	leftBehind []*install.Object
	// spared are the notes on the others that the new install lacks, since they hold data.
	spared []diag.Finding
	// modes has one entry for each pair of installs so far.
	modes    []offer.Mode
	seenCRDs map[string]bool
	// harms has the first loss of data that was found for each object.
	harms       map[string]diag.Finding
	namesFields bool
}

// New returns a report without differences.
func New() *Report { return &Report{seenCRDs: map[string]bool{}, harms: map[string]diag.Finding{}} }

// nowhere is the place of what the new side lacks.
var nowhere diag.Pos

// define adds a kind of change. An error is one that breaks the upgrade.
func define(id string, severity diag.Severity, summary, remedy string) diag.Kind {
	return diag.Define(diag.Kind{ID: id, Family: diag.Changes, Severity: severity, Summary: summary, Remedy: remedy})
}

// breaks adds a change that breaks the upgrade in every mode.
func (r *Report) breaks(f diag.Finding) { r.Breaking = append(r.Breaking, advised(f)) }

// advised spells a kind's remedy out, since the text has one for each change that breaks the upgrade.
func advised(f diag.Finding) diag.Finding { return f.Advise("%s", f.Advice()) }

// record adds a change of the installs that are being compared.
func (r *Report) record(list *[]diag.Finding, f diag.Finding) {
	i := indexOf(*list, f)
	if i < 0 {
		i = len(*list)
		*list = append(*list, f)
	}
	known := &(*list)[i]
	if mode := string(r.modes[len(r.modes)-1]); !slices.Contains(known.Modes, mode) {
		known.Modes = append(known.Modes, mode)
	}
}

func indexOf(list []diag.Finding, f diag.Finding) int {
	return slices.IndexFunc(list, func(other diag.Finding) bool {
		return other.Object == f.Object && other.Message == f.Message
	})
}

var (
	modeDropped = define("mode-dropped", diag.Error, "An install mode is no longer offered.",
		"offer it again, or tell its users how to move to another")
	namespaceMoved = define("namespace-moved", diag.Error, "The default namespace changes.",
		"keep it, or tell users to delete what --removed prints")
)

// CompareModes reports the modes that are no longer offered. pos is where the new ones are set.
func (r *Report) CompareModes(before, after offer.Offer, pos diag.Pos) {
	for _, mode := range before.Modes {
		if !after.Has(mode) {
			r.breaks(modeDropped.At(pos, "it is no longer offered, so such an install cannot upgrade").
				On("install mode " + string(mode)))
		}
	}
}

// Moves reports a changed default namespace.
func (r *Report) Moves(from, to string, pos diag.Pos) {
	r.breaks(namespaceMoved.At(pos,
		"it goes from %s to %s, so applying the YAML or the kustomization installs a second controller", from, to).
		On("the default namespace"))
}

// Compare adds the differences between one install and its successor.
func (r *Report) Compare(before, after *install.Install) {
	r.modes = append(r.modes, after.Mode)
	r.compareObjects(before, after)
	r.compareCAs(before, after)
	r.compareRights(before, after, "")
	old, next := before.AtWidest(), after.AtWidest()
	if old != before || next != after {
		r.compareRights(old, next, ", with values that are off by default")
	}
}

// Compared counts the pairs of installs so far.
func (r *Report) Compared() int { return len(r.modes) }

// Finish puts the changes in order, once all installs are compared.
func (r *Report) Finish() {
	r.Removed = withoutBareRepeats(r.Removed)
	modes := len(slices.Compact(slices.Sorted(slices.Values(r.modes))))
	for _, s := range r.sections() {
		for i := range s.changes {
			if len(s.changes[i].Modes) == modes {
				s.changes[i].Modes = nil
			}
		}
		slices.SortStableFunc(s.changes, func(a, b diag.Finding) int { return cmp.Compare(a.Object, b.Object) })
	}
}

// withoutBareRepeats drops a change that has no message, if another of its object has one.
func withoutBareRepeats(changes []diag.Finding) []diag.Finding {
	detailed := map[string]bool{}
	for _, f := range changes {
		if f.Message != "" {
			detailed[f.Object] = true
		}
	}
	return slices.DeleteFunc(changes, func(f diag.Finding) bool { return f.Message == "" && detailed[f.Object] })
}

// ForgetPlaces is for a new side whose files are gone by the time that the user reads the report.
func (r *Report) ForgetPlaces() {
	for _, s := range r.sections() {
		for i := range s.changes {
			s.changes[i].Pos = nowhere
		}
	}
}

// Findings returns the changes that ask for a decision: what breaks the upgrade, and the rights gained.
func (r *Report) Findings() []diag.Finding { return slices.Concat(r.Breaking, r.Gained) }
