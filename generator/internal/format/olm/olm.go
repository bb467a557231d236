// Package olm is the OLM format. It takes a plan and gives a registry+v1
// bundle, with a catalog entry and examples beside it. One bundle serves every
// mode, so it reports what it cannot carry over from the plan.
package olm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

type writer struct {
	format.Output
	plan     *plan.Plan
	settings *config.OLM
	report   *diag.Report
	offer    offer.Offer
	// base is the case whose objects the bundle holds.
	base plan.Case
	// items are the objects that are not placed yet. Each step takes its own.
	items []*item

	csv *object.Node
	// deployments are those that the CSV installs, and examples those of alm-examples.
	deployments []*item
	examples    []*object.Node
	// routes lead from the Services that webhooks call to the Deployments that answer.
	routes []route
	// renamed has the names that Deployments take to suit OLM.
	renamed map[*plan.Entry]string
}

// Format returns the files of the bundle.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	return newWriter(p, p.Config.OLM, report).write()
}

func newWriter(p *plan.Plan, settings *config.OLM, report *diag.Report) *writer {
	w := &writer{plan: p, settings: settings, report: report, offer: offerOf(p, settings.InstallModes, report), base: plan.WatchingOthers}
	if w.offer.Has(offer.AllNamespaces) {
		w.base = plan.ClusterWide
	}
	return w
}

func (w *writer) write() format.Files {
	for _, step := range []func(){
		w.gather,
		w.warnOfScopes,
		w.startCSV,
		w.takeDeployments,
		w.takeWebhooks,
		w.fitServers,
		w.pointConversions,
		w.takeCertificates,
		w.yieldToCertificates,
		w.tellDeployments,
		w.takePermissions,
		w.ownCRDs,
		w.addExamples,
		w.writeManifests,
		w.writeCSV,
		w.writeMetadata,
		w.writeCatalog,
		w.writeExtensions,
		w.validate,
	} {
		if w.report.Failed() {
			return nil
		}
		step()
	}
	w.report.Add(w.Err)
	return w.Files
}

// Offer returns the service's modes that its bundle can claim.
func Offer(p *plan.Plan) offer.Offer {
	if p.Config.OLM == nil {
		return p.Offer
	}
	return offerOf(p, p.Config.OLM.InstallModes, new(diag.Report))
}

func offerOf(p *plan.Plan, asked []offer.Mode, report *diag.Report) offer.Offer {
	offered := p.Offer
	for _, mode := range asked {
		if !offered.Has(mode) {
			report.Errorf(p.Config.Pos("olm.installModes"), "olm.installModes lists %s, but the service offers only %s", mode, offered.ModeList())
		}
	}
	if len(asked) > 0 {
		offered.Modes = slices.DeleteFunc(slices.Clone(offered.Modes), func(m offer.Mode) bool { return !slices.Contains(asked, m) })
	}
	i := slices.IndexFunc(p.Objects, plan.Converts)
	switch {
	case i < 0 || slices.Equal(offered.Modes, []offer.Mode{offer.AllNamespaces}):
	case len(asked) > 0 || !offered.Has(offer.AllNamespaces):
		report.Errorf(p.Config.Pos("olm.installModes"), "%s has a conversion webhook, which OLM allows only in a bundle for AllNamespaces alone; offered just that mode", p.Objects[i].ID())
	default:
		report.Notef(p.Config.Pos("olm"), "%s has a conversion webhook, so the OLM bundle offers AllNamespaces alone, as OLM demands; `olm: {installModes: [AllNamespaces]}` confirms that", p.Objects[i].ID())
		offered.Modes = []offer.Mode{offer.AllNamespaces}
	}
	return offered
}

// bothScopes reports whether the one bundle must serve cluster and namespace scope.
func (w *writer) bothScopes() bool { return w.base == plan.ClusterWide && len(w.offer.Modes) > 1 }

func (w *writer) warnOfScopes() {
	scope := w.plan.Config.NamespaceScope
	if !w.bothScopes() || len(scope.Args)+len(scope.Env)+len(w.plan.ScopedPatches) == 0 {
		return
	}
	settings := slices.Concat(scope.Args, slices.Sorted(maps.Keys(scope.Env)))
	if len(w.plan.ScopedPatches) > 0 {
		settings = append(settings, "the patches for one scope")
	}
	w.notef("an OLM bundle has the same settings in every mode, so the controller runs as in cluster scope, whatever is set for namespace scope (%s); %s", strings.Join(settings, ", "), namespaceOnlyAdvice)
}

const namespaceOnlyAdvice = "a bundle whose olm.installModes lacks AllNamespaces has namespace scope's"

func (w *writer) notef(format string, args ...any) {
	w.report.Notef(w.plan.Config.Pos("olm"), format, args...)
}

// cannot reports an object without which the operator would not work.
func (w *writer) cannot(it *item, format string, args ...any) {
	w.report.Errorf(it.Pos, "the OLM bundle cannot hold %s: %s; if the operator can do without it, list %s/%s under olm.omit", it.ID(), fmt.Sprintf(format, args...), it.ID().Kind, it.Name())
}

func (w *writer) packageName() string { return cmp.Or(w.settings.Package, w.plan.Config.Name) }

func (w *writer) version() string { return strings.TrimPrefix(w.plan.Config.Version, "v") }

// writeManifests writes what no step took, one object a file.
func (w *writer) writeManifests() {
	for _, it := range w.items {
		switch kind := it.ID().GroupKind; {
		case it.Namespace() != "":
			w.cannot(it, "OLM puts every object into the install namespace")
		case kinds.PodSpec(kind) != nil:
			w.cannot(it, "OLM runs only Deployments")
		case kind == kinds.APIService:
			w.cannot(it, "OLM v1 refuses a bundle with an APIService")
		case !olmrules.Installs(kind):
			w.report.Notef(it.Pos, "the OLM bundle leaves out %s, since OLM v0 installs no such kind; an install lacks it until its user applies it. Listing it under olm.omit confirms that", it.ID())
		default:
			w.warnOfNamespace(it)
			stem := kinds.Free("manifests/"+strings.ReplaceAll(it.entry.File, "/", "-"), func(stem string) bool { return w.Files[stem+".yaml"] != nil })
			w.AddDocument(stem+".yaml", "", it.Root)
		}
	}
}
