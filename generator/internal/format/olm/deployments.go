package olm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// installer is how OLM tells a pod what to watch.
var installer = plan.Installer{WatchAnnotation: olmrules.TargetNamespaces, Prefix: "OLM_"}

func podsOf(deployment *plan.Member) workload.Workload {
	return workload.Workload{Object: deployment.Object}
}

func (w *writer) takeDeployments() {
	isDeployment := func(m *plan.Member) bool { return m.Is(kinds.Deployment) && m.Namespace() == "" }
	// The controller comes first, where a reader of the bundle looks for it.
	w.deployments = w.union.Take(func(m *plan.Member) bool {
		return isDeployment(m) && m.Entry == w.union.ControllerEntry()
	})
	w.deployments = append(w.deployments, w.union.Take(isDeployment)...)
}

// tellDeployments has the pods learn from OLM where they run and what to watch.
func (w *writer) tellDeployments() {
	w.checkWatchAnnotation()
	for _, d := range w.deployments {
		w.union.Tell(d, installer, w.report)
		// OLM sets these two.
		onPods := podsOf(d).PodMetadataPath().At("annotations")
		object.Delete(d.Root, onPods.At(olmrules.TargetNamespaces)...)
		object.Delete(d.Root, onPods.At(olmrules.OperatorNamespace)...)
		if object.Get(d.Root, annotationsPath...) != nil {
			w.report.Note(noteOn(lostField, d,
				"a CSV has no place for a Deployment's own annotations, so under OLM %s lacks them", d.ID()))
		}
	}
}

// checkWatchAnnotation refuses one that would be empty, or wrong in some mode.
func (w *writer) checkWatchAnnotation() {
	watch := w.plan.Config.Watch
	if watch.Annotation == "" || watch.Annotation == olmrules.TargetNamespaces {
		return
	}
	isOnlyWay := watch.Env == "" && watch.Flag == ""
	if len(w.union.Offer.Modes) > 1 || isOnlyWay && w.union.HasNamespaceScope() {
		w.report.Errorf(w.pos("watch.annotation"), "OLM tells pods what to watch in the annotation %s, never in %s; "+
			"use that one, or watch.env", olmrules.TargetNamespaces, watch.Annotation)
	}
}

// installDeployments puts the Deployments and their images into the CSV.
func (w *writer) installDeployments() {
	for _, d := range w.deployments {
		w.settleNamespace(d.Object)
		entry := object.Map()
		object.Set(entry, object.String(d.Name()), "name")
		object.Set(entry, object.Get(d.Root, "spec"), "spec")
		if labels := object.Get(d.Root, "metadata", "labels"); labels != nil {
			object.Set(entry, labels, "label")
		}
		object.Append(w.csv, olmrules.Strategy.At("deployments"), entry)
		for _, named := range podsOf(d).Images() {
			w.relate(named)
		}
	}
}

var relatedImages = object.Path{"spec", "relatedImages"}

type relatedImage struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

// relate lists an image once, under a name of its own.
func (w *writer) relate(named workload.NamedImage) {
	listed := object.Items(w.csv, relatedImages...)
	if slices.ContainsFunc(listed, func(n *object.Node) bool { return object.Text(n, "image") == named.Image }) {
		return
	}
	name := kinds.Free(named.Name, func(name string) bool { return object.NamedItem(listed, name) != nil })
	object.Append(w.csv, relatedImages, object.From(relatedImage{Name: name, Image: named.Image}))
}
