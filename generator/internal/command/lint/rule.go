package lint

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// rule is a kind of finding, and the function that looks for it in one install.
type rule struct {
	kind  diag.Kind
	check func(*pass)
}

var rules []rule

// define adds a rule. Its findings have the kind's severity and remedy, unless they are given others.
func define(check func(*pass), kind diag.Kind) rule {
	kind.Family = diag.LintRules
	r := rule{kind: diag.Define(kind), check: check}
	rules = append(rules, r)
	return r
}

// precedence orders the findings at one line, causes before their effects.
// A rule need not be listed: it then comes last.
var precedence = []string{
	"dangling-role", "dangling-subject", "dangling-service", "dangling-secret", "duplicate-object", "invalid-object",
	"empty-service",
	"dead-rule", "unmatched-rule", "self-blocking", "stale-namespace", "watch-without-rights", "no-lease-rights",
	"scope-escape", "wildcard", "cluster-secrets", "pod-security", "floating-image", "removed-api",
	"invalid-crd", "invalid-sample", "size-limit", "inlined-secret",
}

func orderedRules() []rule {
	rank := func(r rule) int {
		if i := slices.Index(precedence, r.kind.ID); i >= 0 {
			return i
		}
		return len(precedence)
	}
	return slices.SortedFunc(slices.Values(rules), func(a, b rule) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.kind.ID, b.kind.ID))
	})
}

// run checks every install. What several have is one finding, with their modes.
func (r rule) run(in *Input) []diag.Finding {
	p := &pass{Input: in, kind: r.kind, indexes: map[identity]int{}, seenCRDs: map[string]bool{}}
	modes := map[offer.Mode]bool{}
	for _, each := range in.Installs {
		modes[each.Mode] = true
		p.Install = each
		r.check(p)
	}
	for i, f := range p.findings {
		if len(f.Modes) == len(modes) {
			p.findings[i].Modes = nil
		}
	}
	return p.findings
}

// pass is one rule's look at the installs, one after the other.
type pass struct {
	// Install is the one that is being checked.
	*install.Install
	*Input

	kind     diag.Kind
	findings []diag.Finding
	indexes  map[identity]int
	seenCRDs map[string]bool
}

// identity is what makes the findings of two installs the same one.
type identity struct {
	pos             diag.Pos
	object, message string
}

// found returns a finding of the rule.
func (p *pass) found(pos diag.Pos, format string, args ...any) diag.Finding {
	return p.kind.At(pos, format, args...).Advise("%s", p.kind.Remedy)
}

// report records a finding on an object of this install, unless its part was not asked for.
func (p *pass) report(o *install.Object, f diag.Finding) {
	if !p.Asked(o) {
		return
	}
	if f.Object == "" {
		f.Object = o.Label()
	}
	p.inMode(f)
}

// inMode records a finding of this install.
func (p *pass) inMode(f diag.Finding) {
	known := p.record(f)
	if mode := string(p.Mode); !slices.Contains(known.Modes, mode) {
		known.Modes = append(known.Modes, mode)
	}
}

// everywhere records a finding that does not depend on the install.
func (p *pass) everywhere(f diag.Finding) { p.record(f) }

// record adds a finding unless it is known, and returns where it is kept.
func (p *pass) record(f diag.Finding) *diag.Finding {
	id := identity{pos: f.Pos, object: f.Object, message: f.Message}
	if _, known := p.indexes[id]; !known {
		p.indexes[id] = len(p.findings)
		p.findings = append(p.findings, f)
	}
	return &p.findings[p.indexes[id]]
}

// isFirst reports whether this is the first install, so that what all share is checked once.
func (p *pass) isFirst() bool { return p.Install == p.Installs[0] }

// newCRDs returns the CRDs that the rule has not seen in an earlier install.
// They are large, and the same in every mode.
func (p *pass) newCRDs() []*install.Object {
	var unseen []*install.Object
	for _, o := range p.OfKind(kinds.CRD) {
		if p.Asked(o) && !p.seenCRDs[o.Name()] {
			p.seenCRDs[o.Name()] = true
			unseen = append(unseen, o)
		}
	}
	return unseen
}

// asWritten names a role as its source does: it is a ClusterRole in one mode, and a Role in the others.
func asWritten(role *install.Object) string { return role.Source.ID().Label() }

// decode reads a part of an object. A rule passes over one that does not fit its
// type: the API server would refuse it, and that is invalid-object's to say.
func decode[T any](root *object.Node, path ...string) (value T, fits bool) {
	err := object.Decode(object.Get(root, path...), &value)
	return value, err == nil
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
