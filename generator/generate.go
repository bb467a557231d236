package generator

import (
	"context"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

// GenerateOptions are the flags of `bundle-gen generate`.
type GenerateOptions struct {
	// Version and Image replace the config's.
	Version, Image string
	// Check writes nothing, and fills in the result's Diff.
	Check bool
	// Force overwrites files that bundle-gen did not write.
	Force bool
}

// GenerateResult says what Generate did, or under Check would do.
type GenerateResult struct {
	// Written and Removed are paths relative to the service's folder.
	Written, Removed []string
	// Diff is a unified diff from the disk to the bundles. It is empty if they agree.
	Diff  string
	Notes []string
}

// Generate writes every bundle of the service in dir. It writes nothing unless
// every format succeeded.
func Generate(ctx context.Context, dir string, options GenerateOptions) (GenerateResult, error) {
	var report diag.Report
	b := build(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, &report)
	if b != nil {
		cfg := b.whole.Config
		olm.CheckSize(b.folders[cfg.Output.OLM], cfg.Pos("olm"), &report)
	}
	if report.Failed() {
		return GenerateResult{Notes: report.Notes()}, report.Err()
	}
	defer writer.Lock(ctx, dir)()
	changes := writer.Compare(b.whole.Config, b.files(), &report)
	changes.WarnOfLostValues(&report)
	changes.WarnOfDuplicates(b.whole.IDs(), b.chart.IDs(), options.Force, &report)
	report.Note(slices.Concat(b.whole.ScopeNotes, b.chart.ScopeNotes)...)
	result := GenerateResult{Notes: report.Notes()}
	if !report.Failed() && !options.Check {
		report.Add(changes.Apply(ctx, options.Force))
	}
	if report.Failed() {
		return result, report.Err()
	}
	result.Written, result.Removed = changes.Paths()
	if options.Check {
		result.Diff = changes.Diff()
	}
	return result, nil
}
