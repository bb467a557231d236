package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Formats are the ways of printing a report, by the name that -o takes.
var Formats = map[string]func(*Report) ([]byte, error){
	"text": func(r *Report) ([]byte, error) {
		return r.print("%s (%d):\n", "  ", func(s string) string { return s }), nil
	},
	"markdown": func(r *Report) ([]byte, error) { return r.print("### %s (%d)\n\n", "- ", format.Markdown), nil },
	"json":     func(r *Report) ([]byte, error) { return object.IndentedJSON(object.From(r)) },
}

type section struct {
	title   string
	changes []Change
}

func (r *Report) sections() []section {
	return []section{
		{"Breaks the upgrade", r.Breaking}, {"Rights gained", r.Gained}, {"Rights lost", r.Lost},
		{"Objects added", r.Added}, {"Objects changed", r.Changed}, {"Objects removed", r.Removed},
	}
}

func (c Change) String() string {
	text := strings.TrimSuffix(c.Subject+": "+c.Detail, ": ")
	if len(c.Modes) > 0 {
		text += " (" + offer.Offer{Modes: c.Modes}.ModeList() + ")"
	}
	return strings.TrimSuffix(text+"; "+c.Advice, "; ")
}

func (r *Report) print(heading, bullet string, escape func(string) string) []byte {
	var paragraphs []string
	for _, s := range r.sections() {
		text := fmt.Sprintf(heading, s.title, len(s.changes))
		for _, c := range s.changes {
			text += bullet + escape(c.String()) + "\n"
		}
		if len(s.changes) > 0 {
			paragraphs = append(paragraphs, text)
		}
	}
	if len(r.Breaking) == 0 {
		paragraphs = slices.Insert(paragraphs, 0, "Nothing breaks the upgrade.\n")
	}
	return []byte(strings.Join(paragraphs, "\n"))
}
