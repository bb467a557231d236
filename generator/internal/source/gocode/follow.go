package gocode

import (
	"go/ast"
	"strings"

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

// follow reports whether the program reads a setting by this string, and whether it splits the value.
func (w *flow) follow(n name) (isRead, isSplit bool) {
	seen := map[step]bool{}
	var visit func(step)
	visit = func(s step) {
		if seen[s] {
			return
		}
		seen[s] = true
		isSplit = isSplit || s.isValue && s.at == asList
		for _, m := range w.moves[s.at] {
			if m.reading != copies && (s.isValue || !m.reads(n.text)) {
				continue
			}
			isRead = isRead || m.reading == readsEnv || m.reading == definesFlag
			if next, ok := s.after(m); ok {
				visit(next)
			}
		}
	}
	visit(step{at: slot{of: n.at}})
	return isRead, isSplit
}

// reads reports whether a move takes the name for a watch setting's.
func (m move) reads(name string) bool {
	switch {
	case workload.WatchEnv.MatchString(name):
		return m.reading == readsEnv
	case m.reading == definesFlag:
		// --namespace is as often the place of a lease or a Secret.
		return strings.Contains(strings.ToLower(name+m.help), "watch")
	}
	return m.reading == readsFlag
}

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
