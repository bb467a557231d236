package chart

import (
	"context"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var laterHook = diag.NewNote("later-hook",
	"The chart has a hook for an upgrade, a rollback or an uninstall, which the other formats leave out.",
	"if an install needs what it does, describe that to the users of the other formats")

// OpenAt opens the chart that a key of the config names.
func OpenAt(cfg *config.Head, key, path string) (*Chart, error) {
	if !Is(cfg.Path(path)) {
		return nil, diag.Errorf(cfg.Pos(key),
			"%s: %s is not a chart; name a folder with a Chart.yaml, or a .tgz, relative to %s",
			key, path, config.FileName)
	}
	return Open(cfg.Path(path))
}

// Read returns what the chart of sources.chart installs. CheckSteady must see what becomes of the objects.
func Read(ctx context.Context, cfg *config.Head, c *Chart, report *diag.Report) []*object.Object {
	values, err := cfg.SourceValues()
	if err != nil {
		report.Add(err)
		return nil
	}
	report.Note(c.Misspelt(values)...)
	objects, err := c.RenderSteadily(ctx, Release{
		Name:       ReleaseName(cfg.Name),
		Namespace:  cfg.ChartNamespace(),
		Values:     values,
		ValuesHint: "under sources.chart.values",
	})
	if err != nil {
		report.Add(err)
		return nil
	}
	// kubectl would run such a hook at once, and one for an uninstall may delete users' resources.
	objects = slices.DeleteFunc(objects, func(o *object.Object) bool {
		if !isInstalled(o) {
			report.Note(laterHook.At(o.Pos, "%s is a hook for %s, which only Helm can run, so it is left out",
				o.ID().Label(), strings.Join(hooksOf(o), " and ")).On(o.ID().Label()))
		}
		return !isInstalled(o)
	})
	if len(objects) == 0 {
		report.Errorf(cfg.Pos(config.ChartSourceKey),
			"the chart %s renders no object; switch the install on under sources.chart.values", c.Path)
	}
	return objects
}
