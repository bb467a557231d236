package helm

import (
	"compress/gzip"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var largeRelease = diag.NewNote("large-release",
	"A release of the chart is near or over the size that Helm can store.", "")

func isCRD(e *plan.Entry) bool { return e.Object.Is(kinds.CRD) }

func (c *chart) addCRDs() {
	if !slices.ContainsFunc(c.entries, isCRD) {
		return
	}
	keep := c.declare("crds.keep", boolean, c.plan.Config.CRDs.Keep,
		"Keep the CRDs, and so their resources, when the release is uninstalled.")
	c.declare("crds.adopt", boolean, false,
		"Also install the CRDs that exist and are not this release's. It needs helm's --take-ownership.")
	for _, e := range c.entries {
		if !isCRD(e) {
			continue
		}
		name := template.Quote(e.Object.Name())
		c.guard(e, template.Not(c.include("otherOwner", name)))
		c.protect(e, keep)
		c.objects[e].annotations = c.include("data.ownership", name).Then("fromYaml")
	}
}

// writeCRDFolder writes the CRDs where Helm installs them once, as they are.
func (c *chart) writeCRDFolder() {
	pos := c.plan.Config.Pos("crds.placement")
	for _, e := range c.plan.Entries {
		if !isCRD(e) {
			continue
		}
		if webhook.Converts(e.Object) {
			const converts = "%s has a conversion webhook, whose Service cannot follow the install from Helm's crds/ folder; " +
				"use the placement templates or chart"
			c.report.Errorf(pos, converts, e.Object.ID())
		}
		v := e.Variants[plan.WatchingOwn]
		if c.plan.OffersNamespaceScope() && (v == nil || v.IsChanged() || e.Variants[plan.ClusterWide] == nil) {
			const differs = "a patch makes %s differ by scope, which Helm's crds/ folder cannot; " +
				"use the placement templates, or patch both scopes"
			c.report.Errorf(pos, differs, e.Object.ID())
		}
		c.AddYAML(c.fileOf(e), "", c.base(e))
	}
}

// ReleaseLimit is that of the Secret in which Helm stores a release.
const ReleaseLimit = 1 << 20

// nearLimit is the size from which a release gets a note.
const nearLimit = ReleaseLimit * 8 / 10

// ReleaseSize estimates the Secret of a chart's release: the chart's files in
// base64 and its render, compressed, in base64 again. It is 0 for a chart far
// below the limit.
func ReleaseSize(files format.Files) int {
	if files.Size() < ReleaseLimit/4 { // not even text that does not compress gets near
		return 0
	}
	var plain, encoded, rendered [][]byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		plain = append(plain, files[name])
		if strings.HasPrefix(name, "templates/") {
			rendered = append(rendered, files[name])
		}
	}
	// A release holds the text once, and once in base64, which compresses up to four times worse.
	if 5*format.CompressedSize(gzip.BestSpeed, plain...) < nearLimit {
		return 0
	}
	for _, text := range plain {
		encoded = append(encoded, base64.StdEncoding.AppendEncode(nil, text))
	}
	return format.CompressedSize(gzip.DefaultCompression, slices.Concat(encoded, rendered)...)
}

func (c *chart) warnOfSize() {
	size := ReleaseSize(c.Files)
	if size <= nearLimit {
		return
	}
	cfg := c.plan.Config
	var ways []string
	if !cfg.CRDs.StripDescriptions {
		ways = append(ways, "`crds: {stripDescriptions: true}`")
	}
	if cfg.CRDs.Placement != config.InFolder {
		ways = append(ways, "`crds: {placement: folder}`, which Helm stores once but never upgrades")
	}
	ways = append(ways, "`crds: {placement: chart}` and apply the CRDs with kubectl")
	const message = "a release of the chart %s takes about %d KiB, and Helm cannot store one over 1024"
	c.report.Note(largeRelease.At(cfg.Pos("crds"), message, c.name, size>>10).
		Advise("use %s", strings.Join(ways, ", or ")))
}
