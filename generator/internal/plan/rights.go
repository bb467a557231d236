package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// rights are what the bundle's own accounts hold in each scope.
type rights struct {
	inCluster, inNamespaces holdings
	catalog                 *kinds.Catalog
	// controller is the account that the controller runs as in namespace scope.
	controller *object.Object
}

// holdings are the rules of each account in each place, in the order in which they were found.
type holdings struct {
	holders []holder
	rules   map[holder][]rbac.Rule
}

// holder is an account in one place.
type holder struct {
	account *object.Object
	// namespace is "" for the install namespace, and the stand-in for the watched ones.
	namespace   string
	clusterWide bool
}

func plannedTree(e *Entry, in Case) *object.Node {
	if v := e.Variants[in]; v != nil {
		return v.Tree
	}
	return nil
}

func rightsOf(b *bundle.Bundle, entries []*Entry, treeOf func(*Entry, Case) *object.Node) rights {
	r := rights{catalog: b.Catalog}
	var inCluster, inNamespaces []*object.Object
	for _, e := range entries {
		if tree := treeOf(e, ClusterWide); tree != nil {
			inCluster = append(inCluster, &object.Object{Root: tree})
		}
		tree := treeOf(e, WatchingOwn)
		if tree == nil {
			continue
		}
		inNamespaces = append(inNamespaces, &object.Object{Root: tree})
		if b.Controller != nil && e.Source == b.Controller.Workload.Object {
			controller, _ := workload.Of(tree)
			r.controller = b.AccountOf(controller)
		}
	}
	r.inCluster = holdingsOf(b, rbac.NewGraph(inCluster))
	r.inNamespaces = holdingsOf(b, rbac.NewGraph(inNamespaces))
	return r
}

func holdingsOf(b *bundle.Bundle, graph *rbac.Graph) holdings {
	all := holdings{rules: map[holder][]rbac.Rule{}}
	accounts := b.OfKind(kinds.ServiceAccount)
	for _, binding := range graph.Bindings {
		granted := binding.Rules
		if !binding.Known {
			// Only the cluster knows its rules, so the role itself counts as the right.
			granted = []rbac.Rule{{NonResourceURLs: []string{binding.Ref.Label()}, Verbs: []string{"use"}}}
		} else if !binding.IsClusterWide() {
			granted, _ = rbac.Live(granted, b.Catalog)
		}
		for _, account := range accounts {
			if !b.Names(binding, account) && !binding.Binds(rbac.Account(b.SourceNamespace, account.Name())) {
				continue
			}
			h := holder{account: account, namespace: binding.Namespace(), clusterWide: binding.IsClusterWide()}
			if _, isKnown := all.rules[h]; !isKnown {
				all.holders = append(all.holders, h)
			}
			all.rules[h] = append(all.rules[h], granted...)
		}
	}
	return all
}

// beyondClusterScope returns what a holder has in namespace scope, and would not in cluster scope.
func (r rights) beyondClusterScope(h holder) []rbac.Rule {
	everywhere := holder{account: h.account, clusterWide: true}
	return rbac.Missing(slices.Concat(r.inCluster.rules[everywhere], r.inCluster.rules[h]), r.inNamespaces.rules[h])
}

func (r rights) controllerHasWatched() bool {
	return len(r.inNamespaces.rules[holder{account: r.controller, namespace: standInNamespace}]) > 0
}

// breachesSince says how a change has undone namespace scope. What was so before is the plan's own doing.
func (r rights) breachesSince(before rights, cases []Case) []string {
	if !offersNamespaceScope(cases) {
		return nil
	}
	var breaches []string
	for _, h := range r.inNamespaces.holders {
		more := rbac.Missing(before.beyondClusterScope(h), r.beyondClusterScope(h))
		if len(more) > 0 && slices.Contains(cases, ClusterWide) {
			const text = "with the patch, namespace scope grants %s more than cluster scope does (%s); " +
				"make the change in both scopes, or use `grants:` with `when: watched > 0`"
			breaches = append(breaches, fmt.Sprintf(text, h.account.ID(), describe(more)))
		}
		if !h.clusterWide {
			continue
		}
		gained := rbac.Missing(before.inNamespaces.rules[h], r.inNamespaces.rules[h])
		if everywhere := rbac.Split(gained, r.catalog).Namespaced; len(everywhere) > 0 {
			const text = "with the patch, namespace scope grants %s rights in every namespace (%s); " +
				"patch the Role instead, or use `tiers:` or `grants:` with `in: cluster`"
			breaches = append(breaches, fmt.Sprintf(text, h.account.ID(), describe(everywhere)))
		}
	}
	if before.controllerHasWatched() && !r.controllerHasWatched() {
		const text = "with the patch, the controller has no rights in the namespaces that it is told to watch; " +
			"keep its Role, that Role's binding and its ServiceAccount"
		breaches = append(breaches, text)
	}
	return breaches
}

func describe(granted []rbac.Rule) string {
	var texts []string
	for _, rule := range rbac.Compact(granted) {
		texts = append(texts, rbac.Describe(rule))
	}
	return strings.Join(texts, "; ")
}

// reportBreaches puts them at the patch that is likeliest the cause: one on a role or binding, else one on a workload.
func reportBreaches(breaches []string, entries []*Entry, patches map[*Entry]diag.Pos, report *diag.Report) {
	patched := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return patches[e].File == "" })
	patched = object.Narrow(patched,
		func(e *Entry) bool { return e.Object.ID().Group == kinds.RBACGroup },
		func(e *Entry) bool { return workload.Is(e.Object.ID().GroupKind) })
	for _, breach := range breaches {
		report.Errorf(patches[patched[0]], "%s", breach)
	}
}
