package verify

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

// judge turns observations into findings: one for each cause, however many requests and modes show it.
type judge struct {
	plan    *plan.Plan
	cfg     *config.Config
	ignores diag.Ignores
	// whole is the install in cluster scope, where the controller has all that the sources give it, as grants.
	whole   *install.Install
	grants  rbac.Grants
	account rbac.Subject
	// settings returns the watch settings that the Go source reads.
	settings func() []gocode.Setting
	// kept is the chart that is tried, if it is written by hand.
	kept *chart.Chart
}

func newJudge(p *plan.Plan, ignores diag.Ignores) (*judge, error) {
	j := &judge{plan: p, cfg: p.Config, ignores: ignores}
	j.settings = sync.OnceValue(j.readSettings)
	if p.Controller == nil {
		return j, nil
	}
	whole, err := install.FromPlan(p, p.BaseInstall(), nil)
	if err != nil {
		return nil, err
	}
	j.whole = whole
	j.account = rbac.Account(whole.Namespace, p.Controller.Workload.AccountName())
	j.grants = whole.GrantsTo(j.account)
	return j, nil
}

// readSettings reads the Go of the module that the controller lies in.
func (j *judge) readSettings() []gocode.Setting {
	main := j.cfg.Path(j.cfg.Verify.Main)
	for dir := main; config.RealPath(dir) != config.RealPath(filepath.Join(dir, "..")); dir = filepath.Join(dir, "..") {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
			continue
		}
		code := gocode.Scan(dir)
		for _, each := range code.Mains() {
			if config.RealPath(filepath.Join(dir, each)) == config.RealPath(main) {
				return code.WatchSettingsOf(each)
			}
		}
		return code.WatchSettings()
	}
	return nil
}

func (j *judge) whyNotRun() diag.Finding {
	if j.plan.Controller == nil {
		return notRun.At(diag.Pos{}, "the service has no controller, so it is only installed")
	}
	example := "./cmd"
	if mains := gocode.Scan(j.cfg.Dir).Mains(); len(mains) > 0 {
		example = mains[0]
	}
	return notRun.At(j.cfg.Pos("verify.main"), "the bundle is only installed, and no controller runs").
		Advise("name its package with `verify: {main: %s}`, or pass --binary", example)
}

// symptom is one sign of a cause, in one mode.
type symptom struct {
	cause
	in   *observation
	rule diag.Kind
	// object is the Kind/name that the finding is about, which lint.ignore can name.
	object string
	// request is the one that shows it, if one does.
	request *request
	// slip is set if the reason is misbound.
	slip *slip
	// finding is set where the symptom needs no others to be told.
	finding diag.Finding
}

// cause is what the symptoms of one finding share.
type cause struct {
	reason reason
	// subject tells the causes of one reason apart, such as the resource on which a right is missing.
	subject string
}

func (j *judge) isIgnored(s symptom) bool {
	hides := func(object string) bool {
		return len(j.ignores.Filter([]diag.Finding{{ID: s.rule.ID, Object: object}})) == 0
	}
	return hides(s.object) || s.slip != nil && hides(s.slip.binding)
}

// isDoomed reports whether something stands in the controller's way that waiting will not remove.
func (j *judge) isDoomed(o *observation) bool {
	return slices.ContainsFunc(j.obstacles(o), func(s symptom) bool { return !s.reason.isCuredByRight() })
}

// isCuredByRight reports whether the finding for a denied request would ask for the right.
func (j *judge) isCuredByRight(o *observation, r request) bool {
	symptoms := j.ofDenial(o, r)
	isOther := func(s symptom) bool { return j.isIgnored(s) || !s.reason.isCuredByRight() }
	return !slices.ContainsFunc(symptoms, isOther)
}

// obstacles returns the symptoms that would explain why a controller does not work, less those that are ignored.
func (j *judge) obstacles(o *observation) []symptom {
	var all []symptom
	for _, r := range o.refusals {
		all = append(all, j.ofRefusal(o, r))
	}
	for _, r := range o.requests {
		if r.denial != "" {
			all = append(all, j.ofDenial(o, r)...)
		}
	}
	all = append(all, j.missingKinds(o, isDecisive)...)
	return slices.DeleteFunc(all, j.isIgnored)
}

// symptoms returns all of one mode. That the controller ends or does nothing counts only if no obstacle explains it.
func (j *judge) symptoms(o *observation) []symptom {
	all := j.obstacles(o)
	if len(all) == 0 && o.ran && !o.unfinished {
		all = j.effects(o)
	}
	all = append(all, j.asides(o)...)
	return slices.DeleteFunc(all, j.isIgnored)
}

func (j *judge) result(observations []*observation, strict bool) Result {
	var symptoms []symptom
	for _, o := range observations {
		symptoms = append(symptoms, j.symptoms(o)...)
	}
	j.blameTheList(symptoms, observations)

	var result Result
	var told []cause
	for _, s := range symptoms {
		if slices.Contains(told, s.cause) {
			continue
		}
		told = append(told, s.cause)
		alike := slices.DeleteFunc(slices.Clone(symptoms), func(other symptom) bool { return other.cause != s.cause })
		f := j.explain(alike)
		if modes := modesOf(alike); len(modes) < len(observations) {
			f.Modes = modes
		}
		result.Findings = append(result.Findings, f)
	}
	for _, o := range observations {
		fails := func(s symptom) bool { return s.in == o && (strict || s.rule.Severity == diag.Error) }
		mode := Mode{Mode: string(o.planned.Mode), Ran: o.ran}
		mode.Passed = !o.unfinished && !slices.ContainsFunc(symptoms, fails)
		if mode.Passed {
			mode.ReconcileError = o.lastingError()
		}
		mode.Used, mode.Unused = o.rights()
		result.Modes = append(result.Modes, mode)
	}
	return result
}

func modesOf(symptoms []symptom) []string {
	var modes []string
	for _, s := range symptoms {
		modes = append(modes, string(s.in.planned.Mode))
	}
	return slices.Compact(modes)
}

// blameTheList renames what goes wrong only with several namespaces. A controller
// that takes no list may as well end over one, or fall back on watching everything.
func (j *judge) blameTheList(symptoms []symptom, observations []*observation) {
	hasOne := func(o *observation) bool { return o.ran && len(o.planned.Watch) == 1 }
	if !slices.ContainsFunc(observations, hasOne) {
		return
	}
	for i, s := range symptoms {
		isShownByOne := func(other symptom) bool { return other.cause == s.cause && hasOne(other.in) }
		canBeTheList := s.reason == ignoresWatch || s.reason == ended || s.reason == stalled
		if canBeTheList && s.in.planned.Mode == offer.MultiNamespace && !slices.ContainsFunc(symptoms, isShownByOne) {
			symptoms[i].cause = cause{reason: takesNoList}
		}
	}
}

// uncalled returns a note on the webhooks that nothing reached in any mode, if there are some.
func (j *judge) uncalled(observations []*observation) []diag.Finding {
	var names []string
	for _, o := range observations {
		names = append(names, o.uncalled...)
	}
	names = slices.DeleteFunc(distinct(names), func(name string) bool {
		return slices.ContainsFunc(observations, func(o *observation) bool { return slices.Contains(o.called, name) })
	})
	if len(names) == 0 {
		return nil
	}
	note := untried.At(j.cfg.Pos("verify.samples"), "nothing reached the webhook %s", strings.Join(names, ", "))
	return []diag.Finding{note.Advise("add a sample that does")}
}

// controller returns the Kind/name of the controller's workload.
func (j *judge) controller() string { return j.plan.Controller.Workload.ID().Label() }
