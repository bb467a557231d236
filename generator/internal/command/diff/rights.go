package diff

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
)

var (
	rightGained = define("right-gained", diag.Warning, "A ServiceAccount, a user or a group gains a permission.",
		"remove the permission, or tell users about it")
	rightLost = define("right-lost", diag.Note, "A ServiceAccount, a user or a group loses a permission.",
		"check that the controller no longer needs it")
)

func (r *Report) compareRights(before, after *install.Install, condition string) {
	old, next := holdingsOf(before), holdingsOf(after)
	followRenamedAccounts(old, next, before.Workloads(), after.Workloads())
	r.recordRights(&r.Gained, next.beyond(old, rightGained), condition)

	lost := old.beyond(next, rightLost)
	for i := range lost {
		lost[i].Pos = nowhere // it lies in the old side
	}
	r.recordRights(&r.Lost, lost, condition)
}

// followRenamedAccounts lets a workload that runs as another account count as the same holder.
func followRenamedAccounts(old, next holdings, before, after []*install.Object) {
	isOnlyPair := len(before) == 1 && len(after) == 1
	for _, later := range after {
		for _, earlier := range before {
			from, to := earlier.Account().String(), later.Account().String()
			isSame := isOnlyPair || earlier.Name() == later.Name()
			if isSame && old[from] != nil && old[to] == nil && next[from] == nil {
				old[to] = old[from]
				delete(old, from)
			}
		}
	}
}

// recordRights names the condition only for a change that is not there without it.
func (r *Report) recordRights(list *[]diag.Finding, changes []diag.Finding, condition string) {
	for _, f := range changes {
		if condition == "" || indexOf(*list, f) < 0 {
			f.Message += condition
			r.record(list, f)
		}
	}
}

// beyond returns what h allows and limit does not.
func (h holdings) beyond(limit holdings, kind diag.Kind) []diag.Finding {
	var changes []diag.Finding
	for _, holder := range slices.Sorted(maps.Keys(h)) {
		for _, namespace := range slices.Sorted(maps.Keys(h[holder])) {
			known := slices.Concat(limit[holder][clusterWide], limit[holder][namespace])
			where := "cluster-wide"
			if namespace != clusterWide {
				known = append(known, h[holder][clusterWide]...)
				where = "in " + namespace
			}
			for _, e := range h[holder][namespace].beyond(known) {
				changes = append(changes, kind.At(e.pos, "%s %s", e.what, where).On(holder))
			}
		}
	}
	return changes
}
