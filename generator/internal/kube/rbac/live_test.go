package rbac

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const constraints = "security.openshift.io securitycontextconstraints "

// parse reads "GROUPS RESOURCES VERBS [NAMES]", each a list with commas. The
// core group is "-", and the group "url" makes URLs of the resources.
func parse(text string) Rule {
	var lists [4][]string
	for i, field := range strings.Fields(text) {
		for word := range strings.SplitSeq(field, ",") {
			lists[i] = append(lists[i], strings.TrimPrefix(word, "-"))
		}
	}
	if lists[0][0] == "url" {
		return Rule{NonResourceURLs: lists[1], Verbs: lists[2]}
	}
	return Rule{APIGroups: lists[0], Resources: lists[1], Verbs: lists[2], ResourceNames: lists[3]}
}

func describe(rules []Rule) string {
	var texts []string
	for _, rule := range Compact(Missing(nil, rules)) {
		texts = append(texts, Describe(rule)+": "+strings.Join(rule.Verbs, " "))
	}
	return strings.Join(texts, "; ")
}

func TestWhatHoldsInARole(t *testing.T) {
	catalog := kinds.NewCatalog(nil,
		map[string]kinds.Scope{"*.wide.io": kinds.Cluster, "*.openshift.io": kinds.Cluster})
	for _, c := range []struct{ rule, live, dead string }{
		{"- pods,nodes get", "pods: get", "nodes: get"},
		{"- namespaces get,list,create", "namespaces: get", "namespaces: create list"},
		{"- namespaces *", "namespaces: delete get patch update", ""},
		{"- namespaces get home,far", "namespaces named home: get", "namespaces named far: get"},
		{"- namespaces/status get,update", "namespaces/status: get update", ""},
		{"- namespaces/finalize *", "namespaces/finalize: update", ""},
		{"- namespaces/finalizers update", "", "namespaces/finalizers: update"},
		{"-,apps namespaces get", "namespaces: get", ""},
		{"- nodes *", "", "nodes: *"},
		{"- users impersonate", "", "users: impersonate"},
		{"- */status get", "*/status: get", ""},
		{
			"rbac.authorization.k8s.io clusterroles bind,escalate view",
			"clusterroles.rbac.authorization.k8s.io named view: bind",
			"clusterroles.rbac.authorization.k8s.io named view: escalate",
		},
		{"certificates.k8s.io signers approve", "", "signers.certificates.k8s.io: approve"},
		{constraints + "use anyuid", "securitycontextconstraints.security.openshift.io named anyuid: use", ""},
		{constraints + "*", "securitycontextconstraints.security.openshift.io: use", ""},
		{"project.openshift.io projects get,list", "projects.project.openshift.io: get",
			"projects.project.openshift.io: list"},
		{"wide.io gates get,approve,use", "gates.wide.io: approve use", "gates.wide.io: get"},
		{"url /metrics get", "", "/metrics: get"},
	} {
		role := []Rule{parse(c.rule)}
		fixture.Equal(t, "what holds of "+c.rule, describe(LiveIn("home", role, catalog)), c.live)
		fixture.Equal(t, "what is dead of "+c.rule, describe(DeadIn("home", role, catalog)), c.dead)
	}
}

func TestTheUseOfConstraintsIsNamespaced(t *testing.T) {
	const name = "securitycontextconstraints.security.openshift.io"
	catalog := kinds.NewCatalog(nil, nil)
	tiers := Split([]Rule{parse(constraints + "get,use")}, catalog)
	fixture.Equal(t, "the namespaced tier", describe(tiers.Namespaced), name+": use")
	fixture.Equal(t, "the cluster tier", describe(tiers.Cluster), name+": get")

	tiers = tiers.Droppable([]string{name}, catalog)
	fixture.Equal(t, "the namespaced tier, if dropped", describe(tiers.Namespaced), "")
	fixture.Equal(t, "the cluster tier, if dropped", describe(tiers.Cluster), name+": get use")

	fixture.Equal(t, "by the group", describe(ConstraintUse([]Rule{parse("security.openshift.io * *")})), name+": use")
	fixture.Equal(t, "by wildcards alone", describe(ConstraintUse([]Rule{parse("* * *")})), "")
}
