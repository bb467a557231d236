package diag

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	tooLarge = NewNote("too-large", "It is too large.", "make it smaller")
	unsound  = Define(Kind{ID: "unsound", Family: LintRules, Severity: Error, Summary: "It is unsound.", Remedy: "mend it"})
	breaking = Define(Kind{ID: "breaking", Family: Changes, Severity: Error, Summary: "It breaks.", Remedy: "undo it"})
)

func TestPrinters(t *testing.T) {
	note := tooLarge.At(Pos{File: "a,b.yaml", Line: 3, Via: "a patch"}, "Pod/p is 100%% full").On("Pod/p")
	ofRule := unsound.At(Pos{File: "c.yaml"}, "it is <odd>").On("Role/r").As(Warning).Advise("drop it")
	ofRule.Modes = []string{"OwnNamespace"}
	unplaced := breaking.At(Pos{}, "it is gone")

	for _, test := range []struct {
		name    string
		printer Printer
		finding Finding
		want    string
	}{
		{"a note as text", AsText, note,
			"a,b.yaml:3: note [too-large] a patch: Pod/p is 100% full\n    remedy: make it smaller\n"},
		{"a rule's as text", AsText, ofRule,
			"c.yaml: warning [unsound] Role/r: it is <odd> (in OwnNamespace)\n    remedy: drop it\n"},
		{"text without a place", AsText, unplaced, "error [breaking] it is gone\n    remedy: undo it\n"},
		{"a note as an annotation", AsAnnotations, note,
			"::notice file=a%2Cb.yaml,line=3,title=too-large::a patch: Pod/p is 100%25 full%0ARemedy: make it smaller\n"},
		{"an annotation without a line", AsAnnotations, ofRule,
			"::warning file=c.yaml,line=1,title=unsound::Role/r: it is <odd> (in OwnNamespace)%0ARemedy: drop it\n"},
		{"an annotation without a place", AsAnnotations, unplaced, "::error title=breaking::it is gone%0ARemedy: undo it\n"},
		{"a note as JSON", AsJSON, note, `{
  "findings": [
    {
      "file": "a,b.yaml",
      "line": 3,
      "message": "a patch: Pod/p is 100% full",
      "object": "Pod/p",
      "remedy": "make it smaller",
      "rule": "too-large",
      "severity": "note"
    }
  ]
}
`},
	} {
		fixture.Equal(t, test.name, string(test.printer([]Finding{test.finding})), test.want)
	}
	fixture.Equal(t, "no findings", string(AsJSON(nil)), "{\n  \"findings\": []\n}\n")
}

func TestIgnoring(t *testing.T) {
	isPod := func(object string) bool { return object == "Pod/p" }
	for _, test := range []struct {
		ignore  Ignore
		finding Finding
		hides   bool
		flaw    string
	}{
		{Ignore{ID: "too-large"}, tooLarge.At(Pos{}, "x"), true, ""},
		{Ignore{ID: "too-large"}, unsound.At(Pos{}, "x"), false, ""},
		{Ignore{ID: "too-large", Selects: isPod}, tooLarge.At(Pos{}, "x").On("Pod/p"), true, ""},
		{Ignore{ID: "too-large", Selects: isPod}, tooLarge.At(Pos{}, "x").On("Pod/q"), false, ""},
		{Ignore{ID: "unsound"}, unsound.At(Pos{}, "x"), true, ""},
		{Ignore{ID: "breaking"}, breaking.At(Pos{}, "x"), false, "remove it"},
		{Ignore{ID: "failed"}, failed.At(Pos{}, "x"), false, "remove it"},
		{Ignore{ID: "to-large"}, tooLarge.At(Pos{}, "x"), false, `did you mean "too-large"?`},
		{Ignore{ID: "zzz"}, tooLarge.At(Pos{}, "x"), false, "use the id that the finding or the note has in brackets"},
	} {
		name := fmt.Sprint(test.ignore.ID, " on ", test.finding.ID, " ", test.finding.Object)
		fixture.Equal(t, name, test.ignore.Hides(test.finding), test.hides)
		_, remedy := test.ignore.Flaw()
		fixture.Equal(t, name, remedy, test.flaw)
	}
}

func TestAnIgnoredNoteIsStillThereForTheStages(t *testing.T) {
	var stage, report Report
	stage.Ignore(Ignore{ID: "too-large"})
	report.MergeQuietly(&stage)
	report.Note(tooLarge.At(Pos{}, "x"))
	fixture.Equal(t, "all notes", len(report.Findings()), 1)
	fixture.Equal(t, "the wanted ones", len(report.Wanted()), 0)
}

func TestErrorsAsFindings(t *testing.T) {
	placed := Errorf(Pos{File: "f", Line: 2, Via: "preset p"}, "it is bad")
	err := errors.Join(errors.Join(placed, context.Canceled), fmt.Errorf("reading: %w", placed))
	fixture.Equal(t, "findings", FindingsOf(err), []Finding{
		{ID: "failed", Severity: Error, Pos: Pos{File: "f", Line: 2}, Message: "preset p: it is bad"},
		{ID: "failed", Severity: Error, Message: "reading: f:2: preset p: it is bad"},
	})
}

func TestSuggest(t *testing.T) {
	for word, want := range map[string]string{
		"wacth": `; did you mean "watch"?`,
		"IMAGE": `; did you mean "image"?`,
		"other": "; use one of: watch, image",
	} {
		fixture.Equal(t, word, Suggest(word, []string{"watch", "image"}), want)
	}
}
