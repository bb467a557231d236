package helm

import (
	"compress/gzip"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

func isCRD(e *plan.Entry) bool { return e.Object.Is(kinds.CRD) }

func (c *chart) addCRDs() {
	if !slices.ContainsFunc(c.entries, isCRD) {
		return
	}
	keep := c.declare("crds.keep", boolean, c.plan.Config.CRDs.Keep, "Keep the CRDs, and so their resources, when the release is uninstalled.")
	c.declare("crds.adopt", boolean, false, "Also install the CRDs that exist and are not this release's. It needs helm's --take-ownership.")
	for _, e := range c.entries {
		if !isCRD(e) {
			continue
		}
		name := strconv.Quote(e.Object.Name())
		c.guard(e, call("not", c.include("otherOwner", name)))
		c.protect(e, keep)
		c.more[e] = moreMetadata{annotations: c.include("data.ownership", name) + " | fromYaml"}
	}
}

// writeCRDFolder writes the CRDs where Helm installs them once, as they are.
func (c *chart) writeCRDFolder(report *diag.Report) {
	for _, e := range c.plan.Entries {
		if !isCRD(e) {
			continue
		}
		if plan.Converts(e.Object) {
			report.Errorf(c.plan.Config.Pos("crds.placement"), "%s has a conversion webhook, whose Service cannot follow the install from Helm's crds/ folder; use the placement templates or chart", e.Object.ID())
		}
		if v := e.Variants[plan.WatchingOwn]; c.plan.OffersNamespaceScope() && (v == nil || len(v.Patch) > 0 || e.Variants[plan.ClusterWide] == nil) {
			report.Errorf(c.plan.Config.Pos("crds.placement"), "a patch makes %s differ by scope, which Helm's crds/ folder cannot; use the placement templates, or patch both scopes", e.Object.ID())
		}
		c.AddYAML("crds/"+e.File+".yaml", "", c.plan.BaseTree(e))
	}
}

// ReleaseLimit is that of the Secret in which Helm stores a release.
const ReleaseLimit = 1 << 20

// ReleaseSize estimates the Secret of a chart's release: the chart's files in
// base64 and its render, compressed, in base64 again. It is 0 for a chart far
// below the limit.
func ReleaseSize(files format.Files) int {
	if files.Size() < ReleaseLimit/4 { // not even text that does not compress gets near
		return 0
	}
	var plain, stored [][]byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		plain = append(plain, files[name])
	}
	// A release holds the text once, and once in base64, which compresses up to four times worse.
	if 5*format.CompressedSize(gzip.BestSpeed, plain...) < ReleaseLimit*8/10 {
		return 0
	}
	for _, text := range plain {
		stored = append(stored, base64.StdEncoding.AppendEncode(nil, text))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(name, "templates/") {
			stored = append(stored, files[name])
		}
	}
	return format.CompressedSize(gzip.DefaultCompression, stored...)
}

func (c *chart) warnOfSize(report *diag.Report) {
	cfg := c.plan.Config
	var ways []string
	if !cfg.CRDs.StripDescriptions {
		ways = append(ways, "`crds: {stripDescriptions: true}`")
	}
	if cfg.CRDs.Placement != config.InFolder {
		ways = append(ways, "`crds: {placement: folder}`, which Helm stores once but never upgrades")
	}
	if size := ReleaseSize(c.Files); size > ReleaseLimit*8/10 {
		report.Notef(cfg.Pos("crds"), "a release of the chart %s takes about %d KiB, and Helm cannot store one over 1024; use %s",
			c.name, size>>10, strings.Join(append(ways, "`crds: {placement: chart}` and apply the CRDs with kubectl"), ", or "))
	}
}
