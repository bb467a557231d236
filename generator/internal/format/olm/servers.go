package olm

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// served returns the CSV's entries that a Deployment serves: the base's APIServices,
// then webhooks.
func (w *writer) served(d *item) []*object.Node {
	all := slices.Concat(object.Items(w.csv, olmrules.OwnedAPIServices...), object.Items(w.csv, olmrules.Definitions...))
	return slices.DeleteFunc(all, func(n *object.Node) bool { return object.Text(n, "deploymentName") != d.Name() })
}

// fitServers sees to it that the one Service which OLM derives from a Deployment
// is valid, and leads where the service's own did.
func (w *writer) fitServers() {
	w.renamed = map[*plan.Entry]string{}
	for _, d := range w.deployments {
		if len(w.served(d)) > 0 {
			w.fitPorts(d)
			w.fitSelector(d)
			w.fitName(d)
		}
	}
	w.followRenames(slices.Concat(w.items, w.deployments), w.base)
}

// fitPorts gives each port of the Deployment a number of its own in OLM's Service.
// Two Services of the sources may both have used 443.
func (w *writer) fitPorts(d *item) {
	targets := map[int32]intstr.IntOrString{}
	for _, entry := range w.served(d) {
		asked := cmp.Or(object.As[int32](entry, "containerPort"), 443)
		target := cmp.Or(object.As[intstr.IntOrString](entry, "targetPort"), intstr.FromInt32(asked))
		port := asked
		for cmp.Or(targets[port], target) != target {
			port = port%65535 + 1
		}
		targets[port] = target
		if port != asked {
			object.Set(entry, object.From(port), "containerPort")
		}
	}
}

// fitSelector narrows a Deployment's matchLabels, which are all that OLM's Service
// selects by, if they would select no pods or those of another Deployment.
func (w *writer) fitSelector(d *item) {
	matchLabels := object.Path{"spec", "selector", "matchLabels"}
	for _, r := range w.routes {
		if r.server != d {
			continue
		}
		own := object.As[labels.Set](d.Root, matchLabels...)
		wanted := object.As[labels.Set](r.service.Root, "spec", "selector")
		strays := slices.ContainsFunc(w.deployments, func(other *item) bool {
			pods := labels.Set(bundle.PodLabels(other.Object))
			return own.AsSelector().Matches(pods) && !wanted.AsSelector().Matches(pods)
		})
		if len(own) > 0 && !strays {
			continue
		}
		object.Set(d.Root, object.From(labels.Merge(own, wanted)), matchLabels...)
		w.report.Notef(d.Pos, "OLM finds a webhook's pods by matchLabels alone, so under OLM %s also selects by %s, "+
			"as %s does; an install that has another selector must delete the Deployment to upgrade",
			d.ID(), wanted, r.service.ID())
	}
}

// fitName renames a Deployment if what OLM names after it would be invalid, or
// would overwrite one of the bundle's objects.
func (w *writer) fitName(d *item) {
	name := olmrules.ServerName(d.Name(), func(name string) bool {
		other := findIn(w.deployments, kinds.Deployment, name)
		return other != nil && other != d || w.clash(name) != nil
	})
	if name == d.Name() {
		return
	}
	reason := fmt.Sprintf("OLM v0 names a Service after it, which takes a name of at most %d characters "+
		"that starts with a letter and has no dots", olmrules.ServerNameLimit)
	if clash := w.clash(d.Name()); clash != nil {
		reason = fmt.Sprintf("OLM names objects after it, and would overwrite %s", clash.ID())
	}
	if d.entry.Fixed {
		w.report.Errorf(d.Pos, "the OLM bundle cannot hold %s: %s; rename it, or take it out of keepNames", d.ID(), reason)
		return
	}
	w.report.Notef(d.Pos, "in the OLM bundle %s is named %s, since %s", d.ID(), name, reason)
	for _, entry := range w.served(d) {
		object.Set(entry, object.String(name), "deploymentName")
	}
	object.Set(d.Root, object.String(name), "metadata", "name")
	w.renamed[d.entry] = name
}

// clash returns an item that OLM would overwrite for a server of that name, or nil.
func (w *writer) clash(deployment string) *item {
	for _, id := range olmrules.Derived(deployment) {
		if it := w.find(id.GroupKind, id.Name); it != nil {
			return it
		}
	}
	return nil
}

// followRenames updates the fields that name a renamed Deployment, unless
// olm.patches changed them.
func (w *writer) followRenames(items []*item, in plan.Case) {
	if len(w.renamed) == 0 {
		return
	}
	for _, it := range items {
		for _, link := range it.entry.Variants[in].Links {
			text := slices.Clone(link.Text)
			for i, piece := range text {
				text[i].Value = cmp.Or(w.renamed[piece.Of], piece.Value)
			}
			if object.Equal(object.Get(it.Root, link.Path...), link.Text.Fill(anyInstall, namespaceMark)) {
				object.Set(it.Root, text.Fill(anyInstall, namespaceMark), link.Path...)
			}
		}
	}
}
