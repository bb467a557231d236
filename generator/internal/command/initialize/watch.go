package initialize

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var initWatch = diag.NewNote("init-watch", "`init` guessed the watch setting, or found none.", "")

func (a *adoption) findWatch() {
	if a.main == nil && len(a.code.packages) == 0 {
		return
	}
	var setting workload.Watch
	from := "the controller's manifest"
	if a.main != nil {
		setting = workload.GuessWatch(*a.main)
	}
	if !setting.IsSet() {
		setting, from = a.code.watchSetting()
	}
	if !setting.IsSet() {
		a.report.Note(initWatch.At(nowhere, "found no watch setting, so only cluster scope is offered").
			Advise("if the binary reads one, such as WATCH_NAMESPACE, name it under `watch:`"))
		return
	}
	a.cfg.Watch = config.Watch{Env: setting.Env, Flag: setting.Flag}
	a.report.Note(initWatch.At(nowhere,
		"guessed that %s tells the controller what to watch, from %s", cmp.Or(setting.Env, setting.Flag), from).
		Advise("if it takes no list, leave MultiNamespace out of `installModes`"))
}

// watchSetting returns the setting that the Go source mentions, and where.
func (code goSource) watchSetting() (workload.Watch, string) {
	var variables []string
	flags := slices.Clone(code.flags)
	for _, text := range slices.Sorted(maps.Keys(code.literals)) {
		switch {
		case workload.WatchEnv.MatchString(text):
			variables = append(variables, text)
		case strings.HasPrefix(text, "watch-"): // a flag's name is often a constant, far from its help
			flags = append(flags, text)
		}
	}
	variables = object.Narrow(variables, func(name string) bool { return name == "WATCH_NAMESPACE" })
	if len(variables) > 0 {
		return workload.Watch{Env: variables[0]}, code.literals[variables[0]].String()
	}
	for _, name := range flags {
		if workload.WatchFlag.MatchString(name) || name == "namespace" {
			return workload.Watch{Flag: "--" + name}, code.literals[name].String()
		}
	}
	return workload.Watch{}, ""
}
