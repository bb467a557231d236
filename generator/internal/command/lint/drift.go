package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Kept is what one install of a kept chart is held against.
type Kept struct {
	// Path and Name are the chart's.
	Path, Name string
	// Config says what is generated into it.
	Config config.KeptChart
	// HasCRDFolder is set if it has files in crds/, and CanWriteCRDs if keptChart.crds could write the CRDs there.
	HasCRDFolder, CanWriteCRDs bool
	// Sources is the install that the sources give in the same mode, and Controller is theirs, or nil.
	Sources    *install.Install
	Controller *workload.Container
}

var _ = define(chartDrift, diag.Kind{
	ID:       "chart-drift",
	Severity: diag.Error,
	Summary:  "A kept chart lacks a permission, a CRD version, a field or a webhook that the sources have.",
	Details:  "It is a warning if the chart has more than the sources.",
	Remedy: "switch it on under keptChart.values, copy it from the sources, " +
		"or include the partial that generates it",
})

func chartDrift(p *pass) {
	kept, isKept := p.Kept[p.Install]
	if !isKept {
		return
	}
	d := drift{pass: p, Kept: kept}
	d.compareCRDs()
	// If the chart has missed the watch list, all that it has in other namespaces differs for that one cause.
	if d.isTold() || d.Mode == offer.OwnNamespace {
		d.compareRights()
		d.compareWebhooks()
	}
}

// drift is the comparison of one install of the chart with the sources' install.
type drift struct {
	*pass
	Kept
}

// lacks reports what only the sources have.
func (d drift) lacks(pos diag.Pos, subject, remedy, format string, args ...any) {
	d.inMode(d.found(pos, format, args...).On(subject).Advise("%s", remedy))
}

// exceeds reports what only the chart has.
func (d drift) exceeds(pos diag.Pos, subject, format string, args ...any) {
	d.inMode(d.found(pos, format, args...).On(subject).As(diag.Warning).
		Advise("take that out of the chart, or add it to the sources; " +
			"if only an option of the chart needs it, list this finding under lint.ignore"))
}

// placeOf returns the chart's file with an object of one of the kinds, or else the chart.
func (d drift) placeOf(wanted ...object.GroupKind) diag.Pos {
	if found := d.OfKind(wanted...); len(found) > 0 {
		return found[0].Pos
	}
	return diag.Pos{File: d.Path}
}

// isTold reports whether the chart has its controller watch what the sources' does, and a finding if not.
func (d drift) isTold() bool {
	if d.Controller == nil || !d.Confined() || !d.Sources.Setting.IsSet() {
		return true
	}
	controller, _ := d.Counterpart(*d.Controller)
	if controller == nil {
		return true
	}
	list, told := d.Watches(controller)
	// A chart may keep its controller at home by a setting that the config does not know.
	mayKnow := list.Unknown || !told && d.Mode == offer.OwnNamespace
	if mayKnow || list.Value == strings.Join(d.Watch, ",") {
		return true
	}
	d.inMode(d.found(controller.Pos, "the chart does not tell it to watch the namespaces that it is given").
		On(controller.Label()).
		Advise("%s", d.orPartial("correct keptChart.namespaceValues or the chart's template", "watch")))
	return false
}

func (d drift) compareRights() {
	if d.Controller == nil {
		return
	}
	inChart, _ := d.Counterpart(*d.Controller)
	inSources, _ := d.Sources.Counterpart(*d.Controller)
	if inSources == nil {
		return
	}
	if inChart == nil {
		d.inMode(d.found(diag.Pos{File: d.Path}, "the chart runs no controller").
			Advise("switch it on under keptChart.values"))
		return
	}
	chart, sources := grantsOf(d.Install, inChart), grantsOf(d.Sources, inSources)

	pos := inChart.Pos
	byRules := func(a, b rbac.Grant) int { return len(a.Rules) - len(b.Rules) }
	if len(chart) > 0 {
		main := slices.MaxFunc(chart, byRules)
		pos = cmp.Or(main.Role, main.Binding).Pos
	}
	for _, e := range beyond(sources, chart) {
		source := e.origin.String()
		if strings.Contains(e.origin.Via, "workload/") { // sources without a workload get ours
			source = "the standard Deployment's role for leader election"
		}
		d.lacks(pos, e.subject(), d.toAdd("rbac"), "the chart does not let the controller %s%s, which %s grants",
			e, d.placeUnlike(e, chart), source)
	}
	for _, e := range beyond(chart, sources) {
		d.exceeds(e.origin, e.subject(), "the chart lets the controller %s%s, and the sources do not",
			e, d.placeUnlike(e, sources))
	}
}

// placeUnlike says where a right holds, if the other side has it elsewhere.
func (d drift) placeUnlike(e excess, others grants) string {
	switch {
	case !rbac.Allows(others.anywhere(), e.first):
		return ""
	case e.namespace == "":
		return " in every namespace"
	case e.namespace == d.Namespace:
		return " in its own namespace"
	case slices.Contains(d.Watched, e.namespace):
		return " in the watched namespaces"
	}
	return " in " + e.namespace
}

// grants are those of one controller.
type grants []rbac.Grant

// ownName stands for the name of an install's own object, which the chart may make in another way.
const ownName = "(its own)"

func grantsOf(r *install.Install, controller *install.Object) grants {
	isOwn := func(name string) bool {
		return slices.ContainsFunc(r.Objects, func(o *install.Object) bool { return o.Name() == name && !o.Is(kinds.CRD) })
	}
	all := grants(slices.Clone(r.GrantsTo(controller.Account())))
	for i := range all {
		all[i].Rules = rbac.Singles(all[i].Rules)
		for j, right := range all[i].Rules {
			if len(right.ResourceNames) > 0 && isOwn(right.ResourceNames[0]) {
				all[i].Rules[j].ResourceNames = []string{ownName}
			}
		}
	}
	return all
}

// in returns the rules that hold in a namespace, or everywhere if that is "".
func (all grants) in(namespace string) []rbac.Rule {
	var rules []rbac.Rule
	for _, g := range all {
		if g.Namespace() == "" || g.Namespace() == namespace {
			rules = append(rules, g.Rules...)
		}
	}
	return rules
}

func (all grants) anywhere() []rbac.Rule {
	var rules []rbac.Rule
	for _, g := range all {
		rules = append(rules, g.Rules...)
	}
	return rules
}

// excess is some verbs on one resource, which one side has and the other lacks.
type excess struct {
	first     rbac.Rule
	verbs     []string
	origin    diag.Pos
	namespace string
}

func (e excess) String() string {
	return strings.Join(distinct(e.verbs), ", ") + " " + rbac.Describe(e.first)
}

// subject is what lint.ignore can name, as for verify's findings.
func (e excess) subject() string {
	return "Resource/" + strings.TrimPrefix(rbac.Names([]rbac.Rule{e.first})[0], "/")
}

// beyond returns what the grants allow and the others do not, in the same place.
func beyond(all, others grants) []excess {
	found := map[string]excess{}
	for _, g := range all {
		for _, right := range rbac.Missing(others.in(g.Namespace()), g.Rules) {
			e, isKnown := found[rbac.Describe(right)]
			if !isKnown {
				e = excess{first: right, origin: g.OriginOf(right), namespace: g.Namespace()}
			}
			e.verbs = append(e.verbs, right.Verbs...)
			found[rbac.Describe(right)] = e
		}
	}
	var ordered []excess
	for _, key := range slices.Sorted(maps.Keys(found)) {
		ordered = append(ordered, found[key])
	}
	return ordered
}
