// Package reference describes each key of bundle-gen.yaml. The config's JSON Schema
// and the tables of docs/config.md are both made from it.
//
// It is plain data, which the linker lays out, so it costs nothing at start-up.
package reference

// Section is one table of docs/config.md.
type Section struct {
	// Title is the heading above the table.
	Title string
	Keys  []Key
}

// Key describes one key. Its texts are Markdown, with code spans and no links.
type Key struct {
	// Path has [] for a list's items and * for a map's entries, as in overlays.*.parts.
	Path string
	// Default is what applies without the key, or "" if nothing does.
	Default string
	// Meaning is one or more sentences.
	Meaning string
	// Page is the page of the docs that says more, without .md, or "".
	Page string
}

// Description returns the text that an editor shows for the key.
func (k Key) Description() string {
	text := k.Meaning
	if k.Default != "" {
		text += " Default: " + k.Default + "."
	}
	if k.Page != "" {
		text += " See docs/" + k.Page + ".md."
	}
	return text
}

// Sections returns every key, in the order of the page.
func Sections() []Section {
	return []Section{
		service,
		sources,
		output,
		scopes,
		names,
		webhooksAndCRDs,
		customising,
		chart,
		keptChart,
		imitation,
		overlays,
		olm,
		kyma,
		twins,
		checks,
	}
}
