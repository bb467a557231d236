package config

import "strings"

// Lint holds the settings of `lint`.
type Lint struct {
	Samples []string  `key:"samples"`
	Ignore  []Ignored `key:"ignore"`
}

// Ignored silences a rule, for the objects that a pattern names or for all.
type Ignored struct {
	Rule   string `key:"rule"`
	Object string `key:"object"`
	Reason string `key:"reason"`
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
