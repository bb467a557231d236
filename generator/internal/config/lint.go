package config

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Lint holds the settings of `lint`.
type Lint struct {
	Samples []string  `key:"samples"`
	Ignore  []Ignored `key:"ignore"`
}

// Ignored silences a lint rule or a note, for the objects that a pattern names or for all.
type Ignored struct {
	Rule   string `key:"rule"`
	Object string `key:"object"`
	Reason string `key:"reason"`
}

// Ignores returns the entries of lint.ignore.
func (c *Config) Ignores() diag.Ignores {
	var all diag.Ignores
	for i, entry := range c.Lint.Ignore {
		ignore := diag.Ignore{ID: entry.Rule, Pos: c.Pos(Item("lint.ignore", i))}
		if entry.Object != "" {
			ignore.Selects = entry.selects
		}
		all = append(all, ignore)
	}
	return all
}

func (i Ignored) selects(label string) bool {
	kind, name, _ := strings.Cut(label, "/")
	return object.Selector(i.Object).Matches(object.ID{GroupKind: object.GroupKind{Kind: kind}, Name: name})
}

func (d *decoder) validateLint() {
	for i, entry := range d.config.Lint.Ignore {
		key := Item("lint.ignore", i)
		if entry.Rule == "" || strings.TrimSpace(entry.Reason) == "" {
			d.errorf(key, "an entry of lint.ignore needs a rule, and the reason why its finding is acceptable")
		}
		if entry.Object != "" {
			d.checkTarget(key+".object", entry.Object)
		}
	}
}
