package bundle

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// HookAnnotations make Helm or Argo CD delete an object and create it anew.
var HookAnnotations = []string{
	"helm.sh/hook",
	"helm.sh/hook-delete-policy",
	"argocd.argoproj.io/hook",
	"argocd.argoproj.io/hook-delete-policy",
}

// Unhook makes an ordinary object of one that holds users' data. Every format needs
// that: Argo CD honours Helm's hooks in a kustomization and in a chart's crds/ folder too.
func (s *Set) Unhook(o *object.Object) {
	if o.Is(kinds.CRD) || o.Is(kinds.Namespace) || s.Catalog.Defines(o.ID().GroupKind) {
		dropMarks(object.Get(o.Root, "metadata"), func(m mark) bool { return slices.Contains(HookAnnotations, m.key) })
	}
}
