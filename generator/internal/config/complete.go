package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Found is what the sources tell the config.
type Found struct {
	CRDs []kinds.Custom
	// Keys are those that an OLM bundle gives, or nil. All others win over them.
	Keys *object.Node
}

// Complete adds the rest of the config to its head, and reads the files that it names.
func (h *Head) Complete(found Found) (*Config, error) {
	doc := h.document
	doc.sourcesRead = true
	doc.crds = slices.SortedStableFunc(slices.Values(found.CRDs), func(a, b kinds.Custom) int {
		return cmp.Compare(a.Kind, b.Kind)
	})

	if !object.IsNull(found.Keys) {
		// They hold the name, which the head's strings can use too.
		given := layer{root: found.Keys, named: h.Pos("sources.olm"), own: true}
		doc.layers = append([]layer{given}, doc.layers...)
		return doc.build()
	}
	if len(doc.waiting) > 0 {
		var err error
		if doc, err = doc.compose(); err != nil {
			return nil, err
		}
	}
	return h.decodeRest(doc)
}

// Check returns the errors of the whole config, as far as they show without the sources.
func (h *Head) Check() error {
	_, err := h.decodeRest(h.document)
	return err
}

// Parse reads the text of a config that belongs in dir, as far as that goes without the sources.
func Parse(dir string, text []byte, overrides Overrides) (*Config, error) {
	head, err := parseHead(dir, text, overrides)
	if err != nil {
		return nil, err
	}
	return head.decodeRest(head.document)
}

// build makes a whole config of a recipe whose sources are read.
func (r recipe) build() (*Config, error) {
	doc, err := r.compose()
	if err != nil {
		return nil, err
	}
	return decodeHead(doc).decodeRest(doc)
}

// decodeRest decodes and checks the keys that are not the head's. It leaves the head as it is.
func (h *Head) decodeRest(doc document) (*Config, error) {
	c := Defaults(h.Dir)
	c.Head = *h
	c.places = maps.Clone(h.places)
	c.document = doc
	c.Service = doc.service
	c.Service.CRDs = doc.crds

	d := decoder{config: c, origins: doc.origins, problems: h.problems.clone()}
	d.excuse(slices.Collect(maps.Keys(doc.waiting))...)
	d.decodeKeys(doc.tree, func(key string) bool { return !isHeadKey(key) })
	d.readNamedFiles()
	d.validate()
	d.refuseIdleValues()
	d.override(doc.overrides)
	if d.any() {
		return nil, d.err()
	}
	return c, nil
}

// Overrides are the command line's settings, which win over the file's.
type Overrides struct{ Version, Image string }

// VersionGiven reports whether the version came from the command line.
func (c *Config) VersionGiven() bool { return c.document.overrides.Version != "" }

func (d *decoder) override(o Overrides) {
	c := d.config
	if o.Version != "" {
		c.Version = o.Version
		d.checkFlag("--version", checkVersion(o.Version))
	}
	if o.Image != "" {
		c.Image = o.Image
		d.checkFlag("--image", image.Check(o.Image))
	}
	c.Version = spellVersion(c.Version, c.BareVersion)
}

func (d *decoder) checkFlag(flag string, err error) {
	if err != nil {
		d.errorAt(diag.Pos{}, "%s: %w", flag, err)
	}
}
