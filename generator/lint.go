package generator

import (
	"cmp"
	"context"
	"os"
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
	// Files hold one rendered install, in place of the service's. "-" reads Stdin.
	Files []string
	// Strict makes warnings fail. Ignore lists rules to leave out.
	Strict bool
	Ignore []string
	// Output is "text", "json", "sarif" or "github".
	Output string
}

// Lint checks the service in dir. With Files, dir may be empty.
func Lint(ctx context.Context, dir string, options LintOptions) (Result, error) {
	var report diag.Report
	printer := formatNamed(lint.Formats, options.Output, &report)
	var findings []lint.Finding
	if len(options.Files) > 0 {
		if r, cfg := options.renderFiles(ctx, dir, options.Files, &report); r != nil {
			findings = lint.Run(lint.Input{Installs: []*install.Install{r}}, options.silenced(cfg), &report)
		}
	} else {
		var building diag.Report
		b := build(ctx, cmp.Or(dir, "."), options.overrides(), &building)
		report.MergeQuietly(&building)
		if b != nil {
			findings = options.lint(b, &report)
		}
	}
	if report.Failed() {
		return finish(Result{}, &report)
	}
	output, err := printer(findings)
	report.Add(err)
	return finish(Result{Output: output, Failed: lint.Fails(findings, options.Strict)}, &report)
}

func (o LintOptions) silenced(cfg *config.Config) []lint.Silence {
	var all []lint.Silence
	for _, rule := range o.Ignore {
		all = append(all, lint.Silence{Rule: rule})
	}
	for i, entry := range cfg.Lint.Ignore {
		pos := cfg.Pos(config.Item("lint.ignore", i))
		// An entry of an extended file is for the whole fleet.
		whole := !o.choosesMode() && len(o.Files)+len(o.Parts) == 0 && pos.File == cfg.Pos("").File && pos.Via == ""
		all = append(all, lint.Silence{Rule: entry.Rule, Object: entry.Object, Pos: pos, MustMatch: whole})
	}
	return all
}

func (o LintOptions) lint(b *bundles, report *diag.Report) []lint.Finding {
	cfg, options := b.whole.Config, o.replayable()
	in := lint.Input{Samples: samplesOf(cfg, report), Sizes: sizesOf(b)}
	for _, p := range slices.Compact([]*plan.Plan{b.whole, b.chart}) {
		in.Configs = append(in.Configs, p.Config)
		if o.choosesMode() {
			in.Installs = append(in.Installs, options.render(p, report))
			continue
		}
		for _, mode := range p.Offer.Modes {
			in.Installs = append(in.Installs, options.inMode(p.Offer, mode).render(p, report))
		}
	}
	if report.Failed() {
		return nil
	}
	for _, r := range in.Installs {
		if wide := r.AtWidest(); wide != r {
			in.Installs = append(in.Installs, wide)
		}
	}
	return lint.Run(in, o.silenced(cfg), report)
}

// samplesOf reads the samples that the config names, or else kubebuilder's.
func samplesOf(cfg *config.Config, report *diag.Report) []*object.Object {
	samples := manifests.ReadEntries(cfg, "lint.samples", cfg.Lint.Samples, report)
	if cfg.OLM != nil {
		samples = append(samples, manifests.ReadEntries(cfg, "olm.samples", cfg.OLM.Samples, report)...)
	}
	if entries, _ := os.ReadDir(cfg.Path("config/samples")); cfg.Lint.Samples == nil && len(samples) == 0 {
		for _, entry := range entries {
			// Nobody named these, so one that is no object is no error.
			if file := cfg.Path("config/samples/" + entry.Name()); manifests.IsManifestFile(file) && entry.Name() != "kustomization.yaml" {
				samples = append(samples, manifests.ReadPath(file, new(diag.Report))...)
			}
		}
	}
	return samples
}

func sizesOf(b *bundles) []lint.Size {
	cfg := b.whole.Config
	var sizes []lint.Size
	add := func(folder config.Folder, what string, measure func(format.Files) int, limit int) {
		if folder != "" {
			sizes = append(sizes, lint.Size{
				What: what, Pos: cfg.Pos("crds"), Bytes: measure(b.folders[folder]), Limit: limit,
				Remedy: "try `crds: {stripDescriptions: true}`, or for a chart `crds: {placement: folder}`",
			})
		}
	}
	add(cfg.Output.Helm, "a Helm release", helm.ReleaseSize, helm.ReleaseLimit)
	add(cfg.CRDChart(), "a Helm release of the CRDs", helm.ReleaseSize, helm.ReleaseLimit)
	add(cfg.Output.OLM, "the compressed OLM bundle", olm.Size, olm.SizeLimit)
	return sizes
}
