package diff

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// tool is what upgrades an install, and so what may delete from it.
type tool string

const (
	byHelm    tool = "`helm upgrade`"
	byPruning tool = "a sync that prunes"
	byEither  tool = "`helm upgrade` or a sync that prunes"
)

// Shipment is an install as one tool gets it.
type Shipment struct {
	tool    tool
	install *install.Install
	objects []*shipped
	byID    map[object.ID]*shipped
}

// shipped is one object of a shipment.
type shipped struct {
	*object.Object
	// contents names the users' data that its deletion deletes, if there is any.
	contents string
	// inOurChart is set if a service's config says how it is shipped.
	inOurChart bool
	// byHand is set if it was rendered from a chart here, so that Helm's own rules hold for it.
	byHand bool
	// kept is set if Helm never deletes it from a release.
	kept bool
	// hook is set if it is a Helm hook, and so in no release.
	hook bool
	// protected is set if our chart sees to it that no upgrade to it harms the object.
	protected bool
	// placement says where a chart has a CRD. All else is in the templates.
	placement config.Placement
	// naming is the chart's name, if the object's name is made from it and the release's.
	naming string
}

// plumbing are the kinds beyond Kubernetes that only wire a controller up.
var plumbing = []object.GroupKind{
	kinds.Certificate,
	kinds.Issuer,
	kinds.ServiceMonitor,
	{Group: kinds.CertManagerGroup, Kind: "ClusterIssuer"},
	{Group: kinds.ServiceMonitor.Group, Kind: "PodMonitor"},
	{Group: kinds.ServiceMonitor.Group, Kind: "PrometheusRule"},
}

// contentsOf names the users' data that goes with an object. It is empty if there is none.
func contentsOf(o *object.Object, catalog *kinds.Catalog) string {
	kind := o.ID().GroupKind
	claims := object.Items(o.Root, "spec", "volumeClaimTemplates")
	switch {
	case kind == kinds.Namespace && !kinds.IsSystemNamespace(o.Name()):
		return "everything in it"
	case kind == kinds.CRD:
		return "every resource of its kind"
	case kind == object.GroupKind{Kind: claimKind}:
		return "its volume"
	case kind == object.GroupKind{Kind: "PersistentVolume"}:
		if object.Text(o.Root, "spec", "persistentVolumeReclaimPolicy") == "Delete" {
			return "its storage"
		}
	case kind == kinds.StatefulSet && len(claims) > 0:
		if object.Text(o.Root, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete" {
			return "its volumes"
		}
	case catalog.Defines(kind), !kinds.IsBuiltin(kind) && !slices.Contains(plumbing, kind):
		return "its edits and its status"
	}
	return ""
}

func newShipment(in *install.Install, by tool) Shipment {
	s := Shipment{tool: by, install: in, byID: map[object.ID]*shipped{}}
	for _, o := range in.Objects {
		if !in.Asked(o) {
			continue
		}
		h := &shipped{
			Object:    o.Object,
			contents:  contentsOf(o.Object, in.Catalog),
			kept:      hasEntry(o.Object, keepMark.key, keepMark.entry),
			hook:      len(entries(o.Object, helmHook)) > 0,
			placement: config.InTemplates,
		}
		s.objects = append(s.objects, h)
		s.byID[o.ID()] = h
	}
	return s
}

// AsManifests is a service's install as kustomize and `render` give it.
func AsManifests(in *install.Install) Shipment { return newShipment(in, byPruning) }

// AsChart is an install of the plan as its chart gives it.
func AsChart(p *plan.Plan, in *install.Install) Shipment {
	entryOf := map[*object.Object]*plan.Entry{}
	for _, e := range p.Entries {
		entryOf[e.Object] = e
	}

	s := newShipment(in, byHelm)
	for _, o := range in.Objects {
		h := s.byID[o.ID()]
		e := entryOf[o.Source]
		if h == nil || e == nil {
			continue
		}
		h.inOurChart = true
		// A cluster may hold the chart of an earlier bundle-gen, which marked less.
		// So kept and hook say only what holds for that chart too.
		switch crds := p.Config.CRDs; {
		case o.Is(kinds.CRD):
			h.placement = crds.Placement
			h.kept = crds.Keep || crds.Placement == config.InFolder
			h.protected = crds.Keep && crds.Placement == config.InTemplates
		case o.Is(kinds.Namespace):
			h.protected = true
		case p.Catalog.Defines(o.ID().GroupKind):
			h.hook = crds.Placement == config.InTemplates || e.Source == p.DefaultConfig
			h.protected = true
		}
		if p.Config.Chart.Names == config.ReleaseNames && !e.Fixed {
			h.naming = p.Config.ChartName()
		}
	}
	return s
}

// AsFile is the install in YAML files.
func AsFile(in *install.Install, origin Origin) Shipment {
	if !origin.Helm {
		return newShipment(in, byEither)
	}
	s := newShipment(in, byHelm)
	for _, h := range s.objects {
		h.byHand = origin.isInFolder != nil
		if origin.hasInFolder(h.Object) {
			h.placement = config.InFolder
			h.kept = true
		}
	}
	return s
}
