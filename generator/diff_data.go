package generator

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/rendered"
	"github.com/bundle-gen/bundle-gen/generator/internal/upgrade"
)

// sideInstall is the install of one side that is being compared.
type sideInstall struct {
	side
	install *rendered.Install
}

func (s side) hasChart() bool { return s.file == nil && s.whole.Config.Output.Helm != "" }

func (s side) hasKustomize() bool { return s.file == nil && s.whole.Config.Output.Kustomize != "" }

func (s side) suitsHelm() bool { return s.hasChart() || s.origin.Helm }

func renderAs(p *plan.Plan, in install.Install, report *diag.Report) *rendered.Install {
	r, err := rendered.FromPlan(p, in, func(tree *object.Node) *object.Node { return tree })
	report.Add(err)
	return r
}

// shipments returns the install for Helm or for the other tools: at its defaults,
// and with all that values can switch on.
func (s sideInstall) shipments(forHelm bool, report *diag.Report) [2]upgrade.Shipment {
	switch {
	case s.file != nil:
		shipment := upgrade.AsFile(s.file, s.origin)
		return [2]upgrade.Shipment{shipment, shipment}
	case forHelm:
		in := s.install.Install
		in.CreateNamespace = false // no chart of ours holds its install namespace
		r := renderAs(s.chart, in, report)
		return [2]upgrade.Shipment{upgrade.AsChart(s.chart, r), upgrade.AsChart(s.chart, r.AtWidest())}
	default:
		shipment := upgrade.AsManifests(s.install)
		return [2]upgrade.Shipment{shipment, shipment} // only a chart has values
	}
}

// compareData compares two installs for each tool that can go from one to the other.
func compareData(changes *upgrade.Report, before, after sideInstall, report *diag.Report) {
	compare := func(forHelm bool) {
		old, next := before.shipments(forHelm, report), after.shipments(forHelm, report)
		for i := range old {
			changes.CompareData(old[i], next[i])
		}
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
	compare(false)
}

// shipsNamespaceOf reports whether the service still ships a file's install namespace,
// though `render` leaves it out: the file is one of ours, or the sources hold it too.
func shipsNamespaceOf(s side, file upgrade.Origin) bool {
	if s.file != nil || file.Helm {
		return false
	}
	inSources := s.whole.Namespace.Pos != s.whole.Config.Pos("")
	return file.Ours || inSources
}

// compareKustomizations compares the default kustomization, and the named overlays
// of both services. Unlike the installs that flags choose, they may hold a Namespace.
func compareKustomizations(changes *upgrade.Report, before, after side, report *diag.Report) {
	if !before.hasKustomize() || !after.hasKustomize() {
		return
	}
	compare := func(name string, old, next install.Request) {
		from, oldErr := before.whole.Offer.Resolve(old)
		to, nextErr := after.whole.Offer.Resolve(next)
		if oldErr != nil || nextErr != nil {
			return // there is no such kustomization, and generate says why
		}
		changes.CompareKustomization(name,
			upgrade.AsManifests(renderAs(before.whole, from, report)),
			upgrade.AsManifests(renderAs(after.whole, to, report)))
	}

	whole := install.Request{CreateNamespace: true}
	compare("default", whole, whole)
	overlays := before.whole.Config.Overlays
	for _, name := range slices.Sorted(maps.Keys(overlays)) {
		if next, ok := after.whole.Config.Overlays[name]; ok {
			compare("overlays/"+name, overlays[name].Request(), next.Request())
		}
	}
}
