package initialize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

var initWatch = diag.NewNote("init-watch", "`init` guessed the watch setting, or found none.", "")

// watchGuess is a watch setting, and the evidence for it.
type watchGuess struct {
	workload.Watch
	from      string
	takesList bool
	// dead is a variable that the manifest sets and the Go source does not read, or "".
	dead string
}

func (a *adoption) findWatch() {
	if a.main == nil && len(a.code.Marked) == 0 {
		return
	}
	guess := guessWatch(a.main, a.code.WatchSettingsOf(a.program))
	if !guess.IsSet() {
		a.report.Note(initWatch.At(nowhere, "found no watch setting, so only cluster scope is offered").
			Advise("if the binary reads one, such as WATCH_NAMESPACE, name it under `watch:`"))
		return
	}
	a.cfg.Watch = config.Watch{Env: guess.Env, Flag: guess.Flag}
	a.takesList = guess.takesList
	a.report.Note(initWatch.At(nowhere,
		"guessed that %s tells the controller what to watch, from %s", cmp.Or(guess.Env, guess.Flag), guess.from).
		Advise("`bundle-gen verify` shows whether it does"))
	if guess.dead != "" {
		a.report.Note(initWatch.At(nowhere,
			"passed over %s, which the manifest sets, since the Go source does not seem to read it", guess.dead).
			Advise("if a library reads it, name it under `watch:` instead"))
	}
}

// guessWatch weighs the controller's manifest, which may be nil, against the settings that the Go source reads.
func guessWatch(c *workload.Container, read []gocode.Setting) watchGuess {
	if c == nil {
		return bestOf(read)
	}
	named := workload.GuessWatch(*c)
	handovers := bundle.WatcherOf(named, *c).Handovers
	// One that the manifest sets and the source reads must be ours, or it would go on limiting every mode.
	for _, setting := range read {
		guess := fromSource(setting)
		isSetting := func(flag string) bool { return strings.TrimLeft(flag, "-") == strings.TrimLeft(guess.Flag, "-") }
		if slices.ContainsFunc(handovers, isSetting) {
			guess.Watch = named
		}
		if guess.IsIn(*c) {
			guess.takesList = guess.takesList || holdsCommas(*c, guess.Watch)
			return guess
		}
	}
	// A program refuses a flag that it does not know, so a flag in the manifest has a reader, if only in a library.
	isOnCommandLine := named.Flag != "" || len(handovers) > 0
	if len(read) > 0 && !isOnCommandLine {
		guess := bestOf(read)
		guess.dead = named.Env
		return guess
	}
	return watchGuess{
		Watch:     named,
		from:      "the controller's manifest",
		takesList: holdsCommas(*c, named) || isRepeated(*c, named.Flag),
	}
}

func bestOf(read []gocode.Setting) watchGuess {
	if len(read) == 0 {
		return watchGuess{}
	}
	return fromSource(read[0])
}

func fromSource(setting gocode.Setting) watchGuess {
	return watchGuess{
		Watch:     workload.Watch{Env: setting.Env, Flag: setting.Flag},
		from:      setting.Pos.String(),
		takesList: setting.TakesList,
	}
}

// holdsCommas reports whether the manifest gives the setting several names in one value.
func holdsCommas(c workload.Container, setting workload.Watch) bool {
	variable, _ := c.Variable(setting.Env)
	values := append(valuesOf(c, setting.Flag), variable.Value)
	return slices.ContainsFunc(values, func(value string) bool {
		return strings.Contains(strings.Trim(value, ", "), ",")
	})
}

func isRepeated(c workload.Container, flag string) bool {
	return len(slices.Compact(valuesOf(c, flag))) > 1
}

// valuesOf returns the values that the manifest gives a flag, without the empty ones.
func valuesOf(c workload.Container, flag string) []string {
	var values []string
	for _, use := range c.Flags().Uses(flag) {
		value := use.Value
		if variable, ok := c.VariableIn(value); ok && variable.From == nil {
			value = variable.Value
		}
		if value != "" {
			values = append(values, value)
		}
	}
	return values
}

// findModes takes MultiNamespace out of those that the default would offer, unless the setting takes a list.
func (a *adoption) findModes(offered []offer.Mode) {
	if a.takesList || !slices.Contains(offered, offer.MultiNamespace) {
		return
	}
	isMulti := func(mode offer.Mode) bool { return mode == offer.MultiNamespace }
	a.cfg.InstallModes = slices.DeleteFunc(slices.Clone(offered), isMulti)
	a.report.Note(initWatch.At(nowhere,
		"found no sign that %s takes a list, so MultiNamespace is not offered",
		cmp.Or(a.cfg.Watch.Env, a.cfg.Watch.Flag)).
		Advise("if it does, add that mode to `installModes`, and try it with `bundle-gen verify`"))
}
