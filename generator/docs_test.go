package generator_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/reference"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// table is a Markdown table's rows. The first is its header.
type table [][]string

func (rows table) String() string {
	var text strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			text.WriteString("| ")
			if cell != "" {
				text.WriteString(strings.ReplaceAll(cell, "|", `\|`) + " ")
			}
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}

// checkTables compares the first table below each heading of a page. Under -update it rewrites them.
func checkTables(t *testing.T, name string, tables map[string]table) {
	t.Helper()
	path := fixture.Root("docs", name)
	page := fixture.Read(t, path)
	want := page
	for title, rows := range tables {
		heading := "\n## " + title + "\n"
		_, below, _ := strings.Cut(want, heading)
		section, _, _ := strings.Cut(below, "\n## ")
		old := regexp.MustCompile(`(?m)(^\|.*\n)+`).FindString(section)
		if old == "" {
			t.Fatalf("docs/%s needs the heading %q, with a table below it", name, title)
		}
		want = strings.Replace(want, heading+section, heading+strings.Replace(section, old, rows.String(), 1), 1)
	}
	if *update {
		fixture.Write(t, path, want)
	} else if page != want {
		t.Errorf("docs/%s is out of date; run `make golden`", name)
	}
}

// code matches a code span, and what should be one in Markdown: a flag, or a key with dots.
var code = regexp.MustCompile("`[^`]*`" + `|\B--?[a-z][a-z-]*|\b[a-z][\w-]*(\.[a-z][\w/-]*)+`)

// cureOf writes a remedy, which is made for a terminal, as a sentence of Markdown.
func cureOf(kind diag.Kind) string {
	text := code.ReplaceAllStringFunc(kind.Remedy, func(match string) string {
		return "`" + strings.Trim(match, "`") + "`"
	})
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func TestTheDocsListEachID(t *testing.T) {
	headings := map[diag.Family]string{
		diag.Failures:  "Failures",
		diag.LintRules: "Lint rules",
		diag.Changes:   "Changes",
		diag.Trials:    "Trials",
		diag.Notes:     "Notes",
	}
	tables := map[string]table{}
	for _, kind := range diag.Kinds() {
		if kind.Remedy == "" {
			t.Fatalf("%s needs a remedy", kind.ID)
		}
		id := "`" + kind.ID + "`"
		cause := strings.TrimSpace(kind.Summary + " " + kind.Details)
		header := []string{"Id", "Severity", "Cause", "Cure"}
		row := []string{id, string(kind.Severity), cause, cureOf(kind)}
		if kind.Family == diag.Notes {
			header = []string{"Id", "Cause", "Cure"}
			row = []string{id, cause, cureOf(kind)}
		}
		heading := headings[kind.Family]
		if tables[heading] == nil {
			tables[heading] = table{header}
		}
		tables[heading] = append(tables[heading], row)
	}
	checkTables(t, "findings.md", tables)
}

func TestTheDocsListEachKey(t *testing.T) {
	tables := map[string]table{}
	for _, section := range reference.Sections() {
		rows := table{{"Key", "Default", "Meaning"}}
		for _, key := range section.Keys {
			meaning := key.Meaning
			if key.Page != "" {
				meaning += " See [" + key.Page + "](" + key.Page + ".md)."
			}
			rows = append(rows, []string{"`" + key.Path + "`", key.Default, meaning})
		}
		tables[section.Title] = rows
	}
	checkTables(t, "config.md", tables)
}
