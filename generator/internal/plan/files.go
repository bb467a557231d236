package plan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// reservedFiles are the stems that the formats use themselves.
var reservedFiles = []string{"kustomization", "namespace", "validate", "extra-objects", "role", "role-binding"}

// nameFiles gives every entry a file name that is safe on any file system.
func (p *planner) nameFiles() {
	used := p.nameAskedFiles()
	for _, file := range slices.Concat(reservedFiles, []string{mainRoleFile, mainBindingFile, mainRoleFile + "-cluster", mainBindingFile + "-cluster"}) {
		used[file] = true
	}
	for _, e := range p.Entries {
		if e.File != "" {
			continue
		}
		e.File = kinds.Free(p.fileStem(e.Object), func(file string) bool { return used[file] })
		used[e.File] = true
	}
}

// nameAskedFiles applies fileNames, where the longest pattern wins, and returns
// the names that it gave.
func (p *planner) nameAskedFiles() map[string]bool {
	patterns := slices.SortedFunc(maps.Keys(p.Config.FileNames), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	used, closed := map[string]bool{}, map[string]bool{}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Object.ID().Matches(pattern) }) {
			p.report.Notef(p.Config.Pos("fileNames."+pattern), "fileNames: there is no %s; check its spelling, or remove it", pattern)
		}
	}
	for _, e := range p.Entries {
		i := slices.IndexFunc(patterns, e.Object.ID().Matches)
		if i < 0 || e.IsExtra() || e.File != "" {
			continue
		}
		if e.File = p.Config.FileNames[patterns[i]]; strings.HasSuffix(e.File, "/") {
			e.File += p.fileStem(e.Object)
		}
		shares := e.Object.ID().Group == kinds.RBACGroup
		if closed[e.File] || used[e.File] && !shares || slices.Contains(reservedFiles, e.File) {
			p.report.Errorf(p.Config.Pos("fileNames."+patterns[i]), "%s cannot go into %s.yaml, which is taken; only roles and bindings can share a file", e.Object.ID(), e.File)
		}
		used[e.File], closed[e.File] = true, !shares
	}
	return used
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	unsafe    = regexp.MustCompile(`[^a-z0-9._]+`)
)

func (p *planner) fileStem(o *object.Object) string {
	id := o.ID()
	var stem string
	if id.GroupKind == kinds.CRD {
		custom := kinds.CustomOf(o)
		stem = custom.Group + "_" + custom.Plural
	} else {
		stem = wordStart.ReplaceAllString(id.Kind, "$1$3-$2$4")
		if id.Name != p.Config.Name || id.GroupKind == kinds.Role || id.GroupKind == kinds.RoleBinding {
			stem += "-" + strings.TrimPrefix(id.Name, p.Config.Name+"-")
		}
	}
	// Helm skips a file that starts with an underscore.
	return kinds.Fit(strings.Trim(unsafe.ReplaceAllString(strings.ToLower(stem), "-"), "-._"), 120)
}
