package initialize

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
)

func (a *adoption) findWatch() {
	if a.main == nil && len(a.code.packages) == 0 {
		return
	}
	from := "the controller's manifest"
	if a.main != nil {
		a.cfg.Watch = bundle.GuessWatch(*a.main)
	}
	if !a.cfg.Watch.IsSet() {
		a.cfg.Watch, from = a.code.watchSetting()
	}
	if watch := a.cfg.Watch; watch.IsSet() {
		a.notef("guessed that %s tells the controller what to watch, from %s; if it takes no list, leave MultiNamespace out of `installModes`", watch.Env+watch.Flag, from)
	} else {
		a.notef("found no watch setting, so only cluster scope is offered; if the binary reads one, such as WATCH_NAMESPACE, name it under `watch:`")
	}
}

// watchSetting returns the setting that the Go source mentions, and where.
func (code goSource) watchSetting() (config.Watch, string) {
	literals := slices.Sorted(maps.Keys(code.literals))
	envs := slices.DeleteFunc(slices.Clone(literals), func(s string) bool { return !bundle.WatchEnv.MatchString(s) })
	if envs = bundle.Narrow(envs, func(s string) bool { return s == "WATCH_NAMESPACE" }); len(envs) > 0 {
		return config.Watch{Env: envs[0]}, code.literals[envs[0]].String()
	}
	// A flag's name is often a constant, far from its help.
	named := slices.DeleteFunc(literals, func(s string) bool { return !strings.HasPrefix(s, "watch-") })
	for _, name := range slices.Concat(code.flags, named) {
		if bundle.WatchFlag.MatchString(name) || name == "namespace" {
			return config.Watch{Flag: "--" + name}, code.literals[name].String()
		}
	}
	return config.Watch{}, ""
}
