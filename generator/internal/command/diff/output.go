package diff

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Formats are the ways of printing a report, by the name that -o takes.
var Formats = map[string]func(*Report) ([]byte, error){
	"text":     layout{heading: "%s (%d):\n", bullet: "  ", escape: strings.Clone}.print,
	"markdown": layout{heading: "### %s (%d)\n\n", bullet: "- ", escape: format.Markdown}.print,
	"json":     asJSON,
	"github":   asAnnotations,
}

func asAnnotations(r *Report) ([]byte, error) { //nolint:unparam // it is one of Formats
	return diag.AsAnnotations(r.Findings()), nil
}

type section struct {
	title, jsonKey string
	changes        []diag.Finding
}

func (r *Report) sections() []section {
	return []section{
		{"Breaks the upgrade", "breaking", r.Breaking},
		{"Rights gained", "rightsGained", r.Gained},
		{"Rights lost", "rightsLost", r.Lost},
		{"Objects added", "added", r.Added},
		{"Objects changed", "changed", r.Changed},
		{"Objects removed", "removed", r.Removed},
	}
}

// describe returns a change without its remedy.
func describe(f diag.Finding) string {
	text := f.Object
	if f.Message != "" {
		text += ": " + f.Message
	}
	if len(f.Modes) > 0 {
		text += " (" + strings.Join(f.Modes, ", ") + ")"
	}
	return text
}

// layout is a way of printing a report for people.
type layout struct {
	heading, bullet string
	escape          func(string) string
}

func (l layout) print(r *Report) ([]byte, error) {
	var paragraphs []string
	if len(r.Breaking) == 0 {
		paragraphs = append(paragraphs, "Nothing breaks the upgrade.\n")
		if len(r.Lost) > 0 {
			paragraphs = append(paragraphs, "But check that the controller no longer needs the rights that it loses.\n")
		}
	}
	for _, s := range r.sections() {
		if len(s.changes) == 0 {
			continue
		}
		text := fmt.Sprintf(l.heading, s.title, len(s.changes))
		for _, f := range s.changes {
			line := describe(f)
			if f.Remedy != "" {
				line += "; " + f.Remedy
			}
			text += l.bullet + l.escape(line) + "\n"
		}
		paragraphs = append(paragraphs, text)
	}
	return []byte(strings.Join(paragraphs, "\n")), nil
}

// jsonChange is a finding by the keys that docs/releasing.md describes.
type jsonChange struct {
	Rule    string   `json:"rule"`
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitempty"`
	Subject string   `json:"subject"`
	Detail  string   `json:"detail,omitempty"`
	Advice  string   `json:"advice"`
	Modes   []string `json:"modes,omitempty"`
}

func asJSON(r *Report) ([]byte, error) {
	lists := map[string][]jsonChange{}
	for _, s := range r.sections() {
		list := []jsonChange{}
		for _, f := range s.changes {
			list = append(list, jsonChange{
				Rule:    f.ID,
				File:    filepath.ToSlash(f.Pos.File),
				Line:    f.Pos.Line,
				Subject: f.Object,
				Detail:  f.Message,
				Advice:  f.Advice(),
				Modes:   f.Modes,
			})
		}
		lists[s.jsonKey] = list
	}
	return object.IndentedJSON(object.From(lists))
}
