package generator

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/diff"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// sideInstall is the install of one side that is being compared.
type sideInstall struct {
	side
	install *install.Install
}

func (s side) hasChart() bool {
	return s.isService() && s.whole.Config.FolderOf(config.HelmOutput) != ""
}

func (s side) hasKustomize() bool {
	return s.isService() && s.whole.Config.FolderOf(config.KustomizeOutput) != ""
}

func (s side) suitsHelm() bool { return s.hasChart() || s.origin.Helm }

// renderAs returns nil if it reported an error.
func renderAs(p *plan.Plan, in offer.Install, report *diag.Report) *install.Install {
	r, err := install.FromPlan(p, in, nil)
	report.Add(err)
	return r
}

// shipments are an install at its defaults, and with all that values can switch on.
type shipments struct{ usual, widest diff.Shipment }

// shipments returns the install for Helm or for the other tools.
func (s sideInstall) shipments(forHelm bool, report *diag.Report) shipments {
	switch {
	case !s.isService():
		shipment := diff.AsFile(s.file, s.origin)
		return shipments{usual: shipment, widest: shipment}
	case forHelm:
		in := s.install.Install
		in.CreateNamespace = false // no chart of ours holds its install namespace
		r := renderAs(s.chart, in, report)
		if r == nil {
			return shipments{}
		}
		return shipments{usual: diff.AsChart(s.chart, r), widest: diff.AsChart(s.chart, r.AtWidest())}
	default:
		shipment := diff.AsManifests(s.install)
		return shipments{usual: shipment, widest: shipment} // only a chart has values
	}
}

// compareData compares two installs for each tool that can go from one to the other.
func compareData(changes *diff.Report, before, after sideInstall, report *diag.Report) {
	compare := func(forHelm bool) {
		old, next := before.shipments(forHelm, report), after.shipments(forHelm, report)
		if report.Failed() {
			return
		}
		changes.CompareData(old.usual, next.usual)
		changes.CompareData(old.widest, next.widest)
	}

	withHelm := before.suitsHelm() && after.suitsHelm()
	if withHelm {
		compare(true)
	}
	if withHelm && (!before.hasKustomize() || !after.hasKustomize()) {
		return
	}
	if before.file != nil && shipsNamespaceOf(after.side, before.origin) {
		in := after.install.Install
		in.CreateNamespace = true
		after.install = renderAs(after.whole, in, report)
	}
	if report.Failed() {
		return
	}
	compare(false)
}

// shipsNamespaceOf reports whether the service still ships a file's install namespace,
// though `render` leaves it out: the file is one of ours, or the sources hold it too.
func shipsNamespaceOf(s side, file diff.Origin) bool {
	if s.file != nil || file.Helm {
		return false
	}
	inSources := s.whole.Namespace.Pos != s.whole.Config.Pos("")
	return file.Ours || inSources
}

// compareKustomizations compares the default kustomization, and the named overlays
// of both services. Unlike the installs that flags choose, they may hold a Namespace.
func compareKustomizations(changes *diff.Report, before, after side, report *diag.Report) {
	if !before.hasKustomize() || !after.hasKustomize() {
		return
	}
	compare := func(name string, old, next offer.Request) {
		from, oldErr := before.whole.Offer.Resolve(old)
		to, nextErr := after.whole.Offer.Resolve(next)
		if oldErr != nil || nextErr != nil {
			return // there is no such kustomization, and generate says why
		}
		earlier, later := renderAs(before.whole, from, report), renderAs(after.whole, to, report)
		if !report.Failed() {
			changes.CompareKustomization(name, diff.AsManifests(earlier), diff.AsManifests(later))
		}
	}

	whole := offer.Request{CreateNamespace: true}
	compare("default", whole, whole)
	overlays := before.whole.Config.Overlays
	for _, name := range slices.Sorted(maps.Keys(overlays)) {
		if next, ok := after.whole.Config.Overlays[name]; ok {
			compare("overlays/"+name, overlays[name].Request(), next.Request())
		}
	}
}
