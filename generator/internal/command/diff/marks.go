package diff

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// The annotations that tell Helm, Argo CD and Flux what to delete.
const (
	helmPolicy     = "helm.sh/resource-policy"
	helmHook       = "helm.sh/hook"
	helmHookPolicy = "helm.sh/hook-delete-policy"
	argoHook       = "argocd.argoproj.io/hook"
	argoHookPolicy = "argocd.argoproj.io/hook-delete-policy"
	argoOptions    = "argocd.argoproj.io/sync-options"
	fluxPrune      = "kustomize.toolkit.fluxcd.io/prune"
)

// mark is one entry of an annotation that holds a list.
type mark struct{ key, entry string }

func (m mark) String() string { return "`" + m.key + ": " + m.entry + "`" }

var (
	keepMark = mark{helmPolicy, "keep"}
	// pruneMarks stop a sync from deleting an object that is no longer wanted.
	pruneMarks = []mark{{argoOptions, "Prune=false"}, {argoOptions, "Prune=confirm"}, {fluxPrune, "disabled"}}
	// deleteMarks stop Argo CD from deleting an object with its application.
	deleteMarks = []mark{{argoOptions, "Delete=false"}, {argoOptions, "Delete=confirm"}}
)

// entries splits an annotation at its commas.
func entries(o *object.Object, key string) []string {
	var list []string
	for entry := range strings.SplitSeq(object.Text(o.Root, "metadata", "annotations", key), ",") {
		entry = strings.TrimSpace(entry)
		if entry != "" {
			list = append(list, entry)
		}
	}
	return list
}

// hasEntry reports whether an annotation has any of the entries.
func hasEntry(o *object.Object, key string, wanted ...string) bool {
	return slices.ContainsFunc(entries(o, key), func(entry string) bool { return slices.Contains(wanted, entry) })
}

// firstMark returns the first of the marks that the object has.
func firstMark(o *object.Object, marks []mark) (mark, bool) {
	for _, m := range marks {
		if hasEntry(o, m.key, m.entry) {
			return m, true
		}
	}
	return mark{}, false
}

// helmRecreates reports whether each upgrade deletes the object as a hook. It follows
// Helm's pkg/action/hooks.go, where `keep` plays no part, and a CRD is never deleted.
func helmRecreates(o *object.Object) bool {
	if o.Is(kinds.CRD) || !hasEntry(o, helmHook, "pre-upgrade", "post-upgrade") {
		return false
	}
	return len(entries(o, helmHookPolicy)) == 0 || hasEntry(o, helmHookPolicy, "before-hook-creation", "hook-succeeded")
}

// argoRecreates reports whether each sync deletes the object. It follows
// pkg/sync/hook and pkg/sync/sync_context.go of argoproj/gitops-engine.
func argoRecreates(o *object.Object) bool {
	replaced := hasEntry(o, argoOptions, "Replace=true") && hasEntry(o, argoOptions, "Force=true")
	if replaced && !o.Is(kinds.CRD) && !o.Is(kinds.Namespace) {
		return true
	}

	runs := hasEntry(o, argoHook, "PreSync", "Sync", "PostSync")
	if len(entries(o, argoHook)) == 0 {
		runs = hasEntry(o, helmHook, "pre-install", "post-install", "pre-upgrade", "post-upgrade")
	}
	deletes := hasEntry(o, argoHookPolicy, "BeforeHookCreation", "HookSucceeded") ||
		hasEntry(o, helmHookPolicy, "before-hook-creation", "hook-succeeded")
	// Without a policy that it knows, Argo CD deletes a hook before it creates it.
	hasOtherPolicy := hasEntry(o, argoHookPolicy, "HookFailed") || hasEntry(o, helmHookPolicy, "hook-failed")
	return runs && (deletes || !hasOtherPolicy)
}
