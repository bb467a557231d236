package gocode

import (
	"go/ast"
	"regexp"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// maxCalls is how many calls deep a string is followed.
const maxCalls = 5

// step is a setting's name, or its value, in one slot.
type step struct {
	at      slot
	isValue bool
	// calls are those that it came in by, the latest first. It leaves only by the same, so a
	// function that reads or tidies many settings does not mix them up.
	calls [maxCalls]*ast.CallExpr
}

// use is what a program does with a string that may name a setting.
type use struct {
	// isRead is set if it reads a variable or defines a flag by that name, and isNamed
	// if the name or the flag's help says that this is for what to watch.
	isRead, isNamed bool
	// isSplit and limitsCache say what becomes of the value.
	isSplit, limitsCache bool
}

func (w *flow) follow(n name) use {
	var u use
	seen := map[step]bool{}
	var visit func(step)
	visit = func(s step) {
		if seen[s] {
			return
		}
		seen[s] = true
		u.isSplit = u.isSplit || s.isValue && s.at == asList
		u.limitsCache = u.limitsCache || s.isValue && s.at == asScope
		for _, m := range w.moves[s.at] {
			if m.reading != copies && (s.isValue || !m.reads(n.text)) || m.isKey && !s.isValue {
				continue
			}
			if m.reading == readsEnv || m.reading == definesFlag {
				u.isRead = true
				u.isNamed = u.isNamed || m.saysWatch(n.text)
			}
			if next, ok := s.after(m); ok {
				visit(next)
			}
		}
	}
	visit(step{at: slot{of: n.at}})
	return u
}

// reads reports whether a move takes the name for a setting's.
func (m move) reads(name string) bool { return isVariable(name) == (m.reading == readsEnv) }

func (m move) saysWatch(name string) bool {
	if isVariable(name) {
		return workload.WatchEnv.MatchString(name)
	}
	// --namespace is as often the place of a lease or a Secret.
	isUsual := workload.WatchFlag.MatchString(name) || name == "namespace"
	return isUsual && watchWords.MatchString(name+" "+m.help)
}

var watchWords = regexp.MustCompile(`(?i)watch|to (scope|manage|reconcile)\b`)

func (s step) after(m move) (next step, ok bool) {
	next = step{at: m.to, isValue: s.isValue || m.reading != copies}
	target, _ := m.to.of.(*symbol)
	switch {
	case m.enters != nil:
		next.calls[0] = m.enters
		copy(next.calls[1:], s.calls[:])
		return next, s.calls[maxCalls-1] == nil
	case m.leaves != nil:
		copy(next.calls[:], s.calls[1:])
		return next, s.calls[0] == nil || s.calls[0] == m.leaves
	case target != nil && target.isShared:
		// A field that holds a name is a column of a table of settings, whose rows we cannot tell apart.
		return next, next.isValue || !target.isField
	}
	next.calls = s.calls
	return next, true
}
