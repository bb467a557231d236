package bundle

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// DroppedMarks is the note on the marks that the bundles leave out.
var DroppedMarks = diag.NewNote("installer-labels",
	"The manifests have labels of the tool that rendered them, such as Helm's, which are left out.",
	"remove them from the manifests, or set the ones that you mean with a patch")

// mark is a label or an annotation that describes one release of an installer.
// In a bundle it would be untrue, and that installer would take the object for its own.
type mark struct{ key, value string }

const (
	chartLabel     = "helm.sh/chart"
	managedByLabel = "app.kubernetes.io/managed-by"
	instanceLabel  = "app.kubernetes.io/instance"
	versionLabel   = "app.kubernetes.io/version"
)

// installerPrefixes start the keys that nobody but an installer sets.
var installerPrefixes = []string{
	chartLabel,
	"meta.helm.sh/",
	"applyset.kubernetes.io/part-of",
	"argocd.argoproj.io/instance",
	"argocd.argoproj.io/tracking-id",
	"helm.toolkit.fluxcd.io/name", // and namespace
	"kustomize.toolkit.fluxcd.io/name",
	"olm.deployment-spec-hash",
	"olm.managed",
	"olm.owner",
}

// metadataOf returns where an object has metadata that an upgrade may change.
// A Job's pod template and a StatefulSet's claim templates are immutable.
func metadataOf(o *object.Object) []object.Path {
	kind, paths := o.ID().GroupKind, []object.Path{{"metadata"}}
	if kinds.PodSpec(kind) != nil && kind.Kind != "Job" && kind.Kind != "Pod" {
		paths = append(paths, kinds.PodMetadata(kind))
	}
	if kind == kinds.CronJob {
		paths = append(paths, object.Path{"spec", "jobTemplate", "metadata"})
	}
	return paths
}

// installerMarks returns the marks on any of the objects. A chart does not sign every
// object, so what is a mark on one is a mark on all.
func installerMarks(objects []*object.Object) map[mark]bool {
	marks := map[mark]bool{}
	for _, o := range objects {
		for _, path := range metadataOf(o) {
			metadata := object.Get(o.Root, path...)
			ofHelm := helmLabels(metadata)
			if o.ID().Group == kinds.ServiceMonitor.Group {
				// There, `release` usually names the Prometheus that is to select the object.
				ofHelm = slices.DeleteFunc(ofHelm, func(key string) bool { return key == "release" })
			}
			for _, field := range []string{"labels", "annotations"} {
				for key, value := range object.Fields(metadata, field) {
					starts := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
					if slices.Contains(ofHelm, key) || slices.ContainsFunc(installerPrefixes, starts) {
						marks[mark{key, value.Value}] = true
					}
				}
			}
		}
	}
	return marks
}

// helmLabels returns the keys that describe a release, if Helm rendered the metadata.
// In a manifest that someone wrote, the same labels are meant.
func helmLabels(metadata *object.Node) []string {
	label := func(key string) string { return object.Text(metadata, "labels", key) }
	namesHelm := func(key string) bool {
		return strings.EqualFold(label(key), "Helm") || strings.EqualFold(label(key), "Tiller")
	}
	var keys []string
	if namesHelm(managedByLabel) {
		keys = append(keys, managedByLabel)
	}
	if namesHelm("heritage") {
		keys = append(keys, "heritage", "release", "chart")
	}
	if keys == nil && label(chartLabel) == "" {
		return nil
	}
	if label("release") == label(instanceLabel) {
		keys = append(keys, "release")
	}
	if label("chart") == label(chartLabel) {
		keys = append(keys, "chart")
	}
	return append(keys, instanceLabel, versionLabel)
}

// dropInstallerMarks leaves only the marks that are in use, or that a patch sets.
func dropInstallerMarks(set *Set, marks map[mark]bool, used markUses, patches []patch.Patch, report *diag.Report) {
	if len(marks) == 0 {
		return
	}
	dropped := map[string]bool{}
	var first *object.Object
	for _, o := range set.withNamespace() {
		for _, path := range metadataOf(o) {
			ofPod := len(path) > 1 || o.ID().Kind == "Pod"
			keys := dropMarks(object.Get(o.Root, path...), func(m mark) bool {
				inUse := used.anywhere[m] || ofPod && used.onPods[m]
				return marks[m] && !inUse && !isPatchedIn(patches, o, path, m)
			})
			for _, key := range keys {
				dropped[key] = true
			}
			if first == nil && len(keys) > 0 {
				first = o
			}
		}
	}
	if first != nil {
		const message = "the bundles leave out the labels of the release that the manifests were rendered for: %s"
		keys := strings.Join(slices.Sorted(maps.Keys(dropped)), ", ")
		report.Note(DroppedMarks.At(diag.Pos{File: first.Pos.File}, message, keys))
	}
}

// dropMarks removes the chosen labels and annotations, and returns their keys.
func dropMarks(metadata *object.Node, chosen func(mark) bool) []string {
	var all []string
	for _, field := range []string{"labels", "annotations"} {
		var keys []string
		for key, value := range object.Fields(metadata, field) {
			if chosen(mark{key, value.Value}) {
				keys = append(keys, key)
			}
		}
		for _, key := range keys {
			object.Delete(metadata, field, key)
		}
		if len(keys) > 0 && len(object.Get(metadata, field).Content) == 0 {
			object.Delete(metadata, field)
		}
		all = append(all, keys...)
	}
	return all
}
