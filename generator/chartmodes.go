package generator

import (
	"cmp"
	"context"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var modeNotReached = diag.NewNote("chart-mode-not-reached",
	"The config has no values that put the kept chart into one of the service's install modes.",
	"set keptChart.values for cluster scope, and keptChart.namespaceValues for namespace scope")

const addNamespaceValues = "set the values for that mode under keptChart.namespaceValues, " +
	"with `[[ .WatchList ]]` for the watched namespaces"

// chartInMode is a chart that is written by hand, in one of the service's modes.
type chartInMode struct {
	*usedChart
	// rendered is the chart's install, and planned is what the sources give for the same mode.
	rendered, planned *install.Install
}

// inModes renders a chart in the mode that the options or the user's values choose, or else in each that it can have.
func (o RenderOptions) inModes(
	ctx context.Context, c *usedChart, values []config.Values, p *plan.Plan, report *diag.Report,
) []chartInMode {
	c = c.given(values, o.Namespace)
	report.Note(c.Misspelt(c.release.Values)...)
	plain, err := c.install(ctx)
	if err != nil {
		report.Add(err)
		return nil
	}
	asIs := o.asToldBy(plain, p)
	choices := []RenderOptions{o}
	if !o.choosesMode() {
		choices = []RenderOptions{asIs}
		if valuesChoose := len(values) > 0 && asIs.InstallScope == string(offer.NamespaceScope); !valuesChoose {
			choices = o.reachableModes(c, asIs, p, report)
		}
	}

	var all []chartInMode
	for _, choice := range choices {
		planned := choice.render(p, report)
		if planned == nil {
			return nil
		}
		each := chartInMode{usedChart: c, planned: planned}
		needsNoMore := isSameInstall(asIs, planned.Install, p) && (len(values) > 0 || !c.hasNamespaceValues(p))
		switch {
		case needsNoMore || planned.Mode == offer.AllNamespaces:
			each.rendered = plain
		case c.hasNamespaceValues(p):
			more, err := p.Config.NamespaceValues(planned.Install)
			report.Add(err)
			report.Note(c.Misspelt(more)...)
			each.usedChart = c.given(more, "")
			each.release.ValuesHint = "under keptChart.namespaceValues"
		case len(values) > 0: // the user's word is that these do
			each.rendered = plain
		default:
			report.Errorf(diag.Pos{File: c.Path}, "its values do not put the chart into the mode %s; "+
				"pass some that do with --values, or %s", planned.Mode, addNamespaceValues)
		}
		all = append(all, each)
	}
	if report.Failed() {
		return nil
	}
	return renderAll(ctx, all, report)
}

// renderAll reports only the first error, since the other modes mostly have the same.
func renderAll(ctx context.Context, all []chartInMode, report *diag.Report) []chartInMode {
	var indexes []int
	for i := range all {
		indexes = append(indexes, i)
	}
	errs := parallel.Map(indexes, func(i int) (err error) {
		if all[i].rendered == nil {
			all[i].rendered, err = all[i].install(ctx)
		}
		return err
	})
	if err := cmp.Or(errs...); err != nil {
		report.Add(err)
		return nil
	}
	for _, each := range all {
		each.rendered.Install = each.planned.Install
	}
	return all
}

func (u *usedChart) hasNamespaceValues(p *plan.Plan) bool {
	return u.isKept && p.Config.KeptChart.NamespaceValues != nil
}

// asToldBy returns the options for the mode in which a chart's install runs its controller.
func (o RenderOptions) asToldBy(r *install.Install, p *plan.Plan) RenderOptions {
	o.Config = ""
	o.InstallScope = string(p.Offer.DefaultScope())
	o.WatchNamespaces = nil
	if p.Controller != nil {
		controller, _ := r.Counterpart(*p.Controller)
		o.WatchNamespaces = watchListOf(r, controller)
	}
	if len(o.WatchNamespaces) > 0 {
		o.InstallScope = string(offer.NamespaceScope)
	}
	return o
}

// resolveMode checks the options that choose a mode, and no others.
func (o RenderOptions) resolveMode(p *plan.Plan) (offer.Install, error) {
	return p.Offer.Resolve(offer.Request{Scope: o.InstallScope, Namespace: o.Namespace, Watch: o.WatchNamespaces})
}

func isSameInstall(o RenderOptions, in offer.Install, p *plan.Plan) bool {
	asked, err := o.resolveMode(p)
	return err == nil && asked.Mode == in.Mode && slices.Equal(asked.Watch, in.Watch)
}

// reachableModes returns the mode that the chart has as it is, and those that namespaceValues put it into.
func (o RenderOptions) reachableModes(
	c *usedChart, asIs RenderOptions, p *plan.Plan, report *diag.Report,
) []RenderOptions {
	own, err := asIs.resolveMode(p)
	if err != nil {
		report.Errorf(diag.Pos{File: c.Path},
			"with its values, the chart is an install that the service does not offer: %w", err)
		return nil
	}
	var choices []RenderOptions
	var left offer.Offer
	for _, mode := range p.Offer.Modes {
		canBeSet := c.hasNamespaceValues(p) && (mode == offer.OwnNamespace || namesWatched(p.Config))
		switch {
		case mode == own.Mode:
			choices = append(choices, asIs)
		case mode != offer.AllNamespaces && canBeSet:
			choices = append(choices, o.inMode(p.Offer, mode))
		default:
			left.Modes = append(left.Modes, mode)
		}
	}
	if len(left.Modes) > 0 && c.isKept {
		advice := addNamespaceValues
		if left.Has(offer.AllNamespaces) {
			advice = "give the values for cluster scope under keptChart.values"
		}
		report.Note(modeNotReached.At(p.Config.Pos(config.KeptChartKey),
			"the kept chart is not checked in %s, since the config has no values for that mode",
			left.ModeList()).Advise("%s", advice))
	}
	return choices
}

// namesWatched reports whether namespaceValues depend on the watched namespaces.
// If they do not, the chart can watch only its own.
func namesWatched(cfg *config.Config) bool {
	one, err := cfg.NamespaceValues(offer.Install{Namespace: "home", Watch: []string{"one"}})
	if err != nil { // it comes again with the first mode that uses them
		return true
	}
	other, _ := cfg.NamespaceValues(offer.Install{Namespace: "home", Watch: []string{"other"}})
	return !slices.EqualFunc(one, other, func(a, b config.Values) bool { return object.Equal(a.Root, b.Root) })
}
