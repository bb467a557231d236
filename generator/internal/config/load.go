package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Load reads the config in dir, as far as the sources need it. Complete gives the rest.
func Load(dir string, overrides Overrides) (*Config, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, diag.Errorf(diag.Pos{File: dir}, "not a folder; name the folder that holds %s", FileName)
	}
	pos := diag.Pos{File: filepath.Join(dir, FileName)}
	data, err := object.ReadFile(pos.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf(pos, "no such file; name the folder that holds it, or write one with `bundle-gen init` (generate also takes DIR/..., for every service below DIR)")
	}
	if err != nil {
		return nil, err
	}
	return Parse(dir, data, overrides)
}

// Parse is Load for the text of a config that belongs in dir.
func Parse(dir string, data []byte, overrides Overrides) (*Config, error) {
	var s stack
	if err := s.add(layer{file: filepath.Join(dir, FileName)}, data); err != nil {
		return nil, err
	}
	return (&Config{Dir: dir, layers: s.layers, overrides: overrides}).build(nil, true, false)
}

// Complete returns the config once the sources' CRDs are known. chart is nil
// unless chartOnly gives the chart a config of its own. given are the keys that
// an OLM bundle gives, below all others, or nil.
func (c *Config) Complete(crds []kinds.Custom, given *object.Node) (whole, chart *Config, err error) {
	if !object.IsNull(given) {
		below := layer{root: given, named: c.Pos("sources.olm"), plain: true}
		c = &Config{Dir: c.Dir, layers: append([]layer{below}, c.layers...), overrides: c.overrides}
	}
	crds = slices.SortedStableFunc(slices.Values(crds), func(a, b kinds.Custom) int { return cmp.Compare(a.Kind, b.Kind) })
	whole, err = c.build(crds, false, false)
	if err != nil || !slices.ContainsFunc(c.layers, func(l layer) bool { return !object.IsNull(object.Get(l.root, "chartOnly")) }) {
		return whole, nil, err
	}
	if chart, err = c.build(crds, false, true); err == nil {
		for i := range whole.Patches {
			chart.markShared(whole.Patches[i])
		}
	}
	return whole, chart, err
}

// build merges and decodes the layers. It returns the config with its errors.
func (c *Config) build(crds []kinds.Custom, early, forChart bool) (*Config, error) {
	built := Defaults(c.Dir)
	built.layers, built.overrides, built.Service.ForChart, built.Service.CRDs = c.layers, c.overrides, forChart, crds
	x := expansion{cfg: built, origins: origins{}, early: early, waiting: map[string]diag.Pos{}, named: map[string]bool{}}
	trees := x.layers()
	if x.refuseWaiting(); x.report.Failed() {
		return built, x.report.Err()
	}
	d := decoder{config: built, origins: x.origins, broken: map[string]bool{}}
	for key := range x.waiting {
		d.broken[key] = true
	}
	for _, tree := range trees {
		own := object.Get(tree, "chartOnly")
		d.checkLayer(tree)
		object.Delete(tree, "chartOnly")
		if built.merged = x.origins.merge("", built.merged, tree); forChart && object.IsMap(own) {
			built.merged = x.origins.merge("", built.merged, own)
		}
	}
	d.decodeConfig(built.merged)
	if early && built.Sources.OLM != "" { // the bundle has its say in these
		d.broken["name"], d.broken["installModes"] = true, true
		for key := range x.named {
			d.broken[key] = true
		}
	}
	d.validate()
	d.refuseIdleValues()
	d.override(c.overrides)
	return built, d.err()
}

// chartKeys are those that chartOnly can set.
var chartKeys = []string{"chart", "controller", "fileNames", "grants", "keepNames", "namespaceScope", "patches", "references", "splitRoles", "templates", "values"}

// checkLayer checks what merging would hide.
func (d *decoder) checkLayer(tree *object.Node) {
	if n := object.Get(tree, "apiVersion"); !object.IsNull(n) && n.Value != APIVersion {
		d.errorAt(d.origins[n], "unknown apiVersion %q; this bundle-gen reads %s", n.Value, APIVersion)
	}
	own := object.Get(tree, "chartOnly")
	if !object.IsNull(own) && !object.IsMap(own) {
		d.errorAt(d.origins[own], "chartOnly must be a map of keys and values")
	}
	for key, n := range object.Fields(own) {
		if !slices.Contains(chartKeys, key) {
			d.errorAt(d.origins[n], "chartOnly cannot set %q%s", key, diag.Suggest(key, chartKeys))
		}
	}
}

// Text returns the merged config as one file that gives the same result.
func (c *Config) Text() ([]byte, error) {
	merged := object.Copy(c.merged)
	for key, value := range map[string]string{"version": c.overrides.Version, "image": c.overrides.Image} {
		if value != "" {
			object.Delete(merged, key)
			merged.Content = append(merged.Content, object.String(key), object.String(value))
		}
	}
	text := object.Map()
	for _, key := range topKeys {
		if n := object.Get(merged, key); !object.IsNull(n) {
			text.Content = append(text.Content, object.String(key), n)
		}
	}
	return object.YAML(text)
}
