package olm

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	widerSelector = diag.NewNote("olm-selector", "Under OLM, a Deployment's selector has more labels.",
		"if an earlier release has another selector, tell its users to delete the Deployment before they upgrade")
	renamedServer = diag.NewNote("olm-renamed", "A Deployment has another name in the OLM bundle.",
		"give it a name that OLM can use")
)

// served returns the CSV's entries that a Deployment serves: the base's APIServices,
// then webhooks.
func (w *writer) served(d *plan.Member) []*object.Node {
	all := slices.Concat(object.Items(w.csv, olmrules.OwnedAPIServices...), object.Items(w.csv, olmrules.Definitions...))
	return slices.DeleteFunc(all, func(n *object.Node) bool { return object.Text(n, "deploymentName") != d.Name() })
}

// fitServers sees to it that the one Service which OLM derives from a Deployment
// is valid, and leads where the service's own did.
func (w *writer) fitServers() {
	renamed := map[*plan.Entry]string{}
	for _, d := range w.deployments {
		if len(w.served(d)) == 0 {
			continue
		}
		w.fitPorts(d)
		w.fitSelector(d)
		before := d.Name()
		w.fitName(d)
		if d.Name() != before {
			renamed[d.Entry] = d.Name()
		}
	}
	w.union.FollowRenames(renamed)
}

const highestPort = 65535

// fitPorts gives each port of the Deployment a number of its own in OLM's Service.
// Two Services of the sources may both have used 443.
func (w *writer) fitPorts(d *plan.Member) {
	targets := map[int]intstr.IntOrString{}
	for _, entry := range w.served(d) {
		asked := portAt(entry, "containerPort")
		target := targetPort(entry, asked)
		leadsElsewhere := func(port int) bool {
			other, isUsed := targets[port]
			return isUsed && other != target
		}
		port := asked
		for leadsElsewhere(port) {
			port = port%highestPort + 1
		}
		targets[port] = target
		if port != asked {
			object.Set(entry, object.From(port), "containerPort")
		}
	}
}

// fitSelector narrows a Deployment's matchLabels, which are all that OLM's Service
// selects by, if they would select no pods or those of another Deployment.
func (w *writer) fitSelector(d *plan.Member) {
	matchLabels := object.Path{"spec", "selector", "matchLabels"}
	for _, r := range w.routes {
		if r.server != d {
			continue
		}
		own := object.TextMap(d.Root, matchLabels...)
		wanted := labels.Set(object.TextMap(r.service.Root, "spec", "selector"))
		strays := slices.ContainsFunc(w.deployments, func(other *plan.Member) bool {
			pods := podsOf(other).PodLabels()
			return object.Selects(own, pods) && !object.Selects(wanted, pods)
		})
		if len(own) > 0 && !strays {
			continue
		}
		object.Set(d.Root, object.From(labels.Merge(own, wanted)), matchLabels...)
		note := noteOn(widerSelector, d, "OLM finds a webhook's pods by matchLabels alone, "+
			"so under OLM %s also selects by %s, as %s does", d.ID(), wanted, r.service.ID())
		w.report.Note(note.Advise("an install that has another selector must delete the Deployment to upgrade"))
	}
}

// fitName renames a Deployment if what OLM names after it would be invalid, or
// would overwrite one of the bundle's objects.
func (w *writer) fitName(d *plan.Member) {
	name := olmrules.ServerName(d.Name(), func(name string) bool {
		other := plan.FindMember(w.deployments, kinds.Deployment, name)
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
	if d.Entry.Fixed {
		w.report.Errorf(d.Pos,
			"the OLM bundle cannot include %s: %s; rename it, or take it out of keepNames", d.ID(), reason)
		return
	}
	w.report.Note(noteOn(renamedServer, d, "in the OLM bundle %s is named %s, since %s", d.ID(), name, reason))
	for _, entry := range w.served(d) {
		object.Set(entry, object.String(name), "deploymentName")
	}
	object.Set(d.Root, object.String(name), "metadata", "name")
}

// clash returns a member that OLM would overwrite for a server of that name, or nil.
func (w *writer) clash(deployment string) *plan.Member {
	for _, id := range olmrules.Derived(deployment) {
		if m := w.union.Find(id.GroupKind, id.Name); m != nil {
			return m
		}
	}
	return nil
}
