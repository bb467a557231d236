package plan

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
)

// ReplicasPath is where a workload has the number that an autoscaler writes.
var ReplicasPath = object.Path{"spec", "replicas"}

var (
	podAutoscaler = object.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
	scaledObject  = object.GroupKind{Group: "keda.sh", Kind: "ScaledObject"}
)

// keepOwnFields leaves in every tree only the fields that are ours, as the API
// server stores them. It follows all that changes a tree, so a patch still finds
// the source's empty list to add to, and no format needs to know.
func (p *planner) keepOwnFields() {
	p.findAutoscalers()
	for _, e := range p.Entries {
		p.settleTLSPlaceholder(e)
		before := e.Base.Tree
		e.Base.Tree = p.ownFields(e, before, ClusterWide)
		if e.Base.Tree != before {
			e.Object = &object.Object{Root: e.Base.Tree, Pos: e.Object.Pos, Origins: e.Object.Origins}
		}
		for c, v := range e.Variants {
			if v == nil {
				continue
			}
			tree := e.Base.Tree
			if v.Tree != before || len(e.Autoscalers) > 0 {
				tree = p.ownFields(e, v.Tree, Case(c))
			}
			if tree != v.Tree || e.Base.Tree != before {
				v.Tree, v.Patch = tree, patchBetween(e.Base.Tree, tree, v.Patch)
			}
		}
	}
}

func (p *planner) ownFields(e *Entry, tree *object.Node, in Case) *object.Node {
	filled := p.FilledIn(&object.Object{Root: tree, Pos: e.Object.Pos}, p.report)
	// No autoscaler starts a workload that is set to 0, so that number is ours.
	if e.isScaled(in) && object.As[int](tree, ReplicasPath...) != 0 {
		filled = append(filled, ReplicasPath)
	}
	if len(filled) > 0 {
		tree = object.Copy(tree)
	}
	for _, path := range slices.Backward(filled) {
		object.Delete(tree, path...)
	}
	return stored.Form(tree)
}

// patchBetween keeps the planned patch, which reads better, if it still leads there.
func patchBetween(from, to *object.Node, planned object.Patch) object.Patch {
	if patched, err := planned.Apply(from); err == nil && object.Equal(patched, to) {
		return planned
	}
	return object.Diff(from, to)
}

func (p *planner) findAutoscalers() {
	for _, scaler := range p.OfKind(podAutoscaler, scaledObject) {
		target := object.Get(p.entries[scaler].Object.Root, "spec", "scaleTargetRef")
		kind := cmp.Or(object.Text(target, "kind"), kinds.Deployment.Kind)
		for _, workload := range bundle.Workloads(p.Objects) {
			id := workload.ID()
			if id.Kind == kind && id.Name == object.Text(target, "name") && id.Namespace == scaler.Namespace() {
				e := p.entries[workload]
				e.Autoscalers = append(e.Autoscalers, p.entries[scaler])
			}
		}
	}
}

// isScaled reports whether the default install of a case has an autoscaler for the entry.
func (e *Entry) isScaled(in Case) bool {
	return slices.ContainsFunc(e.Autoscalers, func(scaler *Entry) bool {
		return scaler.Variants[in] != nil && scaler.Option == ""
	})
}

// settleTLSPlaceholder deals with a TLS Secret whose keys are empty. They cannot
// be left out, and a live Secret's type cannot change.
func (p *planner) settleTLSPlaceholder(e *Entry) {
	empty := bundle.RequiredPlaceholders(e.Object.Root)
	setsIt := func(t bundle.Tie) bool { return t.Object == e.Source }
	switch {
	case len(empty) == 0 || slices.ContainsFunc(p.Ties, setsIt):
	case slices.Contains(p.IssuedSecrets(), e.Object.ID()):
		p.report.Notef(e.Object.Pos, "%s is an empty placeholder for what cert-manager creates, so it is left out",
			e.Object.ID())
		e.Variants = [caseCount]*Variant{}
	default:
		p.report.Notef(e.Object.Pos, "%s has an empty %s, which its type requires; helm upgrade keeps what is filled "+
			"in, but kubectl and GitOps tools empty it again; make it an Opaque Secret without data",
			e.Object.ID(), empty[0][1])
	}
}
