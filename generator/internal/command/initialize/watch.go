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

var initWatch = diag.NewNote("init-watch", "`init` guessed the watch setting, or found none.",
	"check `watch:` in the config, and test it with `bundle-gen verify`")

// watchGuess is a watch setting, and the evidence for it.
type watchGuess struct {
	workload.Watch
	from      string
	takesList bool
	// isUnusual is set if its name does not say what it is for.
	isUnusual bool
	// dead is a variable that the manifest sets and the Go source does not read, or "".
	dead string
}

func (a *adoption) findWatch() {
	if a.main == nil && len(a.code.Marked) == 0 {
		return
	}
	read := a.code.WatchSettingsOf(a.program)
	guess := guessWatch(a.main, read)
	if (!guess.IsSet() || guess.isUnusual) && a.findSwitch() {
		return
	}
	if !guess.IsSet() {
		a.report.Note(initWatch.At(nowhere, "found no watch setting, so only cluster scope is offered").
			Advise("if the controller reads one, such as WATCH_NAMESPACE, name it under `watch:`"))
		return
	}
	a.cfg.Watch = config.Watch{Env: guess.Env, Flag: guess.Flag}
	a.takesList = guess.takesList
	a.report.Note(initWatch.At(nowhere,
		"guessed that %s tells the controller what to watch, from %s", cmp.Or(guess.Env, guess.Flag), guess.from).
		Advise("`bundle-gen verify` shows whether it does"))
	a.limit = namedIn(a.main, guess.Watch)
	a.removeTwin(guess, read)
	if guess.dead != "" {
		a.report.Note(initWatch.At(nowhere,
			"ignored %s, which the manifest sets, since the Go source does not seem to read it", guess.dead).
			Advise("if a library reads it, name it under `watch:` instead"))
	}
}

// guessWatch weighs the controller's manifest, which may be nil, against the settings that the Go source reads.
func guessWatch(c *workload.Container, read []gocode.Setting) watchGuess {
	if c == nil {
		return bestOf(read)
	}
	named := cmp.Or(workload.GuessWatch(*c), handedOver(*c))
	// Emptying a setting that only seems to be ours would change the install.
	all := read
	read = slices.DeleteFunc(slices.Clone(read), func(s gocode.Setting) bool {
		isTwin := func(other gocode.Setting) bool { return areTwins(s.Env, other.Env) }
		return s.IsUnusual && isGiven(*c, s) && !slices.ContainsFunc(all, isTwin)
	})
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
	if len(read) > 0 && !isOnCommandLine && (!read[0].IsUnusual || !named.IsSet()) {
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

// handedOver returns the variable that the manifest leaves empty and hands to --namespace.
// Were that the place of something, it would have a value.
func handedOver(c workload.Container) workload.Watch {
	for _, use := range c.Flags().Uses("--namespace") {
		if v, found := c.VariableIn(use.Value); found && v.Value == "" && v.From == nil {
			return workload.Watch{Env: v.Name}
		}
	}
	return workload.Watch{}
}

// isGiven reports whether the manifest gives a setting a value.
func isGiven(c workload.Container, s gocode.Setting) bool {
	v, _ := c.Variable(s.Env)
	return v.Value != "" || v.From != nil || len(valuesOf(c, s.Flag)) > 0
}

// areTwins reports whether two variables are a pair: one for a namespace, and one for a list.
func areTwins(a, b string) bool { return a+"S" == b || a == b+"S" }

// removeTwin patches out the one of a pair that we do not set, since it would go on limiting every mode.
func (a *adoption) removeTwin(guess watchGuess, read []gocode.Setting) {
	for _, s := range read {
		if a.main == nil || !areTwins(s.Env, guess.Env) || !isGiven(*a.main, s) {
			continue
		}
		a.patchContainer(*a.main, map[string]any{"env": []map[string]string{{"name": s.Env, "$patch": "delete"}}})
		a.report.Note(initWatch.At(nowhere, "%s would limit the controller too, so a patch removes it", s.Env))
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
		isUnusual: setting.IsUnusual,
	}
}

// namedIn returns the values that the manifest, which may be nil, spells out for the setting.
func namedIn(c *workload.Container, setting workload.Watch) []string {
	if c == nil {
		return nil
	}
	values := valuesOf(*c, setting.Flag)
	if variable, _ := c.Variable(setting.Env); variable.Value != "" {
		values = append(values, variable.Value)
	}
	return slices.DeleteFunc(values, func(value string) bool { return strings.HasPrefix(value, "$(") })
}

// holdsCommas reports whether the manifest gives the setting several names in one value.
func holdsCommas(c workload.Container, setting workload.Watch) bool {
	return slices.ContainsFunc(namedIn(&c, setting), func(value string) bool {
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

// noteLiftedLimit says that the bundles empty a setting which names namespaces, and how to get that install back.
func (a *adoption) noteLiftedLimit(offered offer.Offer) {
	if len(a.limit) == 0 {
		return
	}
	list := strings.Join(a.limit, ",")
	now := "in cluster scope the bundles have the controller watch all namespaces"
	if !offered.Has(offer.AllNamespaces) {
		now = "by default the bundles have the controller watch its own namespace"
	}
	advice := "to keep that limit, pass `--install-scope namespace --watch-namespace " + list + "` to `bundle-gen render`"
	if !a.cfg.HasOwnChart() {
		advice += ", or `--set 'installScope=namespace,watchNamespace={" + list + "}'` to Helm"
	}
	switch isList := strings.Contains(list, ","); {
	case !isList && !offered.Has(offer.SingleNamespace):
		advice = "to keep that limit, install it in " + list
	case isList && (!a.takesList || !offered.Has(offer.MultiNamespace)):
		advice += ", once `installModes` has MultiNamespace"
	}
	a.report.Note(initWatch.At(nowhere,
		"the manifest has %s=%s, but %s", cmp.Or(a.cfg.Watch.Env, a.cfg.Watch.Flag), list, now).Advise("%s", advice))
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
