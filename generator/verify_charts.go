package generator

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/command/verify"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

var (
	chartNotTried = diag.NewNote("chart-not-tried", "`verify` installed another format than the kept chart.",
		"pass `--format helm` to test it")
	chartAlone = diag.NewNote("chart-without-config", "`verify` tested a chart without a bundle-gen.yaml.",
		"write one with `bundle-gen init --from CHART`")
)

// tryChart has a request install a service's chart that is written by hand, in each mode that it can have.
func (o VerifyOptions) tryChart(
	ctx context.Context, c *usedChart, values []config.Values, request *verify.Request, report *diag.Report,
) {
	if c == nil {
		return
	}
	o.checkForChart(report)
	kept := &verify.Kept{Chart: c.Chart, Releases: map[offer.Mode]chart.Release{}}
	for _, each := range o.inModes(ctx, c, values, request.Plan, report) {
		kept.Releases[each.planned.Mode] = each.release
		request.Installs = append(request.Installs, each.planned)
	}
	request.Format = kept
}

// checkForChart refuses the flags that only a generated bundle can follow.
func (o RenderOptions) checkForChart(report *diag.Report) {
	if len(o.Parts) > 0 || o.AggregatedRoles || o.InstallerRole {
		report.Errorf(diag.Pos{},
			"a hand-written chart has no parts and none of our roles; leave --parts, "+
				"--aggregated-roles and --installer-role out")
	}
}

// tryChartAlone has a request install a chart that has no service, in the mode that its values give it.
// The chart's own objects stand in for the sources.
func (o VerifyOptions) tryChartAlone(
	ctx context.Context, values []config.Values, request *verify.Request, report *diag.Report,
) {
	o.checkForFiles(report)
	c := openChart(o.Chart, nil, report)
	if report.Failed() {
		return
	}
	c = c.given(values, o.Namespace)
	report.Note(c.Misspelt(values)...)
	rendered, err := c.install(ctx)
	if err != nil {
		report.Add(err)
		return
	}

	cfg := config.Defaults(".")
	cfg.Name = c.release.Name
	cfg.Certificates = config.NoCertificates
	cfg.StandInFor(c.Path)
	var watched []string
	if main := o.likeliestController(rendered); main != nil {
		cfg.Controller = main.ID().Label()
		setting := workload.GuessWatch(main.Workload().Main())
		cfg.Watch = config.Watch{Env: setting.Env, Flag: setting.Flag}
		watched = watchListOf(rendered, main)
	}
	if request.Plan = planOf(cfg, rendered, report); request.Plan == nil {
		return
	}

	scope := request.Plan.Offer.DefaultScope()
	if len(watched) > 0 || o.InstallScope == string(offer.NamespaceScope) {
		scope = offer.NamespaceScope
	}
	anyMode := offer.Offer{Namespace: rendered.Namespace, Modes: offer.Modes}
	rendered.Install, err = anyMode.Resolve(offer.Request{Scope: string(scope), Watch: watched})
	report.Add(err)
	request.Installs = []*install.Install{rendered}
	request.Format = &verify.Kept{Chart: c.Chart, Releases: map[offer.Mode]chart.Release{rendered.Mode: c.release}}
	report.Note(chartAlone.At(diag.Pos{File: c.Path},
		"it is tested in the one mode that its values give it, %s; other modes, "+
			"and other samples than config/samples, need a %s",
		rendered.Mode, config.FileName).
		Advise("`bundle-gen init --from %s` writes one", c.Path))
}

// likeliestController returns nil for a chart without a workload.
func (o VerifyOptions) likeliestController(r *install.Install) *install.Object {
	candidates := slices.DeleteFunc(r.OfKind(kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet),
		func(w *install.Object) bool { return len(w.Workload().Containers()) == 0 })
	runsBinary := func(w *install.Object) bool {
		command := object.Texts(w.Workload().Main().Node(), "command")
		return len(command) > 0 && path.Base(command[0]) == filepath.Base(o.Binary)
	}
	isNamedSo := func(w *install.Object) bool {
		endsIn := func(word string) bool { return strings.HasSuffix(w.Name(), word) }
		return slices.ContainsFunc([]string{"controller", "manager", "operator"}, endsIn)
	}
	if candidates = object.Narrow(candidates, runsBinary, r.WatchesOwnKinds, isNamedSo); len(candidates) == 0 {
		return nil
	}
	return candidates[0]
}

// planOf takes an install for the sources. It returns nil if it reported an error.
func planOf(cfg *config.Config, r *install.Install, report *diag.Report) *plan.Plan {
	var objects []*object.Object
	for _, o := range r.Objects {
		objects = append(objects, o.Object)
	}
	var building diag.Report
	defer report.MergeQuietly(&building)
	if b := bundle.Build(cfg, object.CopyAll(objects), nil, &building); b != nil {
		return plan.New(b, &building)
	}
	return nil
}
