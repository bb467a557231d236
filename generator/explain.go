package generator

import (
	"cmp"
	"context"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/explain"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
)

// ExplainOptions are the flags of `bundle-gen explain`.
type ExplainOptions struct {
	RenderOptions
	// Files hold one rendered install or a chart, in place of the service's. "-" reads Stdin.
	Files []string
	// Values are files with values for a chart: the one among Files, or else the service's.
	Values []string
	// Output is "text", "markdown", "json" or "mermaid".
	Output string
}

// Explain says what one install of the service in dir may do, and where. With
// Files, dir may be empty.
func Explain(ctx context.Context, dir string, options ExplainOptions) (Result, error) {
	var report diag.Report
	printer := formatNamed(explain.Formats, options.Output, &report)
	var r *install.Install
	dir, options.Files = chartAsFile(dir, options.Files)
	switch {
	case len(options.Files) > 0:
		r = options.readable(ctx, dir, options.Files, options.Values, &report)
	case len(options.Values) > 0:
		if b := buildQuietly(ctx, cmp.Or(dir, "."), options.overrides(), &report); b != nil {
			c := b.chartForValues(&report)
			r = checkRights(options.renderWithValues(ctx, b, c, options.Values, &report), &report)
		}
	default:
		if p := load(ctx, cmp.Or(dir, "."), options.overrides(), &report); p != nil {
			r = options.render(p, &report)
		}
	}
	if report.Failed() {
		return finish(Result{}, &report)
	}
	output, err := printer(explain.New(r))
	report.Add(err)
	return finish(Result{Output: output}, &report)
}
