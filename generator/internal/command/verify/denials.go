package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// reason is a kind of cause.
type reason int

const (
	// told is that of a symptom which brings its own finding.
	told reason = iota
	ended
	stalled

	// The controller does not keep to its scope.
	ignoresWatch
	takesNoList
	readsEverywhere

	// The install lacks a right. Those that follow are the reasons for which the trial lends it.
	missingRight
	misbound
	needsOwnNamespace
	needsOtherNamespace
	dropped
	unknownScope
	narrowed
	lostInFormat
)

func (r reason) isCuredByRight() bool { return r >= missingRight }

// ofDenial finds out why a request was denied. That can have two causes: a
// controller may ask in the wrong place for something that it may have in none.
func (j *judge) ofDenial(o *observation, r request) []symptom {
	of := func(why reason, subject, object string) symptom {
		return symptom{cause: cause{why, subject}, in: o, rule: forbidden, object: object, request: &r}
	}
	// One resource can be ignored by its name, as Resource/nodes.
	onResource := func(why reason) symptom {
		return of(why, r.subject(), "Resource/"+strings.TrimPrefix(r.subject(), "/"))
	}

	isNamespaced := o.isNamespaced(r.Right)
	hasInSources := rbac.Missing(j.rightsInSources(o, r), needsOf(r)) == nil
	var symptoms []symptom
	if found := j.slipBehind(o, r); found != nil {
		s := onResource(misbound)
		s.subject = found.binding + " " + found.wrong
		s.slip = found
		symptoms = append(symptoms, s)
	} else if !hasInSources {
		s := onResource(missingRight)
		if rbac.IsReview(r.resource()) { // secure metrics need both
			s.subject = "reviews"
		}
		symptoms = append(symptoms, s)
	}
	isConfined := o.planned.Confined()
	switch {
	case isConfined && isNamespaced && strings.Contains(r.Namespace, ","):
		return append(symptoms, of(takesNoList, "", j.controller()))
	case isConfined && isNamespaced && o.strays(r) && !o.keepsToItsList():
		return append(symptoms, of(ignoresWatch, "", j.controller()))
	case isConfined && isNamespaced && r.Namespace == "":
		return append(symptoms, onResource(readsEverywhere))
	case len(symptoms) > 0:
		return symptoms
	case rbac.Missing(j.rightsInPlan(o, r), needsOf(r)) == nil:
		return []symptom{onResource(lostInFormat)}
	case isNamespaced && r.Namespace == o.planned.Namespace:
		return []symptom{of(needsOwnNamespace, "", j.controller())}
	case isNamespaced && r.Namespace != "" && !slices.Contains(o.planned.Watched, r.Namespace):
		return []symptom{onResource(needsOtherNamespace)}
	case j.dropEntryOf(r) >= 0:
		s := onResource(dropped)
		s.subject = j.cfg.NamespaceScope.Drop[j.dropEntryOf(r)]
		return []symptom{s}
	case !r.isURL() && j.plan.Catalog.Scope(r.resource()) == kinds.Unknown:
		return []symptom{onResource(unknownScope)}
	}
	return []symptom{onResource(narrowed)}
}

// rightsInPlan returns what `render` would allow in the request's place. A chart's values can rename the account.
func (j *judge) rightsInPlan(o *observation, r request) []rbac.Rule {
	account := rbac.Account(o.planned.Namespace, j.account.Name)
	if !o.isNamespaced(r.Right) {
		return o.planned.Rights(account, "")
	}
	return o.planned.Rights(account, r.Namespace)
}

// rightsInSources returns what cluster scope would allow in the request's place.
func (j *judge) rightsInSources(o *observation, r request) []rbac.Rule {
	return j.grants.Rights(j.account, j.placeInSources(o, r))
}

// placeInSources returns the namespace of cluster scope that stands for the request's, or "" for everywhere.
func (j *judge) placeInSources(o *observation, r request) string {
	place := r.Namespace
	// A source that is a namespace install has its rights by Role, and a stray request is still no missing right.
	if place == o.planned.Namespace || o.planned.Confined() && o.strays(r) && !j.hasClusterScope() {
		place = j.account.Namespace
	}
	if !o.isNamespaced(r.Right) {
		place = ""
	}
	return place
}

func (j *judge) hasClusterScope() bool {
	return slices.ContainsFunc(j.grants, func(g rbac.Grant) bool { return g.Namespace() == "" })
}

// strays reports whether a request looks for work where the controller was not told to.
func (o *observation) strays(r request) bool {
	if slices.Contains(o.planned.Watched, r.Namespace) || !o.isNamespaced(r.Right) {
		return false
	}
	return r.reads() && (r.Namespace == "" || o.isOwnKind(r)) || r.Namespace == o.elsewhere
}

func (o *observation) isOwnKind(r request) bool {
	return slices.ContainsFunc(o.planned.Catalog.Customs, func(c kinds.Custom) bool { return c.Resource == r.resource() })
}

// keepsToItsList reports whether the controller watches a namespace that it was told to, and no kind of its own in all.
func (o *observation) keepsToItsList() bool {
	watchesAll := func(r request) bool {
		return r.feedsCache && o.isOwnKind(r) && o.isNamespaced(r.Right) && r.Namespace == ""
	}
	// In its own namespace it may watch its settings, whatever it was told.
	watchesAsTold := func(r request) bool {
		isTelling := r.Namespace != o.planned.Namespace || o.isOwnKind(r) || len(o.planned.Catalog.Customs) == 0
		return r.reads() && isTelling && slices.Contains(o.planned.Watch, r.Namespace)
	}
	return o.asked(watchesAsTold) && !o.asked(watchesAll)
}

// dropEntryOf returns the index of the entry of namespaceScope.drop that takes the right away, or -1.
func (j *judge) dropEntryOf(r request) int {
	return slices.IndexFunc(j.cfg.NamespaceScope.Drop, func(entry string) bool {
		matched := map[string]bool{}
		rbac.Drop(needsOf(r), []string{entry}, j.plan.Catalog, matched)
		return matched[entry]
	})
}

// heldRule is how the API server lists what the author of a role lacks.
var heldRule = regexp.MustCompile(`\{APIGroups:\[(.*?)\], Resources:\[(.*?)\], (?:ResourceNames:\[(.*?)\], )?Verbs:\[(.*?)\]\}`)

// needsOf returns the rights that a denied request lacks: its own, or those in the role that it writes.
func needsOf(r request) []rbac.Rule {
	words := func(list string) []string {
		var all []string
		for _, word := range strings.Fields(list) {
			all = append(all, strings.Trim(word, `"`))
		}
		return all
	}
	var rules []rbac.Rule
	for _, match := range heldRule.FindAllStringSubmatch(r.denial, -1) {
		rules = append(rules, rbac.Rule{
			APIGroups:     words(match[1]),
			Resources:     words(match[2]),
			ResourceNames: words(match[3]),
			Verbs:         words(match[4]),
		})
	}
	if rules == nil {
		return []rbac.Rule{r.rule()}
	}
	return rules
}

// wantedFor is needsOf for any name, and with both verbs that a cache needs.
func wantedFor(r request) []rbac.Rule {
	rules := needsOf(r)
	for i := range rules {
		rules[i].ResourceNames = nil
	}
	if r.feedsCache {
		rules[0].Verbs = []string{"list", "watch"}
	}
	return rules
}
