package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// CaseAnnotation marks an object in namespace scope whose references lie in
// other fields than in other cases. One folder of kustomize transformers serves
// all cases, and has no other way to tell which fields the object has. The other
// formats have it too, since an install is the same in all.
const CaseAnnotation = "bundle-gen/watches"

var caseMarks = map[Case]string{WatchingOwn: "own-namespace", WatchingOthers: "other-namespaces"}

func markCases(entries []*Entry) {
	for _, e := range entries {
		if v := e.namespaced(); v != nil && e.needsMark(v) {
			e.edit(func(ed *editor) {
				ed.Put(object.Path{"metadata", "annotations", CaseAnnotation}, object.String(caseMarks[ed.in]))
			})
		}
	}
}

func (e *Entry) needsMark(v *Variant) bool {
	// A suffixed name tells the scope, but not whose namespaces a selector names.
	if slices.ContainsFunc(v.Links, func(l Link) bool { return l.Text[0].Kind == WatchedNamespaces }) {
		return true
	}
	return !e.Suffixed && e.Variants[ClusterWide] != nil && !slices.Equal(v.unfollowed(), e.Base.unfollowed())
}

// unfollowed lists the names and namespaces that kustomize does not follow by
// itself, each with its field.
func (v *Variant) unfollowed() []string {
	var fields []string
	for _, link := range v.Links {
		for _, piece := range link.Text {
			if !link.Native && (piece.Kind == InstallNamespace || piece.Kind == ObjectName) {
				fields = append(fields, link.Path.Pointer()+"="+piece.Value)
			}
		}
	}
	return fields
}
