package generator

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/lint"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/partials"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// addKeptChart has the chart checked beside the sources' installs, and against them.
func (o LintOptions) addKeptChart(ctx context.Context, b *bundles, c *usedChart, in *lint.Input, report *diag.Report) {
	values := readValues(o.Values, o.Stdin, report)
	if report.Failed() {
		return
	}
	// The chart is whole, and holds none of the roles that these add.
	whole := RenderOptions{
		InstallScope:    o.InstallScope,
		Namespace:       o.Namespace,
		WatchNamespaces: o.WatchNamespaces,
		Config:          o.Config,
		Stdin:           o.Stdin,
	}
	cfg := b.whole.Config
	isInCRDFolder := func(name string) bool { return strings.HasPrefix(name, "crds/") }
	hasCRDFolder := slices.ContainsFunc(slices.Collect(maps.Keys(c.Files)), isInCRDFolder)
	canWriteCRDs := cfg.CanFeed() && partials.WhyNoPlainFiles(b.whole) == ""
	in.Kept = map[*install.Install]lint.Kept{}
	for i, each := range whole.inModes(ctx, c, values, b.whole, report) {
		if i == 0 {
			in.Sizes = append(in.Sizes, each.size(cfg.KeptChart))
		}
		in.Installs = append(in.Installs, each.rendered)
		in.Kept[each.rendered] = lint.Kept{
			Path:         c.Path,
			Name:         c.Name,
			Config:       cfg.KeptChart,
			HasCRDFolder: hasCRDFolder,
			CanWriteCRDs: canWriteCRDs,
			Sources:      each.planned,
			Controller:   b.whole.Controller,
		}
	}
}

// size estimates the Secret of a release. Helm stores the chart's own files, partials that nothing includes too, and
// what its templates render.
func (c chartInMode) size(kept config.KeptChart) lint.Size {
	var texts [][]byte
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		if !strings.HasPrefix(name, "charts/") {
			texts = append(texts, base64.StdEncoding.AppendEncode(nil, c.Files[name]))
		}
	}
	for _, o := range c.rendered.Objects {
		if !c.InCRDFolder(o.Object) {
			text, _ := object.YAML(o.Root) // it was YAML a moment ago
			texts = append(texts, text)
		}
	}
	return lint.Size{
		What:   "a release of the chart",
		Pos:    diag.Pos{File: c.Path},
		Bytes:  format.CompressedSize(texts...),
		Limit:  helm.ReleaseLimit,
		Advice: func() string { return smallerKeptChart(kept) },
	}
}

// smallerKeptChart names only the settings that reach the CRDs where the chart has them.
func smallerKeptChart(kept config.KeptChart) string {
	switch {
	case kept.HasCRDPartial():
		return "if no template includes the partial gen.crds, set keptChart.crds to false; " +
			"otherwise try `crds: {stripDescriptions: true}`"
	case kept.CRDs != "":
		return "try `crds: {stripDescriptions: true}`"
	}
	return "take the descriptions out of the chart's CRDs, or its largest files out of the chart"
}
