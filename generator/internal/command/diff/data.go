package diff

import (
	"fmt"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// step is what an upgrade does with one object that holds users' data.
type step struct {
	// next is nil if the new install lacks the object.
	old, next *shipped
	from, to  tool
}

var (
	dataDeleted = define("data-deleted", diag.Error, "The upgrade deletes an object that contains users' data.",
		"keep the object, or first ship a release that annotates it with `helm.sh/resource-policy: keep`")
	dataRecreated = define("data-recreated", diag.Error,
		"Each upgrade deletes and creates an object that contains users' data.",
		"make it an ordinary object, which is updated in place")
	protectionLost = define("protection-lost", diag.Error,
		"An object that contains users' data loses the annotation that protects it from deletion.",
		"keep the annotation")
	adoptionNeeded = define("adoption-needed", diag.Error,
		"An object that no release owns moves into a chart's templates.",
		"leave it where it is, with keptChart.crds for a CRD; or tell users to upgrade once with --take-ownership")
)

// dataRules each return what a step would do to users' data, or nil. The first one found is reported.
var dataRules = []func(step) *diag.Finding{deletedOnLeaving, notAdopted, recreated, losesProtection}

// CompareData adds the losses of users' data between the installs that Compare had last.
func (r *Report) CompareData(before, after Shipment) {
	for _, s := range steps(before, after) {
		subject := s.old.ID().String()
		if harm := s.harm(); harm != nil {
			// Each format may lose it in its own way, and one is enough.
			if _, known := r.harms[subject]; !known {
				r.harms[subject] = advised(harm.On(subject))
			}
			r.record(&r.Breaking, r.harms[subject])
		} else if detail := s.leftInCluster(); detail != "" {
			r.record(&r.Removed, objectRemoved.At(s.pos(), "%s", detail).On(subject))
		}
	}
}

// CompareKustomization adds the losses that only the users of one kustomization have.
func (r *Report) CompareKustomization(name string, before, after Shipment) {
	for _, s := range steps(before, after) {
		subject := s.old.ID().String()
		_, known := r.harms[subject]
		if harm := s.harm(); harm != nil && !known {
			harm.Message = "in the kustomization " + name + ", " + harm.Message
			r.breaks(harm.On(subject))
		}
	}
}

func steps(before, after Shipment) []step {
	var all []step
	for _, old := range before.objects {
		if old.contents == "" {
			continue
		}
		if old.Is(kinds.CRD) && after.install.Find(kinds.CRD, "", old.Name()) == nil {
			continue // compareCRD reports that, whatever protects it
		}
		next := after.byID[old.ID()]
		if next != nil && next.protected {
			continue
		}
		all = append(all, step{old: old, next: next, from: before.tool, to: after.tool})
	}
	return all
}

func (s step) pos() diag.Pos {
	if s.next == nil {
		return nowhere
	}
	return s.next.Pos
}

func (s step) harm() *diag.Finding {
	for _, rule := range dataRules {
		if found := rule(s); found != nil {
			return found
		}
	}
	return nil
}

// leaves says why the object is no longer among those that its tool tracks, or is empty.
func (s step) leaves() string {
	switch {
	case s.old.hook || s.old.placement != config.InTemplates:
		return "" // it never was
	case s.next == nil:
		return "the new install lacks it"
	case s.next.placement == config.InFolder:
		return "it moves to the chart's crds/ folder"
	case s.next.placement != config.InTemplates:
		return "it moves to a chart of its own"
	case s.next.hook && s.from != byPruning:
		return "it becomes a Helm hook, which is not part of a release"
	case s.old.naming != s.next.naming && s.old.inOurChart && s.next.inOurChart:
		return "the chart computes its name differently"
	}
	return ""
}

// safeFromPruning reports whether a sync leaves the old object once it is no longer wanted.
func (s step) safeFromPruning() bool {
	_, marked := firstMark(s.old.Object, pruneMarks)
	return marked || len(entries(s.old.Object, argoHook)) > 0
}

// deletedOnLeaving goes by the old object's marks: they are what the cluster has.
func deletedOnLeaving(s step) *diag.Finding {
	why := s.leaves()
	if why == "" || s.old.kept || s.from != byHelm && s.safeFromPruning() {
		return nil
	}

	marks := fmt.Sprintf("%s and %s", keepMark, pruneMarks[0])
	advice := "keep it as it is, or first ship a release that marks it with " + marks
	switch {
	case s.old.Is(kinds.CRD) && s.old.inOurChart:
		advice = "keep it as it is, or first ship a release with `crds: {keep: true}`"
	case s.old.Is(kinds.Namespace) && s.from != byPruning:
		advice = "before the upgrade, annotate the live Namespace with " + marks
	}
	if s.old.Is(kinds.Namespace) && s.from == byEither && s.to == byPruning {
		advice += "; if kubectl or kustomize installs it, compare with --create-namespace"
	}
	return new(dataDeleted.At(s.pos(), "%s, so %s deletes it, with %s", why, s.from, s.old.contents).
		Advise("%s", advice))
}

// leftInCluster describes an object that leaves the install, and that its marks protect.
func (s step) leftInCluster() string {
	switch {
	case s.leaves() == "":
		return ""
	case s.safeFromPruning():
		return "it stays in the cluster"
	}
	return fmt.Sprintf("Helm leaves it in the cluster, but Argo CD prunes it unless it has %s", pruneMarks[0])
}

// notAdopted is for what Helm created outside the release, and then refuses to take into it.
func notAdopted(s step) *diag.Finding {
	isOwned := func(h *shipped) bool { return h.placement == config.InTemplates && !h.hook }
	if s.next == nil || !s.next.byHand || s.from != byHelm || isOwned(s.old) || !isOwned(s.next) {
		return nil
	}
	return new(adoptionNeeded.At(s.pos(),
		"it moves into the templates, and `helm upgrade` refuses it since the release does not own it"))
}

func recreated(s step) *diag.Finding {
	if s.next == nil {
		return nil
	}
	starts := func(recreates func(*object.Object) bool) bool {
		return recreates(s.next.Object) && !recreates(s.old.Object)
	}
	switch {
	case s.to != byPruning && starts(helmRecreates):
		return new(dataRecreated.At(s.pos(),
			"it becomes a hook that each `helm upgrade` deletes, with %s", s.old.contents))
	case starts(argoRecreates):
		return new(dataRecreated.At(s.pos(),
			"its annotations make each sync of Argo CD delete it, with %s", s.old.contents))
	}
	return nil
}

func losesProtection(s step) *diag.Finding {
	if s.next == nil {
		return nil
	}
	// Only the chart marks its CRDs, and it has a comparison of its own.
	markedElsewhere := s.old.Is(kinds.CRD) && s.to == byPruning
	if s.old.kept && !s.next.kept && !s.next.hook && !markedElsewhere {
		f := protectionLost.At(s.pos(), "it loses %s, so an uninstall deletes it, with %s", keepMark, s.old.contents)
		if s.old.Is(kinds.CRD) && s.next.inOurChart {
			f = f.Advise("leave `crds.keep` on")
		}
		return &f
	}

	for _, marks := range [][]mark{pruneMarks, deleteMarks} {
		lost, had := firstMark(s.old.Object, marks)
		if _, has := firstMark(s.next.Object, marks); had && !has && !markedElsewhere {
			return new(protectionLost.At(s.pos(), "it loses %s, which protects %s", lost, s.old.contents))
		}
	}
	return nil
}
