package olm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// blob is what the documents of a file-based catalog have as text.
type blob struct {
	Schema         string `json:"schema"`
	Name           string `json:"name"`
	Package        string `json:"package,omitempty"`
	DefaultChannel string `json:"defaultChannel,omitempty"`
	Image          string `json:"image,omitempty"`
}

// writeCatalog writes this release as a file-based catalog of its own.
func (w *writer) writeCatalog() {
	pkg := object.From(blob{Schema: "olm.package", Name: w.packageName(), DefaultChannel: w.settings.DefaultChannel})
	w.copyFromCSV(pkg, "icon", object.Path{"spec", "icon", "0"})

	docs := []*object.Node{pkg}
	for _, name := range w.settings.Channels {
		docs = append(docs, w.channel(name))
	}
	docs = append(docs, w.catalogBundle())
	w.AddYAML("catalog/"+w.packageName()+".yaml", "", docs...)
}

// copyFromCSV gives a map what the CSV has at a path, if it has anything there.
func (w *writer) copyFromCSV(to *object.Node, key string, from object.Path) {
	if value := object.Get(w.csv, from...); !object.IsNull(value) {
		object.Set(to, value, key)
	}
}

func (w *writer) channel(name string) *object.Node {
	entry := object.Map()
	w.copyFromCSV(entry, "name", object.Path{"metadata", "name"})
	w.copyFromCSV(entry, "replaces", specPath.At("replaces"))
	w.copyFromCSV(entry, "skips", specPath.At("skips"))
	w.copyFromCSV(entry, "skipRange", annotationsPath.At(skipRangeKey))

	channel := object.From(blob{Schema: "olm.channel", Name: name, Package: w.packageName()})
	object.Set(channel, object.List(entry), "entries")
	return channel
}

func (w *writer) catalogBundle() *object.Node {
	repository := cmp.Or(w.settings.BundleImage, image.Split(w.plan.Controller.Image()).Repository+"-bundle")
	ref := image.WithVersion(repository, w.plan.Config.Version)
	name := object.Text(w.csv, "metadata", "name")
	related := append(slices.Clone(object.Items(w.csv, relatedImages...)), object.From(relatedImage{Image: ref}))

	doc := object.From(blob{Schema: "olm.bundle", Name: name, Package: w.packageName(), Image: ref})
	object.Set(doc, object.List(w.properties()...), "properties")
	object.Set(doc, object.List(related...), "relatedImages")
	return doc
}

type packageProperty struct {
	Name    string `json:"packageName"`
	Version string `json:"version"`
}

type kindProperty struct {
	Group   string `json:"group"`
	Kind    string `json:"kind"`
	Version string `json:"version"`
}

// listingFields are those of the CSV's spec that a catalog repeats under their own names.
var listingFields = []string{
	"description", "displayName", "installModes", "keywords", "links", "maintainers", "maturity", "minKubeVersion",
	"provider",
}

func (w *writer) properties() []*object.Node {
	definitions := specPath.At("customresourcedefinitions")
	listing := object.Map()
	w.copyFromCSV(listing, "annotations", annotationsPath)
	w.copyFromCSV(listing, "labels", object.Path{"metadata", "labels"})
	w.copyFromCSV(listing, "crdDescriptions", definitions)
	for _, key := range listingFields {
		w.copyFromCSV(listing, key, specPath.At(key))
	}

	own := object.From(packageProperty{Name: w.packageName(), Version: w.version()})
	return slices.Concat(
		[]*object.Node{property("olm.package", own)},
		kindProperties("olm.gvk", object.Items(w.csv, definitions.At("owned")...)),
		kindProperties("olm.gvk.required", object.Items(w.csv, definitions.At("required")...)),
		[]*object.Node{property("olm.csv.metadata", listing)})
}

func kindProperties(name string, descriptions []*object.Node) []*object.Node {
	var properties []*object.Node
	for _, n := range descriptions {
		_, group, _ := strings.Cut(object.Text(n, "name"), ".")
		value := kindProperty{Group: group, Kind: object.Text(n, "kind"), Version: object.Text(n, "version")}
		properties = append(properties, property(name, object.From(value)))
	}
	return properties
}

func property(name string, value *object.Node) *object.Node {
	n := object.Map()
	object.Set(n, object.String(name), "type")
	object.Set(n, value, "value")
	return n
}
