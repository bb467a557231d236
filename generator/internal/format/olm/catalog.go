package olm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// writeMetadata writes the annotations, which the bundle's image repeats as labels.
func (w *writer) writeMetadata() {
	annotations := map[string]string{}
	for key, value := range map[string]string{
		"mediatype.v1": "registry+v1", "manifests.v1": "manifests/", "metadata.v1": "metadata/", "package.v1": w.packageName(),
		"channels.v1": strings.Join(w.settings.Channels, ","), "channel.default.v1": w.settings.DefaultChannel,
	} {
		annotations[olmrules.BundlePrefix+key] = value
	}
	w.AddDocument("metadata/annotations.yaml", "", object.From(map[string]map[string]string{"annotations": annotations}))
	text, err := w.plan.Config.Render("olm/bundle.Dockerfile", struct {
		Notice string
		Labels map[string]string
	}{format.Notice, annotations})
	w.Add("bundle.Dockerfile", text, err)
}

// withFields returns a map of the given strings, and of the fields that other trees have.
func withFields(texts map[string]string, fields map[string]*object.Node) *object.Node {
	n := object.From(texts)
	for key, value := range fields {
		if !object.IsNull(value) {
			object.Set(n, value, key)
		}
	}
	return n
}

// writeCatalog writes this release as a file-based catalog of its own.
func (w *writer) writeCatalog() {
	name, pkg, spec := object.Text(w.csv, "metadata", "name"), w.packageName(), object.Get(w.csv, "spec")
	docs := []*object.Node{withFields(map[string]string{"schema": "olm.package", "name": pkg, "defaultChannel": w.settings.DefaultChannel},
		map[string]*object.Node{"icon": object.Get(spec, "icon", "0")})}
	entry := withFields(map[string]string{"name": name}, map[string]*object.Node{
		"replaces": object.Get(spec, "replaces"), "skips": object.Get(spec, "skips"), "skipRange": object.Get(w.csv, annotationsPath.At("olm.skipRange")...),
	})
	for _, channel := range w.settings.Channels {
		docs = append(docs, withFields(map[string]string{"schema": "olm.channel", "name": channel, "package": pkg}, map[string]*object.Node{"entries": object.List(entry)}))
	}
	ref := image.WithVersion(cmp.Or(w.settings.BundleImage, image.Split(w.plan.Controller.Image()).Repository+"-bundle"), w.plan.Config.Version)
	related := append(slices.Clone(object.Items(spec, "relatedImages")), object.From(map[string]string{"name": "", "image": ref}))
	docs = append(docs, withFields(map[string]string{"schema": "olm.bundle", "name": name, "package": pkg, "image": ref},
		map[string]*object.Node{"properties": w.properties(), "relatedImages": object.List(related...)}))
	w.AddYAML("catalog/"+pkg+".yaml", "", docs...)
}

func (w *writer) properties() *object.Node {
	spec, properties := object.Get(w.csv, "spec"), object.List()
	add := func(kind string, value *object.Node) {
		properties.Content = append(properties.Content, withFields(map[string]string{"type": kind}, map[string]*object.Node{"value": value}))
	}
	add("olm.package", object.From(map[string]string{"packageName": w.packageName(), "version": w.version()}))
	for _, kind := range []struct{ list, property string }{{"owned", "olm.gvk"}, {"required", "olm.gvk.required"}} {
		for _, crd := range object.Items(spec, "customresourcedefinitions", kind.list) {
			_, group, _ := strings.Cut(object.Text(crd, "name"), ".")
			add(kind.property, object.From(map[string]string{"group": group, "kind": object.Text(crd, "kind"), "version": object.Text(crd, "version")}))
		}
	}
	listing := map[string]*object.Node{
		"annotations": object.Get(w.csv, annotationsPath...), "labels": object.Get(w.csv, "metadata", "labels"), "crdDescriptions": object.Get(spec, "customresourcedefinitions"),
	}
	for _, key := range strings.Fields("description displayName installModes keywords links maintainers maturity minKubeVersion provider") {
		listing[key] = object.Get(spec, key)
	}
	add("olm.csv.metadata", withFields(map[string]string{}, listing))
	return properties
}
