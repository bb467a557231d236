package generator

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/verify"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// VerifyOptions are the flags of `bundle-gen verify`. Unless they choose a mode, it
// tries every mode that the service offers.
type VerifyOptions struct {
	RenderOptions
	// Format is "render", "helm" or "kustomize". "helm" is the kept chart, where there is one.
	Format string
	// Chart is any chart to install, in place of the service's. With it, dir need not hold a service.
	Chart string
	// Values are files with values for the chart.
	Values []string
	// Binary takes the place of verify.main.
	Binary string
	// NoIsolation lets the controller reach this machine's network and files.
	NoIsolation bool
	// Logs is a folder to keep each mode's logs in.
	Logs string
	// Timeout is for the whole run, the controller's build included. Zero is 15 minutes.
	Timeout time.Duration
	// Strict makes warnings fail.
	Strict bool
	// Output is "text", "json", "github" or "junit".
	Output string
	// Progress gets a line whenever what is going on changes, and "" at the end. It may be nil.
	Progress func(line string)
}

const defaultTimeout = 15 * time.Minute

// Verify installs the service in dir on control planes of its own, and runs its controller. If some
// modes cannot be tried, it returns an error beside the result of the others.
//
// The calling program must import the package generator/envtest. It is run again, to watch over the
// processes that Verify starts; those runs end before they come to its main.
func Verify(ctx context.Context, dir string, options VerifyOptions) (Result, error) {
	if options.Timeout < 0 {
		return Result{}, errors.New("--timeout is negative; give a time such as 90s or 10m")
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, defaultTimeout))
	defer cancel()

	var report diag.Report
	printer := formatNamed(verify.Formats, options.Output, &report)
	request := options.request(ctx, dir, &report)
	if report.Failed() {
		return finish(Result{}, &report)
	}
	tried := verify.Run(ctx, request, &report)
	result, err := finish(Result{}, &report)
	if len(tried.Modes) > 0 && !errors.Is(ctx.Err(), context.Canceled) {
		result.Output = printer(tried)
		result.Failed = tried.Failed()
		result.Findings = append(result.Findings, tried.Findings...)
	}
	return result, err
}

func (o VerifyOptions) request(ctx context.Context, dir string, report *diag.Report) verify.Request {
	request := verify.Request{
		Binary:      o.Binary,
		Logs:        o.Logs,
		NoIsolation: o.NoIsolation,
		Strict:      o.Strict,
		Progress:    o.Progress,
	}
	if o.Chart == "" && !isService(dir) && isChart(dir) {
		o.Chart, dir = dir, "."
	}
	o.checkFormat(report)
	o.RenderOptions = o.replayable()
	values := readValues(o.Values, o.Stdin, report)
	if o.Chart != "" && dir == "." && !isService(dir) {
		o.tryChartAlone(ctx, values, &request, report)
	} else if b := buildQuietly(ctx, dir, o.overrides(), report); !report.Failed() {
		o.tryService(ctx, b, values, &request, report)
	}
	if report.Failed() {
		return request
	}
	notIgnored(nil, report) // an id that is misspelt would fail the run only minutes from now

	cfg := request.Plan.Config
	request.Manifests = manifests.ReadEntries(&cfg.Head, "verify.manifests", cfg.Verify.Manifests, report)
	request.Samples = samplesToVerify(cfg, request.Manifests, report)
	return request
}

// tryService chooses the format and the installs.
func (o VerifyOptions) tryService(
	ctx context.Context, b *bundles, values []config.Values, request *verify.Request, report *diag.Report,
) {
	cfg := b.whole.Config
	request.Plan = b.whole
	switch {
	case o.Chart != "":
		o.tryChart(ctx, openChart(o.Chart, b, report), values, request, report)
		return
	case o.Format == "helm" && (cfg.KeptChart.Path != "" || cfg.HasOwnChart() && cfg.FolderOf(config.HelmOutput) == ""):
		o.tryChart(ctx, b.chartForValues(report), values, request, report)
		return
	case o.Format == "helm":
		request.Plan = b.chart
		request.Format = o.helmFormat(b, values, report)
		request.Installs = o.installs(b.chart, report)
	case o.Format == "kustomize":
		request.Installs = o.installs(b.whole, report)
		request.Format = kustomizeFormat(b, request.Installs, report)
	default:
		request.Format = verify.Render{}
		request.Installs = o.installs(b.whole, report)
	}
	if cfg.KeptChart.Path != "" {
		report.Note(chartNotTried.At(cfg.Pos(config.KeptChartKey), "this run does not install the kept chart").
			Advise("%s", chartNotTried.Remedy))
	}
}

func (o VerifyOptions) checkFormat(report *diag.Report) {
	known := []string{"render", "helm", "kustomize"}
	format := cmp.Or(o.Format, "render")
	if o.Chart != "" {
		format = cmp.Or(o.Format, "helm")
	}
	switch {
	case !slices.Contains(known, format):
		report.Errorf(diag.Pos{}, "unknown format %q%s", format, diag.Suggest(format, known))
	case o.Chart != "" && format != "helm":
		report.Errorf(diag.Pos{}, "only Helm installs a chart; leave --format out")
	case len(o.Values) > 0 && format != "helm":
		report.Errorf(diag.Pos{}, "--values is for the chart; add --format helm")
	case o.Config != "" && format != "render":
		report.Errorf(diag.Pos{}, "--config changes an install as OLM does, which only the format render can; "+
			"leave --format out")
	}
}

// installs returns the one that the options choose, or else one for each mode.
func (o RenderOptions) installs(p *plan.Plan, report *diag.Report) []*install.Install {
	choices := []RenderOptions{o}
	if !o.choosesMode() {
		choices = nil
		for _, mode := range p.Offer.Modes {
			choices = append(choices, o.inMode(p.Offer, mode))
		}
	}
	var installs []*install.Install
	for _, choice := range choices {
		if rendered := choice.render(p, report); rendered != nil {
			report.Add(p.Check(rendered.Install))
			installs = append(installs, rendered)
		}
	}
	return installs
}

// samplesToVerify returns verify.samples, or else lint's. What the cluster holds first is no sample.
func samplesToVerify(cfg *config.Config, held []*object.Object, report *diag.Report) []*object.Object {
	var samples []*object.Object
	if cfg.Verify.Samples == nil {
		samples = samplesOf(cfg, report)
	} else {
		samples = manifests.ReadEntries(&cfg.Head, "verify.samples", cfg.Verify.Samples, report)
	}
	var distinct []*object.Object
	for _, sample := range samples {
		isSame := func(other *object.Object) bool { return object.Equal(other.Root, sample.Root) }
		if !slices.ContainsFunc(held, isSame) && !slices.ContainsFunc(distinct, isSame) {
			distinct = append(distinct, sample)
		}
	}
	return distinct
}
