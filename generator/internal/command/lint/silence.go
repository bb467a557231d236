package lint

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Silence hides a rule's findings, on the objects that a pattern names or on all.
type Silence struct {
	Rule, Object string
	Pos          diag.Pos
	// MustMatch asks for a note if it hides nothing.
	MustMatch bool
}

func silence(found []Finding, silenced []Silence, report *diag.Report) []Finding {
	var ids []string
	for _, rule := range Rules {
		ids = append(ids, rule.ID)
	}
	hides := func(s Silence, f Finding) bool {
		kind, name, _ := strings.Cut(f.Object, "/")
		return f.Rule == s.Rule && (s.Object == "" || object.ID{GroupKind: object.GroupKind{Kind: kind}, Name: name}.Matches(s.Object))
	}
	for _, s := range silenced {
		if !slices.Contains(ids, s.Rule) {
			report.Errorf(s.Pos, "unknown lint rule %q%s", s.Rule, diag.Suggest(s.Rule, ids))
		} else if s.MustMatch && !slices.ContainsFunc(found, func(f Finding) bool { return hides(s, f) }) {
			report.Notef(s.Pos, "lint.ignore: this entry silences nothing; remove it")
		}
	}
	return slices.DeleteFunc(found, func(f Finding) bool {
		return slices.ContainsFunc(silenced, func(s Silence) bool { return hides(s, f) })
	})
}
