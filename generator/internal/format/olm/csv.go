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
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

var annotationsPath = object.Path{"metadata", "annotations"}

// csvName names the CSV of a version. Anything else is a CSV's name already.
func (w *writer) csvName(version string) string {
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err != nil {
		return version
	}
	return w.packageName() + ".v" + strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(version, "v"), "+", "-"))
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
			w.report.Errorf(pos, "olm.base: %s must hold one ClusterServiceVersion", base)
		default:
			w.csv = objects[0].Root
		}
	}
	for _, stale := range []object.Path{{"metadata", "namespace"}, annotationsPath.At("createdAt"), {"spec", "install"}, olmrules.Definitions} {
		object.Delete(w.csv, stale...)
	}
	// OLM takes a CSV with this label for another's copy, and installs nothing.
	object.Delete(w.csv, "metadata", "labels", "olm.copiedFrom")
	if object.Text(w.csv, "spec", "icon", "0", "base64data") == "" { // operator-sdk's scaffold has an empty one
		object.Delete(w.csv, "spec", "icon")
	}
	object.Set(w.csv, object.String(olmrules.CSV.Group+"/v1alpha1"), "apiVersion")
	object.Set(w.csv, object.String(w.csvName(w.version())), "metadata", "name")
	object.Set(w.csv, object.String(w.version()), "spec", "version")
	object.Set(w.csv, object.String("deployment"), "spec", "install", "strategy")
	for _, mode := range object.Items(w.csv, "spec", "installModes") {
		if name := object.Text(mode, "type"); !object.As[bool](mode, "supported") && w.offer.Has(offer.Mode(name)) {
			w.report.Notef(w.plan.Config.Pos("olm.base"), "the base does not support %s, but the service does, so the bundle offers it; olm.installModes narrows that", name)
		}
	}
	if w.plan.Config.Sources.OLM != "" && w.settings.Base == "" {
		w.notef("the new bundle has nothing of the source bundle's listing; to keep that, name its CSV under olm.base, and its channels under olm.channels")
	}
	object.Delete(w.csv, "spec", "installModes")
	for _, mode := range offer.Modes {
		object.Append(w.csv, object.Path{"spec", "installModes"}, object.From(struct {
			Type      offer.Mode `json:"type"`
			Supported bool       `json:"supported"`
		}{mode, w.offer.Has(mode)}))
	}
}

// list sets a field to the config's value, or else the base's, or else the fallback.
func (w *writer) list(path object.Path, value, fallback any) {
	for _, n := range []*object.Node{object.From(value), object.Get(w.csv, path...), object.From(fallback)} {
		if !object.IsNull(n) && (n.Value != "" || len(n.Content) > 0) {
			object.Set(w.csv, n, path...)
			return
		}
	}
}

func (w *writer) writeCSV() {
	s, cfg, spec := w.settings, w.plan.Config, object.Path{"spec"}
	w.installDeployments()
	var links []config.Link
	if cfg.Chart.Home != "" {
		links = append(links, config.Link{Name: "Home", URL: cfg.Chart.Home})
	}
	w.list(spec.At("displayName"), s.DisplayName, cfg.Name)
	w.list(spec.At("description"), s.Description, cmp.Or(cfg.Chart.Description, "Installs "+cfg.Name+"."))
	w.list(spec.At("provider", "name"), s.Provider.Name, cfg.Name)
	w.list(spec.At("provider", "url"), s.Provider.URL, nil)
	w.list(spec.At("keywords"), s.Keywords, cfg.Chart.Keywords)
	w.list(spec.At("links"), s.Links, links)
	w.list(spec.At("maintainers"), listed(s.Maintainers), listed(slices.DeleteFunc(slices.Clone(cfg.Chart.Maintainers), func(m config.Maintainer) bool { return m.Email == "" })))
	w.list(spec.At("maturity"), s.Maturity, nil)
	w.list(spec.At("minKubeVersion"), s.MinKubeVersion, nil)
	w.list(spec.At("icon"), w.icon(), nil)
	w.list(spec.At("replaces"), w.csvName(s.Replaces), nil)
	var skips []string
	for _, version := range s.Skips {
		skips = append(skips, w.csvName(version))
	}
	w.list(spec.At("skips"), skips, nil)
	w.list(annotationsPath.At("olm.skipRange"), s.SkipRange, nil)
	w.list(annotationsPath.At("capabilities"), s.Capabilities, "Basic Install")
	w.list(annotationsPath.At("categories"), strings.Join(s.Categories, ","), nil)
	w.list(annotationsPath.At("containerImage"), w.plan.Controller.Image(), nil)
	w.list(annotationsPath.At(olmrules.SuggestedNamespace), w.offer.Namespace, nil)
	for field, pairs := range map[string]map[string]string{"annotations": s.Annotations, "labels": s.Labels} {
		for key, value := range pairs {
			object.Set(w.csv, object.String(value), "metadata", field, key)
		}
	}
	w.checkEdges()
	w.AddDocument("manifests/"+w.packageName()+".clusterserviceversion.yaml", "", w.csv)
}

// checkEdges refuses an upgrade edge that leads nowhere, or back.
func (w *writer) checkEdges() {
	own := semver.MustParse(w.version()) // the config checked it
	for _, name := range append(object.Texts(w.csv, "spec", "skips"), strings.Fields(object.Text(w.csv, "spec", "replaces"))...) {
		_, rest, _ := strings.Cut(name, ".")
		if _, err := semver.NewVersion(name); err == nil {
			w.report.Errorf(w.plan.Config.Pos("olm"), "%s in replaces or skips is no whole version; write it like 1.2.0, or as a CSV's name", name)
		} else if version, err := semver.StrictNewVersion(strings.TrimPrefix(rest, "v")); err == nil && (version.GreaterThan(own) || name == w.csvName(w.version())) {
			w.report.Errorf(w.plan.Config.Pos("olm"), "the version %s cannot replace or skip %s; name an earlier release", own, name)
		}
	}
}

// listed returns maintainers as a CSV has them, without their addresses on the web.
func listed(maintainers []config.Maintainer) []config.Maintainer {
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
	kind, known := map[string]string{".svg": "svg+xml", ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif"}[strings.ToLower(path.Ext(file))]
	if err != nil || !known {
		w.report.Errorf(w.plan.Config.Pos("olm.icon"), "olm.icon must be the path of an SVG, PNG, JPEG or GIF file, and %s is none", file)
	}
	if kind == "svg+xml" { // a checkout's line ends must not change the bundle
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return []icon{{base64.StdEncoding.EncodeToString(data), "image/" + kind}}
}

// ownCRDs lists each served version, and keeps what the base says of it.
func (w *writer) ownCRDs() {
	described := object.Items(w.csv, olmrules.OwnedCRDs...)
	object.Delete(w.csv, olmrules.OwnedCRDs...)
	for _, definition := range w.crds() {
		kind := kinds.CustomOf(definition).Kind
		for _, version := range crd.Served(definition) {
			summary, _, _ := strings.Cut(object.Text(crd.Schema(crd.Version(definition, version)), "description"), "\n\n")
			owned := object.From(map[string]string{"name": definition.Name(), "kind": kind, "version": version, "displayName": kind, "description": cmp.Or(strings.Join(strings.Fields(summary), " "), kind)})
			for _, base := range described {
				for key, value := range object.Fields(base) {
					if object.Text(base, "name") == definition.Name() && object.Text(base, "version") == version {
						object.Set(owned, value, key)
					}
				}
			}
			object.Append(w.csv, olmrules.OwnedCRDs, owned)
		}
	}
}

func (w *writer) crds() []*object.Object {
	var crds []*object.Object
	for _, it := range w.items {
		if it.Is(kinds.CRD) {
			crds = append(crds, it.Object)
		}
	}
	return crds
}
