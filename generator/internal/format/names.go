package format

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var unusedFileName = diag.NewNote("unused-file-name", "An entry of fileNames names no object.",
	"correct the entry, or remove it")

// Stems gives each entry the name of its file, without the ending. Entries that
// take each other's place share one.
type Stems map[*plan.Entry]string

// mainStems are the same whatever the controller's role is called, and whatever its kind turns out to be.
var mainStems = map[plan.Purpose]string{
	plan.MainRole:               "cluster-role-controller",
	plan.MainBinding:            "cluster-role-binding",
	plan.MainRoleClusterTier:    "cluster-role-controller-cluster",
	plan.MainBindingClusterTier: "cluster-role-binding-cluster",
}

// reservedStems are those that the formats use themselves.
var reservedStems = []string{
	"kustomization", "namespace", "validate", "validate-scope", "extra-objects", "role", "role-binding",
}

// StemsOf gives every entry a file name that is safe on any file system.
func StemsOf(p *plan.Plan, report *diag.Report) Stems {
	stems := askedStems(p, report)
	used := map[string]bool{}
	taken := slices.Concat(reservedStems, slices.Collect(maps.Values(mainStems)), slices.Collect(maps.Values(stems)))
	for _, stem := range taken {
		used[stem] = true
	}
	for _, e := range p.Entries {
		switch {
		case e.Purpose != plan.Ordinary:
			stems[e] = mainStems[e.Purpose]
		case stems[e] == "":
			stems[e] = kinds.Free(stemOf(e.Object, p.Config.Name), func(stem string) bool { return used[stem] })
			used[stems[e]] = true
		}
	}
	return stems
}

// askedStems applies the config's fileNames, where the longest pattern wins.
func askedStems(p *plan.Plan, report *diag.Report) Stems {
	cfg := p.Config
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	patterns := slices.SortedFunc(maps.Keys(cfg.FileNames), longestFirst)
	patternOf := map[*plan.Entry]string{}
	for _, pattern := range patterns {
		matched := false
		for _, e := range p.Entries {
			if object.Selector(pattern).Matches(e.Object.ID()) {
				matched = true
				patternOf[e] = cmp.Or(patternOf[e], pattern)
			}
		}
		if !matched {
			report.Note(unusedFileName.At(cfg.Pos("fileNames."+pattern), "fileNames: there is no %s", pattern).
				Advise("check its spelling, or remove it"))
		}
	}

	stems := Stems{}
	isShared := map[string]bool{} // for each stem in use, whether more can go into its file
	for _, e := range p.Entries {
		if e.Purpose != plan.Ordinary {
			isShared[mainStems[e.Purpose]] = true
		}
	}
	for _, e := range p.Entries {
		pattern := patternOf[e]
		if pattern == "" || e.IsExtra() || e.Purpose != plan.Ordinary {
			continue
		}
		stem := cfg.FileNames[pattern]
		if strings.HasSuffix(stem, "/") {
			stem += stemOf(e.Object, cfg.Name)
		}
		shares := e.Object.ID().Group == kinds.RBACGroup
		isOpen, isUsed := isShared[stem]
		if isUsed && (!isOpen || !shares) || slices.Contains(reservedStems, stem) {
			const taken = "%s cannot go into %s.yaml, which is taken; only roles and bindings can share a file"
			report.Errorf(cfg.Pos("fileNames."+pattern), taken, e.Object.ID(), stem)
		}
		stems[e] = stem
		isShared[stem] = shares
	}
	return stems
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	unsafe    = regexp.MustCompile(`[^a-z0-9._]+`)
)

// stemLimit leaves room in a file's name for a namespace and the ending.
const stemLimit = 120

func stemOf(o *object.Object, service string) string {
	id := o.ID()
	stem := wordStart.ReplaceAllString(id.Kind, "$1$3-$2$4")
	switch {
	case id.GroupKind == kinds.CRD:
		custom := kinds.CustomOf(o)
		stem = custom.Group + "_" + custom.Plural
	case id.Name != service || id.GroupKind == kinds.Role || id.GroupKind == kinds.RoleBinding:
		stem += "-" + strings.TrimPrefix(id.Name, service+"-")
	}
	stem = unsafe.ReplaceAllString(strings.ToLower(stem), "-")
	return kinds.Fit(strings.Trim(stem, "-._"), stemLimit) // Helm skips a file that starts with an underscore
}
