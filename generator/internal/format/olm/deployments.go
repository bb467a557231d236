package olm

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

func (w *writer) takeDeployments() {
	w.deployments = w.take(func(it *item) bool { return it.Is(kinds.Deployment) && it.Namespace() == "" })
	// The controller comes first, where a reader of the bundle looks for it.
	i := slices.IndexFunc(w.deployments, func(it *item) bool { return it.entry.Source == w.plan.Controller.Workload })
	w.deployments = slices.Concat(w.deployments[i:i+1], w.deployments[:i], w.deployments[i+1:])
}

// tellDeployments has the pods learn from OLM where they run and what to watch.
func (w *writer) tellDeployments() {
	for _, it := range w.deployments {
		for _, c := range bundle.Containers(it.Object) {
			for _, watcher := range w.plan.Watchers {
				if watcher.Workload == it.entry.Source && watcher.Name() == c.Name() {
					tellTargets(c.Node(), watcher)
				}
			}
			tellNamespace(c.Node())
		}
		annotations := kinds.PodMetadata(kinds.Deployment).At("annotations")
		object.Delete(it.Root, annotations.At(olmrules.TargetNamespaces)...) // OLM sets these two
		object.Delete(it.Root, annotations.At(olmrules.OperatorNamespace)...)
		if key := w.plan.Config.Watch.Annotation; key != "" && key != olmrules.TargetNamespaces && len(w.offer.Modes) > 1 {
			w.report.Errorf(w.plan.Config.Pos("watch.annotation"), "OLM tells pods what to watch in the annotation %s, never in %s; use that one, or watch.env", olmrules.TargetNamespaces, key)
		}
		if object.Get(it.Root, "metadata", "annotations") != nil {
			w.report.Notef(it.Pos, "a CSV has no place for a Deployment's own annotations, so under OLM %s lacks them", it.ID())
		}
	}
}

func downward(name, fieldPath string) *object.Node {
	return object.From(corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: fieldPath}}})
}

// addFirst defines a variable before all that may use it, and returns $(NAME).
func addFirst(container *object.Node, name, fieldPath string) string {
	for object.Named(object.Items(container, "env"), name) >= 0 {
		name = "OLM_" + name
	}
	object.Insert(container, object.Path{"env"}, 0, downward(name, fieldPath))
	return "$(" + name + ")"
}

// tellTargets makes the watch setting read OLM's annotation.
func tellTargets(container *object.Node, watcher bundle.Watcher) {
	targets, env := olmrules.FieldPath(olmrules.TargetNamespaces), object.Items(container, "env")
	switch i := object.Named(env, watcher.Env); {
	case watcher.Env == "":
		for _, use := range bundle.FindFlag(container, watcher.Flag) {
			use.Remove(container)
		}
		list, at := bundle.FlagPlace(container)
		object.Insert(container, object.Path{list}, at, object.String(watcher.Flag+"="+addFirst(container, "WATCH_NAMESPACE", targets)))
	case i >= 0:
		env[i] = downward(watcher.Env, targets)
	default:
		object.Append(container, object.Path{"env"}, downward(watcher.Env, targets))
	}
}

// tellNamespace has the downward API give the install namespace to the variables
// and arguments that name it.
func tellNamespace(container *object.Node) {
	const own = "metadata.namespace"
	env := object.Items(container, "env")
	for i, variable := range env {
		if object.Text(variable, "value") == namespaceMark {
			env[i] = downward(object.Text(variable, "name"), own)
		}
	}
	settings := object.List(slices.Concat(env, object.Items(container, "command"), object.Items(container, "args"))...)
	if len(fillNamespace(object.Copy(settings), "")) > 0 {
		fillNamespace(settings, addFirst(container, "INSTALL_NAMESPACE", own))
	}
}

// installDeployments puts the Deployments and their images into the CSV.
func (w *writer) installDeployments() {
	related := object.Path{"spec", "relatedImages"}
	relate := func(stem, ref string) {
		images := object.Items(w.csv, related...)
		if slices.ContainsFunc(images, func(n *object.Node) bool { return object.Text(n, "image") == ref }) {
			return
		}
		name := kinds.Free(stem, func(name string) bool { return object.Named(images, name) >= 0 })
		object.Append(w.csv, related, object.From(map[string]string{"name": name, "image": ref}))
	}
	for _, it := range w.deployments {
		w.warnOfNamespace(it)
		entry := object.Map()
		object.Set(entry, object.String(it.Name()), "name")
		object.Set(entry, object.Get(it.Root, "spec"), "spec")
		if labels := object.Get(it.Root, "metadata", "labels"); labels != nil {
			object.Set(entry, labels, "label")
		}
		object.Append(w.csv, olmrules.Strategy.At("deployments"), entry)
		for _, related := range bundle.Images(it.Object) {
			relate(related.Name, related.Image)
		}
	}
}
