package initialize

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// flaw is what speaks against a candidate once it is read.
type flaw struct {
	doubt int
	// text completes "it ...".
	text string
}

var (
	lacksCRDs     = flaw{15, "lacks the CRDs"}
	needsOthers   = flaw{20, "needs the CRDs of another product"}
	lacksRoles    = flaw{40, "binds roles that it lacks"}
	isConfined    = flaw{45, "is for one namespace only"}
	isOfOther     = flaw{150, "seems to install something else"}
	lacksRights   = flaw{200, "grants its workload no permissions"}
	isSample      = flaw{250, "seems to be a sample"}
	lacksWorkload = flaw{300, "has no workload"}
)

// Any flaw but a failure leaves something to adopt.
const (
	doubtOfBadPlan    = 400
	doubtOfUnreadable = 1000
)

// maxTries limits how many candidates are read, since each takes up to seconds.
const maxTries = 16

// attempt is a candidate that was read.
type attempt struct {
	candidate
	*adoption
	flaw flaw
	// err says why it cannot be adopted as it is, or is nil.
	err error
}

func (t attempt) total() int { return t.doubt + t.flaw.doubt }

// chooseInstall reads the candidates in their order, until none that is left can beat the best.
func (a *adoption) chooseInstall(ctx context.Context, candidates []candidate) {
	var tried []attempt
	best := 0
	for _, c := range candidates[:min(len(candidates), maxTries)] {
		if len(tried) > 0 && c.doubt >= tried[best].total() || ctx.Err() != nil {
			break
		}
		tried = append(tried, a.try(ctx, c))
		if tried[len(tried)-1].total() < tried[best].total() {
			best = len(tried) - 1
		}
	}
	if a.report.Add(ctx.Err()); a.report.Failed() {
		return
	}

	chosen := tried[best]
	if a.report.Add(refusal(tried, best)); a.report.Failed() {
		return
	}
	if isAside(chosen.place) && chosen.isPoor() {
		return // it shows what the operator manages, or what its tests need
	}

	report := a.report
	a.noteChoice(chosen, tried[:best], candidates)
	report.Merge(chosen.report)
	*a = *chosen.adoption
	a.report = report
}

func (t attempt) isPoor() bool { return t.flaw.doubt >= isOfOther.doubt }

// refusal returns an error if the best attempt would only stand in for an install that needs mending:
// as a part of it, as something else, or with a standard Deployment.
func refusal(tried []attempt, best int) error {
	chosen := tried[best]
	if !chosen.isPoor() {
		return nil
	}
	for i, t := range tried {
		switch {
		case isAside(t.place):
		case t.err != nil && (i < best || chosen.flaw == lacksWorkload || chosen.flaw.doubt == doubtOfUnreadable):
			return t.failure()
		case t.form == asChart && t.flaw == lacksWorkload && chosen.flaw == lacksWorkload:
			return t.withOwnConfig(diag.Errorf(diag.Pos{File: t.chart.Path},
				"it renders no workload with its default values; enable the controller under sources.chart.values"))
		}
	}
	return nil
}

// failure adds the next thing to try to the error.
func (t attempt) failure() error {
	switch {
	case t.form == asChart: // its errors say it
		return t.err
	case strings.HasSuffix(t.place, kubebuilderPlace):
		return withAdvice(t.err,
			"fix this first (`make manifests` writes the generated files that it lists), "+
				"or name another source with --from")
	}
	return withAdvice(t.err, "or name another source with --from")
}

func (a *adoption) try(ctx context.Context, c candidate) attempt {
	a.say("reading %s", a.layout.path(c.place))
	t := attempt{candidate: c, adoption: a.fork()}
	t.useModuleOf(c.place)
	t.readCandidate(ctx, c)
	if t.report.Failed() {
		t.err, t.flaw.doubt = oneError(t.report), doubtOfUnreadable
		return t
	}
	if len(bundle.Candidates(t.objects)) == 0 {
		t.flaw = lacksWorkload
		return t
	}
	before := len(t.objects)
	t.addCommittedCRDs()
	if len(t.objects) > before {
		t.flaw = lacksCRDs
	}

	// Which of its workloads is the controller is a question for later, when it is chosen.
	trial := t.fork()
	likeliest := trial.likeliest()[0]
	trial.cfg.Controller = likeliest.ID().Label()
	if len(likeliest.Containers()) > 0 {
		trial.main = new(likeliest.Main(hasWatchSetting))
		trial.replaceUnpullable()
	}
	trial.cfg.Name = cmp.Or(trial.cfg.Name, "trial")
	trial.findOutput()
	trial.steady(trial.report)
	p := trial.plan(nil, trial.report)
	if p == nil {
		t.err, t.flaw.doubt = oneError(trial.report), doubtOfBadPlan
		return t
	}
	if found, hasOne := t.flawOf(p); hasOne {
		t.flaw = found
	}
	return t
}

func (a *adoption) readCandidate(ctx context.Context, c candidate) {
	places := []string{c.place}
	switch c.form {
	case asChart:
		a.readChart(ctx, a.layout.path(c.place))
		return
	case asFolder:
		places = a.layout.filesAround(c.place)
	case asLocalParts:
		places = a.layout.contentsOf(c.place).local
	case asKustomization, asFile:
	}
	for _, place := range places {
		a.read(a.layout.path(place))
	}
}

func (a *adoption) flawOf(p *plan.Plan) (flaw, bool) {
	hasRules := func(b rbac.Binding) bool { return b.Role == nil || len(b.Rules) > 0 }
	hasRights := slices.ContainsFunc(p.Access.OfWorkload(p.Controller.Workload), hasRules)
	isOfOthers := func(o *object.Object) bool {
		kind := o.ID().GroupKind
		return kinds.Spellings[kind.Group] == nil && !kinds.IsBuiltin(kind) && !p.Catalog.Defines(kind)
	}
	switch {
	case !a.isOwn(p) && !hasRights:
		return isSample, true
	case !a.isOwn(p):
		return isOfOther, true
	case !hasRights:
		return lacksRights, true
	case slices.ContainsFunc(p.Access.OfWorkload(p.Controller.Workload), isDangling):
		return lacksRoles, true
	case slices.Equal(p.Offer.Modes, []offer.Mode{offer.OwnNamespace}):
		return isConfined, true
	case slices.ContainsFunc(p.Objects, isOfOthers):
		return needsOthers, true
	}
	return flaw{}, false
}

// isDangling reports whether a binding's role is neither in the install nor one that every cluster has.
func isDangling(b rbac.Binding) bool {
	return !b.Known && !strings.HasPrefix(b.Ref.Name, "system:") && b.Ref.Namespace != "kube-system"
}

// isOwn reports whether an install looks like that of this repository's program.
func (a *adoption) isOwn(p *plan.Plan) bool {
	groups := groupsOf(a.code)
	isOwnGroup := func(group string) bool { return slices.Contains(groups, group) }
	names := p.Controller.Workload.Name() + " " + p.Controller.Image()
	return slices.ContainsFunc(grantedGroups(p.Objects), isOwnGroup) || shareAWord(ownWords(names), a.words)
}

// maxPassedOver is how many of the likelier candidates get a note.
const maxPassedOver = 3

func (a *adoption) noteChoice(chosen attempt, likelier []attempt, all []candidate) {
	for _, t := range likelier[:min(len(likelier), maxPassedOver)] {
		if t.err != nil {
			a.report.Note(passedOver.At(nowhere, "skipped %s: %s", a.layout.path(t.place), firstLine(t.err)))
		}
	}
	if chosen.flaw == lacksRoles {
		a.report.Note(guessedSource.At(nowhere, "%s %s", a.describe(chosen), chosen.flaw.text).
			Advise("unless the Go markers give those, `bundle-gen lint` names them"))
	}
	var others []string
	for _, c := range all {
		if c.place != chosen.place && !c.isPart && !isAside(c.place) && !slices.Contains(others, c.place) {
			others = append(others, c.place)
		}
	}
	note := guessedSource.At(nowhere,
		"guessed that the install is %s%s", a.describe(chosen), why(chosen, likelier, others))
	if len(others) > 0 {
		a.report.Note(note.Advise("--from names another, such as %s", some(others)))
	} else {
		a.report.Note(note.Advise("--from names another"))
	}
}

func (a *adoption) describe(t attempt) string {
	path := a.layout.path(t.place)
	switch t.form {
	case asChart:
		return "the chart " + path
	case asFolder:
		return path + " with the files around it"
	case asLocalParts:
		return path + " without its remote bases and its own changes"
	case asKustomization, asFile:
	}
	return path
}

func why(chosen attempt, likelier []attempt, others []string) string {
	var reasons []string
	likelier = slices.DeleteFunc(slices.Clone(likelier), func(t attempt) bool { return t.isPart })
	for _, t := range likelier[:min(len(likelier), maxPassedOver)] {
		text := t.flaw.text
		if t.err != nil {
			text = "cannot be used"
		}
		reasons = append(reasons, fmt.Sprintf("%s %s", t.place, text))
	}
	switch {
	case len(reasons) > 0:
		return ", since " + strings.Join(reasons, ", and ")
	case len(others) == 0:
		return ""
	case strings.HasSuffix(chosen.place, kubebuilderPlace):
		return ", since that is where kubebuilder keeps it"
	}
	return ", since its name and form are the most usual for the main install"
}

// some lists the first few of many.
func some(items []string) string {
	const few = 4
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few-1], ", "), len(items)-few+1)
}
