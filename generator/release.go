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
	cfg := b.whole.Config
	for _, folder := range append(cfg.OutputFolders(), cfg.Sources.Manifests...) {
		if folder != "." && config.Within(cfg.Abs(folder), config.RealPath(options.Out)) {
			report.Errorf(diag.Pos{File: options.Out}, "--out lies in %s, so one release would end up in the next; choose another folder", folder)
		}
	}
	findings := LintOptions{}.lint(b, &report)
	text, _ := lint.Formats["text"](findings)
	if lint.Fails(findings, options.Strict) || report.Failed() {
		return finish(Result{Output: text, Failed: true}, &report)
	}
	for _, f := range findings {
		report.Notef(f.Pos, "[%s] %s", f.Rule, f.Text())
	}
	generated := b.files()
	changes := writer.Compare(cfg, generated, &report)
	changes.WarnOfDuplicates(b.whole.IDs(), b.chart.IDs(), false, &report)
	files, err := release.Files(b.whole, changes.Folders(generated, &report))
	var result Result
	if report.Add(err); !report.Failed() {
		defer writer.Lock(ctx, dir)()
		names, err := writer.Publish(options.Out, files, release.Names(cfg).MatchString)
		report.Add(err)
		for _, name := range names {
			result.Output = fmt.Appendln(result.Output, filepath.Join(options.Out, name))
		}
	}
	return finish(result, &report)
}
