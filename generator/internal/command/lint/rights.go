package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// singleRights takes rules apart, into one for each verb on each resource.
func singleRights(granted ...rbac.Rule) []rbac.Rule { return rbac.Singles(granted) }

// originOf returns the marker or the line from which a grant has the first of the rules.
func originOf(g rbac.Grant, granted ...rbac.Rule) diag.Pos {
	return g.OriginOf(singleRights(granted...)[0])
}

// workloadGrants returns the grants to the accounts that pods run as.
func (p *pass) workloadGrants() []rbac.Grant {
	var grants []rbac.Grant
	for _, o := range p.Workloads() {
		grants = append(grants, p.GrantsTo(o.Account())...)
	}
	return grants
}

// giverOf returns a grant's role, or its binding if the role is the cluster's.
func (p *pass) giverOf(g rbac.Grant) *install.Object { return p.Of(cmp.Or(g.Role, g.Binding)) }

var _ = define(scopeEscape, diag.Kind{
	ID:       "scope-escape",
	Severity: diag.Warning,
	Summary:  "An install in namespace scope can still reach the whole cluster.",
	Details: "That means cluster-wide writes on RBAC, webhooks, APIServices or CRDs, " +
		"or `escalate`, `bind`, `impersonate` or `nodes/proxy`.",
	Remedy: "drop that in namespace scope (namespaceScope.drop), " +
		"or trust whoever controls the ServiceAccount as an admin",
})

func scopeEscape(p *pass) {
	if !p.Confined() {
		return
	}
	for _, g := range p.workloadGrants() {
		if g.Namespace() != "" {
			continue
		}
		for _, granted := range g.Rules {
			if ways := rbac.WaysOut([]rbac.Rule{granted}); len(ways) > 0 {
				p.report(p.giverOf(g), p.found(originOf(g, ways...),
					"in namespace scope, it can still reach the whole cluster through %s",
					strings.Join(rbac.Names(ways), ", ")))
			}
		}
	}
}

var _ = define(wildcard, diag.Kind{
	ID:       "wildcard",
	Severity: diag.Warning,
	Summary:  "A workload is granted a rule with `*`.",
	Remedy:   "name the groups, resources and verbs that the controller needs",
})

func wildcard(p *pass) {
	for _, g := range p.workloadGrants() {
		giver := p.giverOf(g)
		for _, granted := range g.Rules {
			for _, wild := range wildPartsOf(granted) {
				p.report(giver, p.found(originOf(g, wild), "its rule for %s on %s also covers whatever is added later",
					strings.Join(wild.Verbs, ", "), rbac.Describe(wild)).On(asWritten(giver)))
			}
		}
	}
}

func wildPartsOf(granted rbac.Rule) []rbac.Rule {
	isWild := func(word string) bool { return strings.HasPrefix(word, "*") }
	var wild []rbac.Rule
	for _, right := range singleRights(granted) {
		if slices.ContainsFunc(slices.Concat(right.APIGroups, right.Resources, right.Verbs), isWild) {
			wild = append(wild, right)
		}
	}
	return rbac.Compact(wild)
}

var _ = define(clusterSecrets, diag.Kind{
	ID:       "cluster-secrets",
	Severity: diag.Warning,
	Summary:  "A controller can read every Secret in the cluster.",
	Remedy:   "grant Secrets by a Role or by name, or offer namespace scope to users who need less",
})

func clusterSecrets(p *pass) {
	for _, g := range p.workloadGrants() {
		reads := rbac.Within(g.Rules, rbac.New("", "secrets", rbac.Read))
		reads = slices.DeleteFunc(reads, func(r rbac.Rule) bool { return len(r.ResourceNames) > 0 })
		if g.Namespace() == "" && len(reads) > 0 {
			p.report(p.giverOf(g), p.found(originOf(g, reads[0]), "the controller can read every Secret in the cluster"))
		}
	}
}
