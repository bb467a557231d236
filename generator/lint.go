package generator

import (
	"cmp"
	"context"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/lint"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// LintOptions are the flags of `bundle-gen lint`. Unless they choose a mode, it
// checks every mode that the service offers.
type LintOptions struct {
	RenderOptions
	// Files hold one rendered install or a chart, in place of the service's. "-" reads Stdin.
	Files []string
	// Values are files with values for a chart: the one among Files, or else the service's.
	Values []string
	// Strict makes warnings fail. Ignore lists the ids of rules and notes to leave out.
	Strict bool
	Ignore []string
	// Output is "text", "json", "sarif" or "github".
	Output string
}

// Lint checks the service in dir. With Files, dir may be empty.
func Lint(ctx context.Context, dir string, options LintOptions) (Result, error) {
	var report diag.Report
	printer := formatNamed(lint.Formats(), options.Output, &report)
	for _, id := range options.Ignore {
		report.Ignore(diag.Ignore{ID: id})
	}
	var findings []Finding
	dir, options.Files = chartAsFile(dir, options.Files)
	if len(options.Files) > 0 {
		findings = options.lintFiles(ctx, dir, &report)
	} else if b := buildQuietly(ctx, cmp.Or(dir, "."), options.overrides(), &report); b != nil {
		findings = options.lintService(ctx, b, &report)
	}
	if report.Failed() {
		return finish(Result{}, &report)
	}
	result := Result{Output: printer(findings), Failed: lint.Fails(findings, options.Strict), Findings: findings}
	return finish(result, &report)
}

func (o LintOptions) lintFiles(ctx context.Context, dir string, report *diag.Report) []Finding {
	rendered := o.renderFiles(ctx, dir, o.Files, o.Values, report)
	if rendered == nil {
		return nil
	}
	return notIgnored(lint.Run(lint.Input{Installs: []*install.Install{rendered}}), report)
}

func (o LintOptions) lintService(ctx context.Context, b *bundles, report *diag.Report) []Finding {
	cfg := b.whole.Config
	if len(o.Values) > 0 && cfg.KeptChart.Path == "" {
		rendered := o.renderWithValues(ctx, b, b.chartForValues(report), o.Values, report)
		if rendered == nil {
			return nil
		}
		return notIgnored(lint.Run(lint.Input{Installs: []*install.Install{rendered}}), report)
	}
	in := lint.Input{Samples: samplesOf(cfg, report), Sizes: sizesOf(b)}
	o.RenderOptions = o.replayable()
	for _, p := range slices.Compact([]*plan.Plan{b.whole, b.chart}) {
		in.Configs = append(in.Configs, p.Config)
		in.Installs = append(in.Installs, o.installsOf(p, report)...)
	}
	if report.Failed() {
		return nil
	}
	for _, rendered := range in.Installs {
		if wide := rendered.AtWidest(); wide != rendered {
			in.Installs = append(in.Installs, wide)
		}
	}

	var kept *usedChart
	if cfg.KeptChart.Path != "" {
		kept = b.keptChart(report)
		if o.addKeptChart(ctx, b, kept, &in, report); report.Failed() {
			return nil
		}
	}

	found := lint.Run(in)
	if checkedAll := !o.choosesMode() && len(o.Parts)+len(o.Values) == 0; checkedAll {
		report.Note(lint.Unused(ownIgnores(cfg), found)...)
	}
	// Ignoring a finding of the sources must not hide the chart's.
	found = notIgnored(found, report)
	if kept != nil {
		return lint.Once(found, kept.Chart)
	}
	return found
}

// installsOf returns the install that the options choose, or else one for each mode.
func (o LintOptions) installsOf(p *plan.Plan, report *diag.Report) []*install.Install {
	if o.choosesMode() {
		return []*install.Install{o.render(p, report)}
	}
	var installs []*install.Install
	for _, mode := range p.Offer.Modes {
		for _, example := range o.examplesOf(mode, p) {
			installs = append(installs, example.render(p, report))
		}
	}
	return installs
}

// ownIgnores leaves out the entries of a preset or an extended file, which are for a whole fleet.
func ownIgnores(cfg *config.Config) diag.Ignores {
	return slices.DeleteFunc(cfg.Ignores(), func(ignore diag.Ignore) bool {
		return ignore.Pos.File != cfg.Pos("").File || ignore.Pos.Via != ""
	})
}

// notIgnored returns the findings that the user wants. A wrong id is an error
// here, since a run that was meant to pass would fail for no reason that it gives.
func notIgnored(found []Finding, report *diag.Report) []Finding {
	for _, ignore := range report.Ignores() {
		if message, remedy := ignore.Flaw(); message != "" {
			report.Errorf(ignore.Pos, "%s; %s", message, remedy)
		}
	}
	return report.Ignores().Filter(found)
}

// samplesOf reads the samples that the config names, or else kubebuilder's.
func samplesOf(cfg *config.Config, report *diag.Report) []*object.Object {
	samples := manifests.ReadEntries(&cfg.Head, "lint.samples", cfg.Lint.Samples, report)
	if cfg.OLM != nil {
		samples = append(samples, cfg.OLM.SampleObjects.Take(report)...)
	}
	if cfg.Lint.Samples != nil || len(samples) > 0 {
		return samples
	}
	return manifests.ReadListed(cfg.Path("config/samples"))
}

func sizesOf(b *bundles) []lint.Size {
	cfg := b.whole.Config
	var sizes []lint.Size
	add := func(folder config.Folder, what string, measure func(format.Files) int, limit int) {
		if folder != "" {
			size := lint.Size{What: what, Pos: cfg.Pos("crds"), Bytes: measure(b.folders[folder]), Limit: limit}
			if folder != cfg.FolderOf(config.OLMOutput) {
				size.Advice = func() string { return helm.SmallerRelease(b.chart, b.folders[folder]).Advice() }
			}
			sizes = append(sizes, size)
		}
	}
	add(cfg.FolderOf(config.HelmOutput), "a Helm release", helm.ReleaseSize, helm.ReleaseLimit)
	add(cfg.FolderOf(config.CRDChartOutput), "a Helm release of the CRDs", helm.ReleaseSize, helm.ReleaseLimit)
	add(cfg.FolderOf(config.OLMOutput), "the compressed OLM bundle", olm.Size, olm.SizeLimit)
	return sizes
}
