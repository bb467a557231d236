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
}

// Config returns the config of the service in dir, merged with its preset and
// the files that it extends.
func Config(ctx context.Context, dir string, options ConfigOptions) (ConfigResult, error) {
	var report diag.Report
	s := read(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, &report)
	if s == nil {
		return ConfigResult{Notes: report.Notes()}, report.Err()
	}
	cfg := s.whole
	if s.chart != nil && options.Chart {
		cfg = s.chart
	} else if s.chart != nil {
		report.Notef(diag.Pos{}, "chartOnly gives the chart a config of its own; --chart prints that")
	}
	text, err := cfg.Text()
	return ConfigResult{text, report.Notes()}, err
}
