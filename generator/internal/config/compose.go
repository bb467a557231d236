package config

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// recipe is all that a config's tree is made of.
type recipe struct {
	dir       string
	layers    []layer
	overrides Overrides
	files     fileCache
	// Until sourcesRead is set, crds is empty and the strings that use it must wait.
	sourcesRead bool
	crds        []kinds.Custom
	// forChart is the templates' .ForChart.
	forChart bool
}

// document is a config as one tree, before it is decoded.
type document struct {
	recipe
	// trees are the layers with their templates run, and tree is their merger.
	trees   []*object.Node
	tree    *object.Node
	origins origins
	service Service
	// waiting has the top-level keys that use the CRDs before they are known, and where.
	waiting map[string]diag.Pos
	// usesName lists the top-level keys that ran a template before the name was known.
	usesName []string
}

// origins has the place of each node of a document.
type origins map[*object.Node]diag.Pos

// Service is what the strings of an extended file, and the templates of
// objects, can use. docs/fleets.md describes it.
type Service struct {
	Name, Version string
	// ForChart is set in the config that ForChart gives.
	ForChart bool
	// CRDs are in the order of their kinds.
	CRDs []kinds.Custom
	// Data holds the files that `data:` names, whose shape only their user knows.
	Data map[string]any
}

// compose runs the templates in the layers' strings, and merges the layers.
func (r recipe) compose() (document, error) {
	x := expansion{document: document{recipe: r, origins: origins{}, waiting: map[string]diag.Pos{}}}
	x.service = Service{Name: r.lastScalar("name"), Version: r.version(), ForChart: r.forChart, CRDs: r.crds}
	x.readData()
	if !x.report.Failed() {
		for _, l := range r.layers {
			tree := x.expand(l)
			x.trees = append(x.trees, tree)
			if object.IsMap(tree) {
				x.tree = x.origins.merge("", x.tree, tree)
			}
		}
	}
	x.refuseWaiting()
	return x.document, x.report.Err()
}

// lastScalar returns what the last layer with the key gives it.
func (r recipe) lastScalar(key string) string {
	for _, l := range slices.Backward(r.layers) {
		if n := object.Get(l.root, key); n != nil {
			return n.Value
		}
	}
	return ""
}

// version returns the version as templates see it.
func (r recipe) version() string {
	version := cmp.Or(r.overrides.Version, r.lastScalar("version"))
	if version == "" || version == "null" {
		version = NoVersion
	}
	bare, _ := parseBool(r.lastScalar("bareVersion")) // the decoder reports any other word
	return spellVersion(version, bare)
}
