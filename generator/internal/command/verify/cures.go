package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

// explain makes one finding of the symptoms of one cause.
func (j *judge) explain(symptoms []symptom) diag.Finding {
	// A denied request says more than what came of it.
	first := symptoms[max(slices.IndexFunc(symptoms, func(s symptom) bool { return s.request != nil }), 0)]
	tell := map[reason]func([]symptom, diag.Finding) diag.Finding{
		ignoresWatch:        j.tellIgnoresWatch,
		takesNoList:         j.tellTakesNoList,
		readsEverywhere:     j.tellReadsEverywhere,
		missingRight:        j.tellMissingRight,
		misbound:            tellMisbound,
		needsOwnNamespace:   j.tellNeedsOwnNamespace,
		needsOtherNamespace: j.tellNeedsOtherNamespace,
		dropped:             j.tellDropped,
		unknownScope:        j.tellUnknownScope,
		narrowed:            j.tellNarrowed,
		lostInFormat:        j.tellLostInFormat,
	}[first.reason]
	if tell == nil {
		return first.finding
	}
	f := first.rule.At(j.cfg.Pos("watch"), "").On(first.object)
	f.Evidence = first.finding.Evidence
	if first.request != nil {
		f.Evidence = evidenceOf(first, symptoms)
	}
	return tell(symptoms, f)
}

// evidenceOf shows a few of the denied requests of one mode, and what the controller said of them.
func evidenceOf(first symptom, all []symptom) []string {
	var asked, resources []string
	for _, s := range all {
		if s.in == first.in && s.request != nil {
			asked = append(asked, s.in.describe(*s.request))
			resources = append(resources, s.request.resource().Plural)
		}
	}
	const shown = 3
	asked = distinct(asked)
	line := "request: " + strings.Join(asked[:min(len(asked), shown)], "; ")
	if len(asked) > shown {
		line += fmt.Sprintf("; and %d more", len(asked)-shown)
	}
	isAboutIt := func(line string) bool {
		mentions := func(resource string) bool { return strings.Contains(line, resource) }
		return strings.Contains(strings.ToLower(line), "forbidden") && slices.ContainsFunc(resources, mentions)
	}
	return append([]string{line}, lastLines(first.in.log, isAboutIt)...)
}

// setting names the config's watch setting.
func (j *judge) setting() string {
	w := j.cfg.Watch
	return cmp.Or(w.Env, w.Flag, w.Annotation, "namespaceScope")
}

// otherSetting returns a watch setting that the Go source reads and the config does not name,
// if it has one that will do.
func (j *judge) otherSetting(willDo func(gocode.Setting) bool) (line string, found gocode.Setting) {
	for _, s := range j.settings() {
		if cmp.Or(s.Env, s.Flag) == j.setting() || !willDo(s) {
			continue
		}
		if s.Env != "" {
			return fmt.Sprintf("`watch: {env: %s}`", s.Env), s
		}
		return fmt.Sprintf("`watch: {flag: %s}`", s.Flag), s
	}
	return "", gocode.Setting{}
}

// modesWithout returns the line of config that offers the other modes.
func (j *judge) modesWithout(unwanted ...offer.Mode) string {
	left := j.plan.Offer
	isUnwanted := func(m offer.Mode) bool { return slices.Contains(unwanted, m) }
	left.Modes = slices.DeleteFunc(slices.Clone(left.Modes), isUnwanted)
	return fmt.Sprintf("`installModes: [%s]`", cmp.Or(left.ModeList(), string(offer.AllNamespaces)))
}

func (j *judge) tellIgnoresWatch(symptoms []symptom, f diag.Finding) diag.Finding {
	if j.isUntold(symptoms[0].in) {
		return j.tellUntold(symptoms[0].in, f)
	}
	f.Message = fmt.Sprintf("it ignores its watch setting, %s, and does not limit itself to the namespaces in it",
		j.setting())
	line, read := j.otherSetting(func(gocode.Setting) bool { return true })
	switch {
	case line == "":
		return f.Advise(
			"name the environment variable or flag that the controller reads under `watch:`, "+
				"or make it pass %s to its cache's DefaultNamespaces; else offer cluster scope alone, "+
				"with `installModes: [AllNamespaces]`",
			j.setting())
	case !read.TakesList && j.plan.Offer.Has(offer.MultiNamespace):
		return f.Advise("write %s, which %s reads; that takes one name, so also write %s",
			line, read.Pos, j.modesWithout(offer.MultiNamespace))
	}
	return f.Advise("write %s, which %s reads", line, read.Pos)
}

func (j *judge) tellTakesNoList(symptoms []symptom, f diag.Finding) diag.Finding {
	if j.isUntold(symptoms[0].in) {
		return j.tellUntold(symptoms[0].in, f)
	}
	f.Message = fmt.Sprintf("it takes one namespace in %s, and no list", j.setting())
	withoutList := j.modesWithout(offer.MultiNamespace)
	if line, read := j.otherSetting(func(s gocode.Setting) bool { return s.TakesList }); line != "" {
		return f.Advise("write %s, which %s reads as a list; or write %s", line, read.Pos, withoutList)
	}
	return f.Advise("write %s, or make the controller split %s at commas", withoutList, j.setting())
}

func (j *judge) tellReadsEverywhere(symptoms []symptom, f diag.Finding) diag.Finding {
	f.Message = "the controller asks for it in all namespaces, and namespace scope grants it in the watched ones"
	return f.Advise("make it ask in those, through its cache or with client.InNamespace; or grant it everywhere with %s",
		grantLine(symptoms))
}

func (j *judge) tellNeedsOwnNamespace(_ []symptom, f diag.Finding) diag.Finding {
	f.Message = "it needs permissions in its own namespace, and has them only in those that it is told to watch"
	return f.Advise("write `ownNamespace: true` under `watch:`, so that watch.ownNamespace grants them there too")
}

func (j *judge) tellNeedsOtherNamespace(symptoms []symptom, f diag.Finding) diag.Finding {
	r := symptoms[0].request
	f.Pos = j.originOf(*r)
	f.Message = fmt.Sprintf("the controller needs it in %s, which it does not watch", printable(r.Namespace))
	// What the sources put into default goes to the install's namespace.
	if place, isOne := onePlaceOf(symptoms); isOne && place != "default" && kinds.IsLabel(place) {
		return f.Advise("%s", j.adding(wantedBy(symptoms), place))
	}
	return f.Advise("keep it from asking with namespaceScope.args, or grant it everywhere with %s", grantLine(symptoms))
}

func (j *judge) tellDropped(symptoms []symptom, f diag.Finding) diag.Finding {
	entry := symptoms[0].subject
	f.Pos = j.cfg.Pos(config.Item("namespaceScope.drop", slices.Index(j.cfg.NamespaceScope.Drop, entry)))
	f.Message = "the controller cannot do without it, and namespaceScope.drop takes it away"
	return f.Advise("remove %s from `namespaceScope.drop`, or switch off what needs it with `namespaceScope.args`", entry)
}

func (j *judge) tellUnknownScope(symptoms []symptom, f diag.Finding) diag.Finding {
	r := symptoms[0].request
	f.Pos = j.originOf(*r)
	f.Message = "it is cluster-scoped, so the Role that has its rule grants nothing"
	return f.Advise("write `resourceScopes: {%s: Cluster}`", r.resource())
}

func (j *judge) tellNarrowed(symptoms []symptom, f diag.Finding) diag.Finding {
	r := symptoms[0].request
	f.Pos = j.originOf(*r)
	f.Message = "the controller needs it, and only cluster scope grants it"
	in := symptoms[0].in.planned
	for _, o := range in.Objects {
		if in.Catalog.Resource(o.ID().GroupKind) == r.resource() && o.Source.Name() == r.name && o.Name() != r.name {
			f.Message = fmt.Sprintf("the controller asks for %s, which namespace scope calls %s", o.Label(), o.Name())
			return f.Advise("write `keepNames: [%s]`", o.Label())
		}
	}
	return f.Advise("undo what takes it away in `tiers`, `namespaceScope.limitClusterWrites` or a patch, "+
		"or grant it with %s", grantLine(symptoms))
}

func (j *judge) tellLostInFormat(symptoms []symptom, f diag.Finding) diag.Finding {
	if j.kept != nil {
		return j.tellLostInChart(symptoms, f)
	}
	f.Pos = j.originOf(*symptoms[0].request)
	f.Message = "the sources grant it, and what was installed does not"
	return f.Advise("undo what takes it away: a value, an edit under `files`, or --parts")
}

func (j *judge) tellMissingRight(symptoms []symptom, f diag.Finding) diag.Finding {
	wanted := wantedBy(symptoms)
	f.Pos = j.originOf(*symptoms[0].request)
	place := ""
	// Leader election's lease lies beside the pod, as does what the controller asks for there
	// though it has no work there.
	isBesidePod := func(s symptom) bool { return s.request.Namespace == s.in.planned.Namespace }
	hasNoWorkThere := func(s symptom) bool {
		return s.request.resource().Plural == "leases" || !slices.Contains(s.in.watched, s.in.planned.Namespace)
	}
	isElsewhere := func(s symptom) bool { return !isBesidePod(s) || !s.in.isNamespaced(s.request.Right) }
	if !slices.ContainsFunc(symptoms, isElsewhere) && slices.ContainsFunc(symptoms, hasNoWorkThere) {
		place = ownPlace
	} else if one, isOne := onePlaceOf(symptoms); isOne && one != "default" && kinds.IsSystemNamespace(one) {
		place = one
	}
	if place == "" {
		wanted = rbac.Compact(rbac.Missing(j.grants.Rights(j.account, ""), wanted))
	}

	f.Message = "the controller needs a permission on it that the sources do not grant"
	if strings.Contains(symptoms[0].request.denial, escalation) {
		f.Message = "the controller writes a role or binding that grants more than it has itself"
	}
	if len(wanted) == 0 { // they are granted by name, or by Role
		wanted = wantedBy(symptoms)
	}
	return f.Advise("%s", j.adding(wanted, place))
}

// ownPlace is a marker's word for the install's namespace.
const ownPlace = "system"

func onePlaceOf(symptoms []symptom) (place string, isOne bool) {
	place = symptoms[0].request.Namespace
	return place, !slices.ContainsFunc(symptoms, func(s symptom) bool { return s.request.Namespace != place })
}

func wantedBy(symptoms []symptom) []rbac.Rule {
	var rules []rbac.Rule
	for _, s := range symptoms {
		rules = append(rules, wantedFor(*s.request)...)
	}
	return rbac.Compact(rbac.Least(rbac.Singles(rules)))
}

// originOf returns the line that grants the right, else one about its resource, else the main role's.
func (j *judge) originOf(r request) diag.Pos {
	for _, verb := range []string{r.Verb, "get", "list", "create", "update"} {
		r.Verb = verb
		for _, g := range j.grants {
			if rbac.Allows(g.Rules, r.rule()) {
				return g.OriginOf(r.rule())
			}
		}
	}
	if origins := j.markers(); len(origins) > 0 {
		return origins[0]
	}
	hasRole := func(g rbac.Grant) bool { return g.Role != nil }
	isClusterWide := func(g rbac.Grant) bool { return g.Namespace() == "" }
	if main := object.Narrow(j.grants, hasRole, isClusterWide); len(main) > 0 {
		return main[0].OriginOf(r.rule())
	}
	return j.cfg.Pos("sources")
}

// markers returns where the controller's rights are written as markers.
func (j *judge) markers() []diag.Pos {
	var places []diag.Pos
	for _, g := range j.grants {
		for _, right := range rbac.Singles(g.Rules) {
			if pos := g.OriginOf(right); strings.HasSuffix(pos.File, ".go") {
				places = append(places, pos)
			}
		}
	}
	return places
}

// adding says how to grant rules in a namespace, or everywhere if that is "". Beside
// a role of the manifests a marker would be no cure: it would replace that role's rules.
func (j *judge) adding(rules []rbac.Rule, namespace string) string {
	var lines []string
	if len(j.markers()) > 0 {
		for _, rule := range rules {
			lines = append(lines, "`"+markerOf(rule, namespace)+"`")
		}
		return "add the marker " + strings.Join(lines, " and ")
	}
	for _, rule := range rules {
		lines = append(lines, "`"+flowOf(rule)+"`")
	}
	role := "the controller's ClusterRole"
	fitsRole := len(rbac.Dead(rules, j.plan.Catalog)) == 0
	if namespace == ownPlace || namespace == "" && !j.hasClusterScope() && fitsRole {
		role = "a Role that the controller has in its own namespace"
	} else if namespace != "" {
		role = "a Role in " + namespace + " that is bound to the controller"
	}
	return "add the rule " + strings.Join(lines, " and ") + " to " + role
}

// quoted spells the core group, and any word that is no plain one, as both a marker and YAML take it.
func quoted(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, "*,;:#[]{}\"' ") {
			words[i] = fmt.Sprintf("%q", word)
		}
	}
	return words
}

func markerOf(rule rbac.Rule, namespace string) string {
	list := func(words []string) string { return strings.Join(quoted(words), ";") }
	if len(rule.NonResourceURLs) > 0 {
		return fmt.Sprintf("// +kubebuilder:rbac:urls=%s,verbs=%s", list(rule.NonResourceURLs), list(rule.Verbs))
	}
	marker := fmt.Sprintf("// +kubebuilder:rbac:groups=%s,resources=%s,verbs=%s",
		list(rule.APIGroups), list(rule.Resources), list(rule.Verbs))
	if namespace != "" {
		marker += ",namespace=" + namespace
	}
	return marker
}

func flowOf(rule rbac.Rule) string {
	list := func(words []string) string { return "[" + strings.Join(quoted(words), ", ") + "]" }
	if len(rule.NonResourceURLs) > 0 {
		return fmt.Sprintf("{nonResourceURLs: %s, verbs: %s}", list(rule.NonResourceURLs), list(rule.Verbs))
	}
	return fmt.Sprintf("{apiGroups: %s, resources: %s, verbs: %s}",
		list(rule.APIGroups), list(rule.Resources), list(rule.Verbs))
}

// grantLine returns the line of config that grants what the symptoms lack in every namespace.
func grantLine(symptoms []symptom) string {
	var rules []string
	for _, rule := range wantedBy(symptoms) {
		rules = append(rules, flowOf(rule))
	}
	first := symptoms[0]
	name := first.in.account.Name + "-" + cmp.Or(first.request.resource().Plural, "paths")
	return fmt.Sprintf("`grants: [{name: %s, in: cluster, rules: [%s]}]`", name, strings.Join(rules, ", "))
}
