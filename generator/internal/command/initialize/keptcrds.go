package initialize

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/partials"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

var keptCRDs = diag.NewNote("init-kept-crds",
	"`init` set `keptChart.crds: false`, since the kept chart has its CRDs in `crds/`, or no room for them in a partial.",
	"keep copying the CRDs into the chart, or have them generated as the note says")

// crdFolder is the one from which Helm installs CRDs as they are.
const crdFolder = "crds"

const keepCopying = "keep copying them into the chart, and `bundle-gen lint` tells you when a copy is out of date"

// placeCRDs keeps the CRDs out of the partials, which are fresh, where the chart could not use or store them there.
func (a *adoption) placeCRDs(r *probed, p *plan.Plan, fresh format.Files) {
	kept := &a.cfg.KeptChart
	c := r.chart
	// Helm does not take a CRD from a template that it has installed from a crds/ folder.
	hasFolder := exists(c.Path, crdFolder)
	isInFolder := hasFolder || slices.ContainsFunc(r.copiesOfCRDs(p), c.InCRDFolder)
	hasCRDs := len(p.OfKind(kinds.CRD)) > 0

	cause := "They are in a crds folder, and Helm cannot upgrade a release that moves them into a template"
	if !isInFolder || !hasCRDs {
		size := releaseSizeWith(c.Files, fresh)
		if size <= helm.SafeSize {
			return
		}
		cause = "With them in a partial, " + tooLarge(size)
	}

	advice := keepCopying
	switch obstacle := partials.WhyNoPlainFiles(p); {
	case !hasCRDs:
	case hasFolder && obstacle != "":
		cause += ". bundle-gen cannot write them into that folder either: " + obstacle
	case hasFolder:
		if strips, fits := a.fitCRDs(c, crdFolder); fits {
			if !strips { // the config's comment offers the one key alone
				a.crdFolder = crdFolder
			}
			advice = "to have them generated, set `keptChart.crds: crds`" + andStrip(strips) +
				", and run `bundle-gen generate --force`"
		}
	case !isInFolder:
		if strips, fits := a.fitCRDs(c, ""); fits {
			advice = "to have them generated, remove `keptChart.crds`" + andStrip(strips) +
				", and replace the chart's copies with {{ " + a.crdInclude(r, p) + " }}"
		}
	}

	kept.LeavesCRDs = hasCRDs
	_, fresh = a.partials(nil, new(diag.Report)) // they were made a moment ago, with more in them
	if size := releaseSizeWith(c.Files, fresh); size > helm.SafeSize {
		kept.Partials = false
		a.report.Note(noPartials.At(diag.Pos{File: c.Path}, "even with no CRDs in the partials, %s", tooLarge(size)).
			Advise("make the chart smaller, as by taking the descriptions out of its CRDs, " +
				"and then set `keptChart.partials: true`"))
	}
	if hasCRDs {
		a.report.Note(keptCRDs.At(diag.Pos{File: c.Path},
			"bundle-gen will not write this chart's CRDs (`keptChart.crds: false`). %s", cause).Advise("%s", advice))
	}
}

func tooLarge(size int) string {
	return fmt.Sprintf("a release would take about %d KiB, and Helm cannot store one over 1024", size>>10)
}

func andStrip(strips bool) string {
	if strips {
		return ", add `crds: {stripDescriptions: true}` at the top level"
	}
	return ""
}

// fitCRDs tries the release in which our CRDs take the place of the chart's, so that init advises only what works.
// They go into the folder, or into the partial if that is "". strips says that they fit only without descriptions.
func (a *adoption) fitCRDs(c *chart.Chart, folder string) (strips, fits bool) {
	others := maps.Clone(c.Files)
	maps.DeleteFunc(others, func(name string, text []byte) bool {
		isCopy := manifests.IsManifestFile(name) && bytes.Contains(text, []byte(kinds.CRD.Kind))
		return isCopy && strings.HasPrefix(name, folder) && !strings.HasPrefix(name, "charts/")
	})
	for _, strips := range []bool{false, true} {
		var trial diag.Report
		_, fresh := a.partials(func(cfg *config.Config) {
			cfg.KeptChart.CRDs = folder
			cfg.CRDs.StripDescriptions = strips
		}, &trial)
		if !trial.Failed() && releaseSizeWith(others, fresh, partials.CRDFile) <= helm.SafeSize {
			return strips, true
		}
	}
	return false, false
}

// copiesOfCRDs returns the chart's CRDs that the plan has too.
func (r *probed) copiesOfCRDs(p *plan.Plan) []*object.Object {
	return filter(r.objects, func(o *object.Object) bool { return isCRD(o) && p.Find(kinds.CRD, "", o.Name()) != nil })
}

// releaseSizeWith estimates a release of a chart's files with fresh ones beside them.
// included are the files of partials that a template renders.
func releaseSizeWith(own chart.Files, fresh format.Files, included ...string) int {
	files := format.Files{}
	maps.Copy(files, own)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasSuffix(name, ".tgz") })
	maps.Copy(files, fresh)
	// A template may read any YAML file of the chart, as many do with their CRDs.
	return helm.ReleaseSizeOf(files, func(name string) bool {
		isInCRDFolder := strings.HasPrefix(name, "crds/") || strings.HasPrefix(name, "charts/") &&
			strings.Split(name+"//", "/")[2] == "crds"
		mayBeRead := manifests.IsManifestFile(name) && strings.Contains(name, "/") && !isInCRDFolder
		return mayBeRead || slices.Contains(included, name)
	})
}
