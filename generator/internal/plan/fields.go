package plan

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
)

var tlsPlaceholder = diag.NewNote("tls-placeholder",
	"A TLS Secret has empty keys, which cert-manager or the controller fills in.", "remove the Secret from the sources")

// ReplicasPath is where a workload has the number that an autoscaler writes.
var ReplicasPath = object.Path{"spec", "replicas"}

var (
	podAutoscaler = object.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
	scaledObject  = object.GroupKind{Group: "keda.sh", Kind: "ScaledObject"}
)

// keepOwnFields leaves in every tree only the fields that are ours, as the API
// server stores them. It follows all that changes a tree, so a patch still finds
// the source's empty list to add to, and no format needs to know.
func keepOwnFields(b *bundle.Bundle, entries *table, report *diag.Report) {
	findAutoscalers(b, entries)
	for _, e := range entries.all {
		settleTLSPlaceholder(b, e, report)
		before := e.Base.Tree
		e.Base.Tree = ownFields(b, e, before, ClusterWide, report)
		baseChanged := e.Base.Tree != before
		if baseChanged {
			e.Object = &object.Object{Root: e.Base.Tree, Pos: e.Object.Pos, Origins: e.Object.Origins}
		}
		for c, v := range e.Variants {
			if v == nil {
				continue
			}
			tree := e.Base.Tree
			if v.Tree != before || len(e.Autoscalers) > 0 {
				tree = ownFields(b, e, v.Tree, Case(c), report)
			}
			if tree != v.Tree || baseChanged {
				v.rebase(e.Base.Tree, tree)
			}
		}
	}
}

func ownFields(b *bundle.Bundle, e *Entry, tree *object.Node, in Case, report *diag.Report) *object.Node {
	filled := b.FilledIn(&object.Object{Root: tree, Pos: e.Object.Pos}, report)
	// No autoscaler starts a workload that is set to 0, so that number is ours.
	if replicas, _ := object.Int(tree, ReplicasPath...); replicas != 0 && e.isScaled(in, b.Config.DefaultAt) {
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

// rebase gives the variant another tree. It keeps the planned changes, which read better, if they still lead there.
func (v *Variant) rebase(base, tree *object.Node) {
	v.Tree = tree
	if patched, err := v.patch(Text.standIn).Apply(base); err != nil || !object.Equal(patched, tree) {
		v.changes = v.changesFrom(base)
	}
}

func findAutoscalers(b *bundle.Bundle, entries *table) {
	for _, scaler := range b.OfKind(podAutoscaler, scaledObject) {
		target := object.Get(entries.of(scaler).Object.Root, "spec", "scaleTargetRef")
		kind := cmp.Or(object.Text(target, "kind"), kinds.Deployment.Kind)
		for _, w := range b.Workloads() {
			if id := w.ID(); id.Kind == kind && id.Name == object.Text(target, "name") && id.Namespace == scaler.Namespace() {
				e := entries.of(w.Object)
				e.Autoscalers = append(e.Autoscalers, entries.of(scaler))
			}
		}
	}
}

// isScaled reports whether the default install of a case has an autoscaler for the entry.
func (e *Entry) isScaled(in Case, defaults condition.Values) bool {
	return slices.ContainsFunc(e.Autoscalers, func(scaler *Entry) bool {
		return scaler.Variants[in] != nil && scaler.IsOnByDefault(defaults)
	})
}

// settleTLSPlaceholder deals with a TLS Secret whose keys are empty. They cannot
// be left out, and a live Secret's type cannot change.
func settleTLSPlaceholder(b *bundle.Bundle, e *Entry, report *diag.Report) {
	o := e.Object
	empty := bundle.RequiredPlaceholders(o.Root)
	setsIt := func(field bundle.ValueField) bool { return field.Object == e.Source }
	switch {
	case len(empty) == 0 || slices.ContainsFunc(b.Values.Fields, setsIt):
	case slices.Contains(b.IssuedSecrets(), o.ID()):
		const message = "%s is an empty placeholder for what cert-manager creates, so it is left out"
		report.Note(tlsPlaceholder.At(o.Pos, message, o.ID()).On(o.ID().Label()))
		e.Variants = [caseCount]*Variant{}
	default:
		const message = "%s has an empty %s, which its type requires; " +
			"helm upgrade keeps what is filled in, but kubectl and GitOps tools empty it again"
		report.Note(tlsPlaceholder.At(o.Pos, message, o.ID(), empty[0].Last()).
			On(o.ID().Label()).
			Advise("make it an Opaque Secret without data"))
	}
}
