package gocode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Setting is a variable or a flag that tells the controller what to watch.
type Setting struct {
	// One of Env and Flag is set. Flag has its dashes.
	Env, Flag string
	// TakesList is true only with evidence that the value is split at commas.
	TakesList bool
	// IsUnusual is set if its name does not say what it is for, and only its way into the cache's options does.
	IsUnusual bool
	// Pos is where the source spells the name.
	Pos diag.Pos
}

// WatchSettings returns the settings that the source reads as what to watch, best
// first: one that takes a list comes before one that does not. They are those of the
// first of Mains, or of all the Go if there is none.
func (c *Code) WatchSettings() []Setting {
	main := ""
	if mains := c.Mains(); len(mains) > 0 {
		main = mains[0]
	}
	return c.WatchSettingsOf(main)
}

// WatchSettingsOf is WatchSettings for one main package, as Mains spells it, and
// the packages that it imports. For "", it reads all the Go.
func (c *Code) WatchSettingsOf(main string) []Setting {
	w := c.flowOfProgram(main)
	// A flag may be defined by one string, and its value asked for by another.
	read := map[string]diag.Pos{}
	uses := map[string]use{}
	for _, n := range w.names {
		u, before := w.follow(n), uses[n.text]
		if _, isKnown := read[n.text]; u.isRead && !isKnown {
			read[n.text] = c.placeOf(n.at)
		}
		uses[n.text] = use{
			isNamed:     u.isNamed || before.isNamed,
			isSplit:     u.isSplit || before.isSplit,
			limitsCache: u.limitsCache || before.limitsCache,
		}
	}
	var settings []Setting
	for text, pos := range read {
		u := uses[text]
		setting := Setting{TakesList: u.isSplit, IsUnusual: !u.isNamed, Pos: pos}
		if isVariable(text) {
			setting.Env = text
		} else {
			setting.Flag = "--" + text
		}
		if u.isNamed || u.limitsCache {
			settings = append(settings, setting)
		}
	}
	slices.SortFunc(settings, compareSettings)
	return settings
}

func (c *Code) flowOfProgram(main string) *flow {
	if c.flows[main] == nil {
		roots := slices.DeleteFunc(c.allPackages(), func(p *pkg) bool { return main != "" && p.pattern() != main })
		c.flows[main] = c.flowOf(c.filesFrom(roots...))
	}
	return c.flows[main]
}

func isVariable(name string) bool { return name == strings.ToUpper(name) }

func isWatchName(text string) bool {
	return workload.WatchEnv.MatchString(text) || workload.WatchFlag.MatchString(text) || mayNameScope(text)
}

func compareSettings(a, b Setting) int {
	return cmp.Or(
		trueFirst(!a.IsUnusual, !b.IsUnusual),
		trueFirst(a.TakesList, b.TakesList),
		trueFirst(a.Env == "WATCH_NAMESPACE", b.Env == "WATCH_NAMESPACE"),
		trueFirst(a.Env != "", b.Env != ""),
		trueFirst(a.Flag != "--namespace", b.Flag != "--namespace"),
		cmp.Compare(a.Env+a.Flag, b.Env+b.Flag))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
