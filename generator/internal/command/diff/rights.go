package diff

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// holdings are rules by holder, then by namespace. "" is cluster-wide.
type holdings map[string]map[string][]rbac.Rule

// roleGroup marks a stand-in for the rules of a role that only the cluster knows.
const roleGroup = "\x00role"

func holdingsOf(r *install.Install) holdings {
	h := holdings{}
	add := func(holder, namespace string, granted ...rbac.Rule) {
		if h[holder] == nil {
			h[holder] = map[string][]rbac.Rule{}
		}
		h[holder][namespace] = append(h[holder][namespace], granted...)
	}
	for _, g := range r.Grants() {
		if !r.Asked(r.Of(g.Binding)) {
			continue
		}
		if add(g.Subject.String(), g.Namespace(), g.Rules...); !g.Complete && g.Role == nil {
			// Each of the built-in roles holds the ones before it.
			nested := []string{"ClusterRole/view", "ClusterRole/edit", "ClusterRole/admin"}
			add(g.Subject.String(), g.Namespace(), rbac.Rule{APIGroups: []string{roleGroup}, Resources: append(nested[:slices.Index(nested, g.Ref.Label())+1], g.Ref.Label()), Verbs: []string{"all"}})
		}
		if g.Role != nil {
			for _, selector := range object.As[[]metav1.LabelSelector](g.Role.Root, "aggregationRule", "clusterRoleSelectors") {
				add(g.Subject.String(), g.Namespace(), rbac.Rule{APIGroups: []string{roleGroup}, Resources: []string{"each ClusterRole with " + metav1.FormatLabelSelector(&selector)}, Verbs: []string{"all"}})
			}
		}
	}
	for _, role := range r.OfKind(kinds.ClusterRole) {
		for label, value := range object.Fields(role.Root, "metadata", "labels") {
			if name, ok := strings.CutPrefix(label, kinds.RBACGroup+"/aggregate-to-"); ok && value.Value == "true" && r.Asked(role) {
				add("whoever holds ClusterRole "+name, "", rbac.Of(role.Object)...)
			}
		}
	}
	return h
}

func (r *Report) compareRights(before, after *install.Install, condition string) {
	old, next := holdingsOf(before), holdingsOf(after)
	// A workload that runs as another account is still the same holder.
	for _, workload := range after.Workloads() {
		for _, earlier := range before.Workloads() {
			from, to := earlier.Account().String(), workload.Account().String()
			same := earlier.Name() == workload.Name() || len(before.Workloads())*len(after.Workloads()) == 1
			if same && old[to] == nil && next[from] == nil && old[from] != nil {
				old[to] = old[from]
				delete(old, from)
			}
		}
	}
	r.beyond(&r.Gained, next, old, condition)
	r.beyond(&r.Lost, old, next, condition)
}

// beyond records what h allows and limit does not.
func (r *Report) beyond(list *[]Change, h, limit holdings, condition string) {
	for _, holder := range slices.Sorted(maps.Keys(h)) {
		for _, namespace := range slices.Sorted(maps.Keys(h[holder])) {
			known, where := slices.Concat(limit[holder][""], limit[holder][namespace]), "cluster-wide"
			if namespace != "" {
				known, where = append(known, h[holder][""]...), "in "+namespace
			}
			for _, rule := range rbac.Compact(rbac.Missing(known, h[holder][namespace])) {
				what := strings.Join(rule.Verbs, ", ") + " on " + rbac.Describe(rule)
				if slices.Contains(rule.APIGroups, roleGroup) {
					what = "the rules of " + strings.Join(rule.Resources, ", ")
				}
				change := Change{Subject: holder, Detail: what + " " + where}
				if condition == "" || !slices.ContainsFunc(*list, func(c Change) bool { return c.Subject == holder && c.Detail == change.Detail }) {
					change.Detail += condition
					r.record(list, change)
				}
			}
		}
	}
}
