package config

import (
	"strings"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/valueuse"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// refuseIdleValues refuses the values that nothing can read. It comes last, since a
// mistake elsewhere may hide what reads a value.
func (d *decoder) refuseIdleValues() {
	if d.any() {
		return
	}
	uses := sync.OnceValue(d.config.valueUses) // most configs need no template parsed
	for i, v := range d.config.Values {
		if v.Renames != "" || v.hasEffect() || uses().Reads(v.Keys()) {
			continue
		}
		d.errorf(Item("values", i), "value %s points at nothing; give it a flag, env, field, enables or renames, "+
			"read it in a condition or in a chart's patch or template, "+
			"or move it under chartOnly if it changes a value that is there", v.Path)
	}
}

// valueUses returns what the conditions, and the chart's patches and templates, read.
func (c *Config) valueUses() *valueuse.Set {
	uses := new(valueuse.Set)
	for _, when := range c.conditions() {
		for _, subject := range when.Subjects() {
			uses.AddPath(subject.Value)
		}
	}
	for _, p := range c.Chart.Patches {
		addActions(uses, p.Patch)
	}
	for _, name := range c.OwnTemplates("chart/") {
		if name == "chart/README.md" { // Helm does not run it
			continue
		}
		text, err := c.ownTemplate(name)
		if err != nil {
			uses.AddAll() // rendering it tells what is wrong
		}
		uses.AddTemplate(text)
	}
	return uses
}

// addActions adds what the keys and strings of a chart's patch read.
func addActions(uses *valueuse.Set, n *object.Node) {
	if n == nil {
		return
	}
	if strings.Contains(n.Value, "{{") {
		uses.AddHelm(`{{ $namespace := "" }}` + n.Value) // the chart declares it around the patch
	}
	for _, child := range n.Content {
		addActions(uses, child)
	}
}

// conditions returns every `when:` of the config. Some are nil.
func (c *Config) conditions() []*condition.Condition {
	var all []*condition.Condition
	for _, v := range c.Values {
		all = append(all, v.When)
	}
	for _, g := range c.Grants {
		for _, r := range g.Rules {
			all = append(all, r.When)
		}
	}
	for _, note := range c.Chart.Notes {
		all = append(all, note.When)
	}
	for _, p := range c.Chart.Patches {
		all = append(all, p.When)
	}
	return all
}
