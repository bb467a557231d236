// Package lint finds what is broken or too wide in an install. It takes rendered
// installs, and gives findings with a rule, a place and a remedy.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Severity says whether a finding breaks the install.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Rule is one kind of finding.
type Rule struct {
	ID, Summary string
	check       func(*pass)
}

// Rules lists them all. docs/lint.md repeats this.
var Rules = []Rule{
	{"dangling-role", "A binding names a role that is not there.", danglingRole},
	{"dangling-subject", "A binding or a pod names a ServiceAccount that is not there.", danglingSubject},
	{"dangling-service", "A webhook, an APIService or a certificate names a Service that is not there.", danglingService},
	{"dangling-secret", "A pod needs a Secret or a ConfigMap, or a webhook a certificate, that is not there.", danglingSecret},
	{"duplicate-object", "Two objects have one identity.", duplicateObject},
	{"invalid-object", "An object has a name, a field or a selector that the API server would refuse.", invalidObject},
	{"dead-rule", "A Role has a rule that cannot apply in a namespace.", deadRule},
	{"unmatched-rule", "A rule names a resource, a verb or a URL that no request has.", unmatchedRule},
	{"self-blocking", "A webhook or an admission policy keeps the install's own pods from starting.", selfBlocking},
	{"stale-namespace", "An overlay left the former namespace in a name or a selector.", staleNamespace},
	{"watch-without-rights", "A controller watches where it has no rights.", watchWithoutRights},
	{"no-lease-rights", "A controller elects a leader, and cannot hold the lease.", noLeaseRights},
	{"scope-escape", "An install in namespace scope can still reach the whole cluster.", scopeEscape},
	{"wildcard", "A controller holds a rule with *.", wildcard},
	{"cluster-secrets", "A controller can read every Secret in the cluster.", clusterSecrets},
	{"pod-security", "A pod is below the restricted Pod Security level.", podSecurity},
	{"floating-image", "An image has no tag, or one that moves.", floatingImage},
	{"removed-api", "An object has an API version that Kubernetes no longer serves.", removedAPI},
	{"invalid-crd", "The API server would refuse a CRD.", invalidCRD},
	{"invalid-sample", "A sample or a custom resource breaks its CRD.", invalidSample},
	{"size-limit", "An object, a Helm release or an OLM bundle is near or over its size limit.", sizeLimit},
	{"inlined-secret", "A value, a variable or a CRD's field seems to hold a secret itself.", inlinedSecret},
}

// Finding is one thing that is wrong.
type Finding struct {
	Rule     string
	Severity Severity
	Pos      diag.Pos
	// Object is Kind/name, or empty.
	Object, Message, Remedy string
	// Modes are those that have it. They are empty if all that were checked do.
	Modes []offer.Mode
}

// Input is what one run checks.
type Input struct {
	Installs []*install.Install
	// Configs, Samples and Sizes are a service's. Plain YAML has none.
	Configs []*config.Config
	Samples []*object.Object
	Sizes   []Size
}

// pass is one rule's look at one install.
type pass struct {
	*install.Install
	*Input
	rule  string
	found *[]Finding
	// first is set for the first install, so that what all share is checked once.
	first bool
	crds  map[string]bool
}

func (p *pass) add(f Finding) {
	f.Rule = p.rule
	i := slices.IndexFunc(*p.found, func(other Finding) bool {
		return other.Rule == f.Rule && other.Pos == f.Pos && other.Object == f.Object && other.Message == f.Message
	})
	if i < 0 {
		i, *p.found = len(*p.found), append(*p.found, f)
	}
	if known := &(*p.found)[i]; !slices.Contains(known.Modes, p.Mode) {
		known.Modes = append(known.Modes, p.Mode)
	}
}

// report records a finding on an object, unless its part was not asked for.
func (p *pass) report(severity Severity, o *install.Object, pos diag.Pos, remedy, format string, args ...any) {
	if p.Asked(o) {
		p.add(Finding{Severity: severity, Pos: pos, Object: o.Label(), Message: fmt.Sprintf(format, args...), Remedy: remedy})
	}
}

// everywhere records a finding that does not depend on the install.
func (p *pass) everywhere(f Finding) {
	if f.Rule = p.rule; !slices.ContainsFunc(*p.found, func(other Finding) bool {
		return other.Pos == f.Pos && other.Message == f.Message && other.Object == f.Object
	}) {
		*p.found = append(*p.found, f)
	}
}

// Run returns the findings that are not silenced, in the order of their places.
func Run(in Input, silenced []Silence, report *diag.Report) []Finding {
	var found []Finding
	modes := map[offer.Mode]bool{}
	for _, rule := range Rules {
		crds := map[string]bool{}
		for i, r := range in.Installs {
			modes[r.Mode] = true
			rule.check(&pass{r, &in, rule.ID, &found, i == 0, crds})
		}
	}
	for i := range found {
		if len(found[i].Modes) == len(modes) {
			found[i].Modes = nil
		}
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line) })
	return silence(found, silenced, report)
}

// Fails reports whether the findings are reason for exit code 1.
func Fails(findings []Finding, strict bool) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return strict || f.Severity == Error })
}
