package initialize

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var guessedController = diag.NewNote("init-controller", "`init` guessed which workload is the controller.",
	"if it is another, name that under `controller:`")

var (
	electsLeader   = regexp.MustCompile(`(?i)leader.?elect`)
	controllerLike = regexp.MustCompile(`(controller|manager|operator)$`)
)

func hasWatchSetting(c workload.Container) bool { return workload.GuessWatch(c).IsSet() }

func mentionsElection(c workload.Container) bool { return electsLeader.Match(object.JSON(c.Node())) }

// helperLike are the workloads that an operator has beside its controller, and that may elect a leader too.
var helperLike = regexp.MustCompile(`(^|-)(webhooks?|admission|cainjector|cert-controller|metrics|ui|dashboard)(-|$)`)

// likeliest returns the workloads that look most like the controller. A name that was given wins.
func (a *adoption) likeliest() []workload.Workload {
	all := bundle.Candidates(a.objects)
	// In "widget", "widget-api" and "widget-agent", the first is the operator itself.
	isStem := func(w workload.Workload) bool {
		return slices.ContainsFunc(all, func(other workload.Workload) bool {
			return strings.HasPrefix(other.Name(), w.Name()+"-")
		})
	}
	return object.Narrow(all,
		func(w workload.Workload) bool { return w.Name() == a.Controller },
		func(w workload.Workload) bool { return !helperLike.MatchString(w.Name()) },
		func(w workload.Workload) bool { return slices.ContainsFunc(w.Containers(), mentionsElection) },
		func(w workload.Workload) bool { return slices.ContainsFunc(w.Containers(), hasWatchSetting) },
		func(w workload.Workload) bool { return controllerLike.MatchString(w.Name()) },
		func(w workload.Workload) bool { return !w.Is(kinds.DaemonSet) },
		func(w workload.Workload) bool { return a.code != nil && slices.Contains(a.repoNames(), w.Name()) },
		isStem,
		func(w workload.Workload) bool { return shareAWord(ownWords(w.Name()), a.words) })
}

func (a *adoption) findController() {
	all := bundle.Candidates(a.objects)
	var names []string
	for _, w := range all {
		names = append(names, w.Name())
	}
	left := a.likeliest()
	switch {
	case a.Controller != "" && !slices.Contains(names, a.Controller):
		a.report.Errorf(nowhere, "--controller: the sources have no workload %q%s",
			a.Controller, diag.Suggest(a.Controller, names))
		return
	case len(left) > 1:
		a.report.Errorf(nowhere, "several workloads could be the controller: %s; "+
			"name the main one with --controller, which sets `controller:` in the config", strings.Join(names, ", "))
		return
	case len(left) == 0:
		return
	}

	chosen := left[0]
	if len(chosen.Containers()) == 0 {
		a.report.Errorf(chosen.Pos, "%s has no containers; add the controller's", chosen.ID())
		return
	}
	a.main = new(chosen.Main(hasWatchSetting))
	if len(all) == 1 {
		return
	}
	a.cfg.Controller = chosen.Name()
	isNamesake := func(w workload.Workload) bool { return w != chosen && w.Name() == chosen.Name() }
	if slices.ContainsFunc(all, isNamesake) {
		a.cfg.Controller = chosen.ID().Label()
	}
	if a.Controller == "" {
		a.report.Note(guessedController.At(nowhere,
			"guessed that %s is the controller, of %d workloads", chosen.ID(), len(all)).On(chosen.ID().Label()))
	}
}
