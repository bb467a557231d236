package generator

import (
	"context"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// ConfigOptions are the flags of `bundle-gen config`.
type ConfigOptions struct {
	// Version and Image replace the config's.
	Version, Image string
	// Chart asks for the config of the chart, which has chartOnly merged in.
	Chart bool
}

// ConfigResult is a service's merged config.
type ConfigResult struct {
	YAML  []byte
	Notes []string
	// Findings are the notes with their ids.
	Findings []Finding
}

var chartHasConfig = diag.NewNote("chart-has-own-config",
	"`config` printed the config of the other formats, and `chartOnly` gives the chart a different one.",
	"run `bundle-gen config --chart` to see the chart's")

// Config returns the config of the service in dir, merged with its preset and
// the files that it extends.
func Config(ctx context.Context, dir string, options ConfigOptions) (ConfigResult, error) {
	var report diag.Report
	result := ConfigResult{YAML: options.yaml(ctx, dir, &report)}
	result.Notes, result.Findings = notesOf(&report)
	return result, report.Err()
}

func (o ConfigOptions) yaml(ctx context.Context, dir string, report *diag.Report) []byte {
	s := read(ctx, dir, config.Overrides{Version: o.Version, Image: o.Image}, report)
	if s == nil {
		return nil
	}
	cfg := s.config
	chart, err := cfg.ForChart()
	if err != nil {
		report.Add(err)
		return nil
	}
	if o.Chart {
		cfg = chart
	} else if chart != cfg {
		report.Note(chartHasConfig.At(diag.Pos{}, "chartOnly gives the chart a config of its own").
			Advise("--chart prints that"))
	}
	text, err := cfg.Text()
	report.Add(err)
	return text
}
