package config

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const chartOnlyKey = "chartOnly"

// chartKeys are those that chartOnly can set.
var chartKeys = []string{
	"chart", "controller", "fileNames", "grants", "keepNames", "namespaceScope",
	"patches", "references", "splitRoles", "templates", "values",
}

// setAside takes chartOnly out of a file's tree, so that only ForChart sees it.
func setAside(root *object.Node) *object.Node {
	section := object.Get(root, chartOnlyKey)
	object.Delete(root, chartOnlyKey)
	return section
}

// ForChart returns the config of the chart, in which each file's chartOnly is merged
// over that file. It is c itself if no file has the key.
func (c *Config) ForChart() (*Config, error) {
	if !c.HasChartOnly() {
		return c, nil
	}
	r := c.document.recipe
	r.layers = withChartOnly(r.layers)
	r.forChart = true
	doc, err := r.compose()
	if err != nil {
		return nil, err
	}
	head := decodeHead(doc)
	for i, l := range r.layers {
		if l.section == chartOnlyKey {
			checkChartOnly(doc.trees[i], doc.origins, &head.problems)
		}
	}
	chart, err := head.decodeRest(doc)
	if err != nil {
		return nil, err
	}
	chart.Inputs = c.Inputs
	for i, p := range chart.Patches {
		chart.Patches[i].Shared = slices.ContainsFunc(c.Patches, p.isSame)
	}
	return chart, nil
}

// HasChartOnly reports whether ForChart gives another config.
func (c *Config) HasChartOnly() bool {
	return slices.ContainsFunc(c.document.layers, func(l layer) bool { return !object.IsNull(l.aside) })
}

// withChartOnly puts each layer's chartOnly behind it, as a layer of its own.
func withChartOnly(layers []layer) []layer {
	var all []layer
	for _, l := range layers {
		all = append(all, l)
		if !object.IsNull(l.aside) {
			l.section = chartOnlyKey
			l.root = object.Map()
			object.Set(l.root, l.aside, chartOnlyKey)
			all = append(all, l)
		}
	}
	return all
}

func checkChartOnly(tree *object.Node, places origins, found *problems) {
	if !object.IsNull(tree) && !object.IsMap(tree) {
		found.errorAt(places[tree], "chartOnly must be a map of keys and values")
	}
	for key, n := range object.Fields(tree) {
		if !slices.Contains(chartKeys, key) {
			found.errorAt(places[n], "chartOnly cannot set %q%s", key, diag.Suggest(key, chartKeys))
		}
	}
}

func (p Patch) isSame(other Patch) bool {
	return p.Target == other.Target && p.Path == other.Path && object.Equal(p.Patch, other.Patch)
}

// chartOnlySchema returns the schema of the key, given that of the whole config.
func chartOnlySchema(whole *schema) *schema {
	s := &schema{Type: whole.Type, Properties: map[string]*schema{}, AdditionalProperties: false}
	for _, key := range chartKeys {
		s.Properties[key] = whole.Properties[key]
	}
	return s
}
