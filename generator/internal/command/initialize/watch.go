package initialize

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var initWatch = diag.NewNote("init-watch", "`init` guessed the watch setting, or found none.", "")

func (a *adoption) findWatch() {
	if a.main == nil && len(a.code.Marked) == 0 {
		return
	}
	var setting workload.Watch
	from := "the controller's manifest"
	if a.main != nil {
		setting = workload.GuessWatch(*a.main)
	}
	if read := a.code.WatchSettings(); !setting.IsSet() && len(read) > 0 {
		setting, from = workload.Watch{Env: read[0].Env, Flag: read[0].Flag}, read[0].Pos.String()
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
