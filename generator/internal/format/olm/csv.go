package olm

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

var (
	baseModes = diag.NewNote("olm-base-modes",
		"The OLM bundle offers a mode that the CSV of `olm.base` does not support.",
		"list the modes to offer under olm.installModes")
	lostListing = diag.NewNote("olm-lost-listing",
		"The new OLM bundle lacks the description, icon and other listing fields of the source bundle.",
		"name the source bundle's CSV under olm.base, and its channels under olm.channels")
)

var (
	annotationsPath = object.Path{"metadata", "annotations"}
	specPath        = object.Path{"spec"}
	modesPath       = specPath.At("installModes")
)

const skipRangeKey = "olm.skipRange"

// staleFields are those of a base that belong to its own release or install.
var staleFields = []object.Path{
	{"metadata", "namespace"},
	annotationsPath.At("createdAt"),
	specPath.At("install"),
	olmrules.Definitions,
	// OLM takes a CSV with this label for another's copy, and installs nothing.
	{"metadata", "labels", "olm.copiedFrom"},
}

// csvName names the CSV of a version. Anything else is a CSV's name already.
func (w *writer) csvName(version string) string {
	bare := strings.TrimPrefix(version, "v")
	if _, err := semver.StrictNewVersion(bare); err != nil {
		return version
	}
	return w.packageName() + ".v" + strings.ToLower(strings.ReplaceAll(bare, "+", "-"))
}

// startCSV takes the base's listing, and nothing of its install.
func (w *writer) startCSV() {
	w.csv = object.New(olmrules.CSV, "")
	if base := w.settings.Base; base != "" {
		text, err := w.plan.Config.ReadFile(base)
		objects := manifests.Parse(w.plan.Config.Path(base), text, w.report)
		switch pos := w.plan.Config.Pos("olm.base"); {
		case err != nil:
			w.report.Errorf(pos, "olm.base: %w; paths are relative to the config", err)
		case len(objects) != 1 || !objects[0].Is(olmrules.CSV):
			w.report.Errorf(pos, "olm.base: %s must contain one ClusterServiceVersion", base)
		default:
			w.csv = objects[0].Root
		}
	}
	for _, stale := range staleFields {
		object.Delete(w.csv, stale...)
	}
	if object.Text(w.csv, "spec", "icon", "0", "base64data") == "" { // operator-sdk's scaffold has an empty one
		object.Delete(w.csv, "spec", "icon")
	}
	object.Set(w.csv, object.String(olmrules.CSV.Group+"/v1alpha1"), "apiVersion")
	object.Set(w.csv, object.String(w.csvName(w.version())), "metadata", "name")
	object.Set(w.csv, object.String(w.version()), "spec", "version")
	object.Set(w.csv, object.String("deployment"), "spec", "install", "strategy")
	w.listModes()
	if w.plan.Config.Sources.OLM != "" && w.settings.Base == "" {
		note := lostListing.At(w.pos("olm"), "the new bundle has nothing of the source bundle's listing")
		w.report.Note(note.Advise("to keep that, name its CSV under olm.base, and its channels under olm.channels"))
	}
}

type installMode struct {
	Type      offer.Mode `json:"type"`
	Supported bool       `json:"supported"`
}

// listModes puts the bundle's modes in the place of the base's.
func (w *writer) listModes() {
	for _, n := range object.Items(w.csv, modesPath...) {
		mode := offer.Mode(object.Text(n, "type"))
		if w.union.Offer.Has(mode) && !object.Equal(object.Get(n, "supported"), object.Bool(true)) {
			note := baseModes.At(w.pos("olm.base"),
				"the base does not support %s, but the service does, so the bundle offers it", mode)
			w.report.Note(note.Advise("olm.installModes narrows that"))
		}
	}
	var modes []installMode
	for _, mode := range offer.Modes {
		modes = append(modes, installMode{Type: mode, Supported: w.union.Offer.Has(mode)})
	}
	object.Set(w.csv, object.From(modes), modesPath...)
}

func (w *writer) writeCSV() {
	w.installDeployments()
	w.fillListing()
	w.fillEdges()
	for key, value := range w.settings.Annotations {
		object.Set(w.csv, object.String(value), annotationsPath.At(key)...)
	}
	for key, value := range w.settings.Labels {
		object.Set(w.csv, object.String(value), "metadata", "labels", key)
	}
	w.checkEdges()
	w.AddDocument("manifests/"+w.packageName()+".clusterserviceversion.yaml", "", w.csv)
}

// fill sets a field to the config's value, or else the base's, or else the fallback.
func (w *writer) fill(path object.Path, value, fallback any) {
	for _, n := range []*object.Node{object.From(value), object.Get(w.csv, path...), object.From(fallback)} {
		if !object.IsNull(n) && (n.Value != "" || len(n.Content) > 0) {
			object.Set(w.csv, n, path...)
			return
		}
	}
}

// fillListing writes what a catalog shows of the operator.
func (w *writer) fillListing() {
	s := w.settings
	name := w.plan.Config.Name
	chart := w.plan.Config.Chart
	var links []config.Link
	if chart.Home != "" {
		links = append(links, config.Link{Name: "Home", URL: chart.Home})
	}
	// OperatorHub refuses a maintainer without an address, and a chart does not.
	hasNoEmail := func(m config.Maintainer) bool { return m.Email == "" }
	reachable := slices.DeleteFunc(slices.Clone(chart.Maintainers), hasNoEmail)

	w.fill(specPath.At("displayName"), s.DisplayName, name)
	w.fill(specPath.At("description"), s.Description, cmp.Or(chart.Description, "Installs "+name+"."))
	w.fill(specPath.At("provider", "name"), s.Provider.Name, name)
	w.fill(specPath.At("provider", "url"), s.Provider.URL, nil)
	w.fill(specPath.At("keywords"), s.Keywords, chart.Keywords)
	w.fill(specPath.At("links"), s.Links, links)
	w.fill(specPath.At("maintainers"), withoutURLs(s.Maintainers), withoutURLs(reachable))
	w.fill(specPath.At("maturity"), s.Maturity, nil)
	w.fill(specPath.At("minKubeVersion"), s.MinKubeVersion, nil)
	w.fill(specPath.At("icon"), w.icon(), nil)
	w.fill(annotationsPath.At("capabilities"), s.Capabilities, "Basic Install")
	w.fill(annotationsPath.At("categories"), strings.Join(s.Categories, ","), nil)
	w.fill(annotationsPath.At("containerImage"), w.plan.Controller.Image(), nil)
	w.fill(annotationsPath.At(olmrules.SuggestedNamespace), w.union.Offer.Namespace, nil)
}

// fillEdges writes the releases that upgrade to this one.
func (w *writer) fillEdges() {
	var skips []string
	for _, version := range w.settings.Skips {
		skips = append(skips, w.csvName(version))
	}
	w.fill(specPath.At("replaces"), w.csvName(w.settings.Replaces), nil)
	w.fill(specPath.At("skips"), skips, nil)
	w.fill(annotationsPath.At(skipRangeKey), w.settings.SkipRange, nil)
}

// checkEdges refuses an upgrade edge that leads nowhere, or back.
func (w *writer) checkEdges() {
	own := semver.MustParse(w.version()) // the config checked it
	names := object.Texts(w.csv, "spec", "skips")
	if replaced := object.Text(w.csv, "spec", "replaces"); replaced != "" {
		names = append(names, replaced)
	}
	for _, name := range names {
		// csvName has turned each whole version into a name.
		if _, err := semver.NewVersion(name); err == nil {
			w.report.Errorf(w.pos("olm"),
				"%s in replaces or skips is not a full version; write it like 1.2.0, or as a CSV's name", name)
			continue
		}
		_, suffix, _ := strings.Cut(name, ".")
		version, err := semver.StrictNewVersion(strings.TrimPrefix(suffix, "v"))
		if err == nil && (version.GreaterThan(own) || name == w.csvName(w.version())) {
			w.report.Errorf(w.pos("olm"), "the version %s cannot replace or skip %s; name an earlier release", own, name)
		}
	}
}

// withoutURLs returns maintainers as a CSV has them.
func withoutURLs(maintainers []config.Maintainer) []config.Maintainer {
	maintainers = slices.Clone(maintainers)
	for i := range maintainers {
		maintainers[i].URL = ""
	}
	return maintainers
}

type icon struct {
	Data string `json:"base64data"`
	Type string `json:"mediatype"`
}

func (w *writer) icon() []icon {
	file := w.settings.Icon
	if file == "" {
		return nil
	}
	data, err := w.plan.Config.ReadFile(file)
	imageTypes := map[string]string{".svg": "svg+xml", ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif"}
	kind, known := imageTypes[strings.ToLower(path.Ext(file))]
	if err != nil || !known {
		w.report.Errorf(w.plan.Config.Pos("olm.icon"),
			"olm.icon must be the path of an SVG, PNG, JPEG or GIF file, and %s is not one", file)
	}
	if kind == "svg+xml" { // a checkout's line ends must not change the bundle
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return []icon{{base64.StdEncoding.EncodeToString(data), "image/" + kind}}
}
