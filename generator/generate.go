package generator

import (
	"context"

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
	// Findings are the notes with their ids, then under Check an error for each file in Diff.
	Findings []Finding
}

// Generate writes every bundle of the service in dir. It writes nothing unless
// every format succeeded.
func Generate(ctx context.Context, dir string, options GenerateOptions) (GenerateResult, error) {
	var report diag.Report
	result := generate(ctx, dir, options, &report)
	lines, notes := notesOf(&report)
	result.Notes = lines
	result.Findings = append(notes, result.Findings...)
	return result, report.Err()
}

func generate(ctx context.Context, dir string, options GenerateOptions, report *diag.Report) GenerateResult {
	b := build(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, report)
	if b == nil {
		return GenerateResult{}
	}
	cfg := b.whole.Config
	noteIdleChartKeys(cfg, report)
	olm.CheckSize(b.folders[cfg.FolderOf(config.OLMOutput)], cfg.Pos("olm"), report)
	if report.Failed() {
		return GenerateResult{}
	}

	unlock := writer.Lock(ctx, dir)
	defer unlock()
	changes := writer.Compare(cfg, b.files(), report)
	changes.WarnOfLostValues(report)
	changes.WarnOfDuplicates(b.whole.IDs(), b.chart.IDs(), options.Force, report)
	report.Note(b.whole.ScopeNotes...)
	report.Note(b.chart.ScopeNotes...)
	if !report.Failed() && !options.Check {
		report.Add(changes.Apply(ctx, options.Force))
	}
	if report.Failed() {
		return GenerateResult{}
	}

	var result GenerateResult
	result.Written, result.Removed = changes.Paths()
	if options.Check {
		result.Diff = changes.Diff()
		result.Findings = changes.Findings()
	}
	return result
}
