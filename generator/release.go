package generator

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/lint"
	"github.com/bundle-gen/bundle-gen/generator/internal/command/release"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

// ReleaseOptions are the flags of `bundle-gen release`. Version and Out are required.
type ReleaseOptions struct {
	Version, Image string
	// Out is the folder to write.
	Out string
	// Strict makes lint's warnings stop the release too.
	Strict bool
}

var lintWarning = diag.NewNote("lint-warning", "`release` went on in spite of a warning of `lint`.",
	"run `bundle-gen lint` for the warning's remedy")

// Release lints the service in dir, and writes its release. The result's Output
// lists the files, or the findings if it Failed; then nothing was written.
func Release(ctx context.Context, dir string, options ReleaseOptions) (Result, error) {
	if options.Version == "" || options.Out == "" {
		return Result{}, errors.New("a release needs --version and --out")
	}
	var report diag.Report
	b := build(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, &report)
	if b == nil {
		return finish(Result{}, &report)
	}
	checkOut(b.whole.Config, options.Out, &report)
	findings := LintOptions{}.lintService(ctx, b, &report)
	if lint.Fails(findings, options.Strict) || report.Failed() {
		return finish(Result{Output: diag.AsText(findings), Failed: true, Findings: findings}, &report)
	}
	for _, f := range findings {
		report.Note(lintWarning.At(f.Pos, "[%s] %s", f.ID, f.Text()).On(f.Object))
	}

	var result Result
	for _, name := range publish(ctx, dir, b, options.Out, &report) {
		result.Output = fmt.Appendln(result.Output, filepath.Join(options.Out, name))
	}
	return finish(result, &report)
}

// checkOut refuses a folder that a release is made from.
func checkOut(cfg *config.Config, out string, report *diag.Report) {
	for _, folder := range append(cfg.OutputFolders(), cfg.Sources.Manifests...) {
		if folder != "." && config.Within(cfg.Abs(folder), config.RealPath(out)) {
			report.Errorf(diag.Pos{File: out},
				"--out is in %s, so one release would end up in the next; choose another folder", folder)
		}
	}
}

// publish writes the release's files, and returns their names.
func publish(ctx context.Context, dir string, b *bundles, out string, report *diag.Report) []string {
	cfg := b.whole.Config
	generated := b.files()
	changes := writer.Compare(cfg, generated, report)
	b.noteStaleKeptChart(changes, report)
	changes.WarnOfDuplicates(b.whole.IDs(), b.chart.IDs(), false, report)
	files, err := release.Files(b.whole, changes.Folders(generated, report))
	report.Add(err)
	if report.Failed() {
		return nil
	}
	unlock := writer.Lock(ctx, dir)
	defer unlock()
	names, err := writer.Publish(out, files, release.Names(cfg).MatchString)
	report.Add(err)
	return names
}
