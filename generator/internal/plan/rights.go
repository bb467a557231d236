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
	// guarded are the objects to which namespace scope limits some cluster-wide writes, or nil.
	guarded map[kinds.Resource][]string
}

// holdings are what each account has in each place, in the order in which they were found.
type holdings struct {
	holders []holder
	rules   map[holder][]rbac.Rule
	unseen  map[holder][]unseen
	graph   *rbac.Graph
}

// unseen stands for rules that only the cluster knows: an outside role's, or those that a role gathers.
type unseen struct {
	name string
	// isNamespaced is set if they are likely to be for namespaced resources.
	isNamespaced bool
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
	if b.Config.NamespaceScope.LimitClusterWrites {
		r.guarded = guardedNames(b.Catalog, inNamespaces)
	}
	r.inCluster = holdingsOf(b, rbac.NewGraph(inCluster))
	r.inNamespaces = holdingsOf(b, rbac.NewGraph(inNamespaces))
	return r
}

func holdingsOf(b *bundle.Bundle, graph *rbac.Graph) holdings {
	all := holdings{rules: map[holder][]rbac.Rule{}, unseen: map[holder][]unseen{}, graph: graph}
	accounts := b.OfKind(kinds.ServiceAccount)
	for _, binding := range graph.Bindings {
		granted := binding.Rules
		if !binding.IsClusterWide() {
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
			all.unseen[h] = append(all.unseen[h], unseenOf(binding)...)
		}
	}
	return all
}

func unseenOf(binding rbac.Binding) []unseen {
	if binding.Role == nil {
		return []unseen{{name: binding.Ref.Label(), isNamespaced: binding.Known}}
	}
	var gathered []unseen
	for _, selector := range object.Items(binding.Role.Root, "aggregationRule", "clusterRoleSelectors") {
		gathered = append(gathered, unseen{name: "the roles that match " + string(object.JSON(selector)), isNamespaced: true})
	}
	return gathered
}

func unseenBeyond(limit, held []unseen) []unseen {
	return slices.DeleteFunc(slices.Clone(held), func(u unseen) bool { return slices.Contains(limit, u) })
}

// beyondClusterScope returns what a holder has in namespace scope, and would not in cluster scope.
func (r rights) beyondClusterScope(h holder) ([]rbac.Rule, []unseen) {
	everywhere := holder{account: h.account, clusterWide: true}
	wide, narrow := r.inCluster, r.inNamespaces
	return rbac.Missing(slices.Concat(wide.rules[everywhere], wide.rules[h]), narrow.rules[h]),
		unseenBeyond(slices.Concat(wide.unseen[everywhere], wide.unseen[h]), narrow.unseen[h])
}

// excessSince describes what a change gives a holder in namespace scope, and not in cluster scope.
func (r rights) excessSince(before rights, h holder) string {
	rules, others := r.beyondClusterScope(h)
	earlierRules, earlierOthers := before.beyondClusterScope(h)
	return describe(rbac.Missing(earlierRules, rules), unseenBeyond(earlierOthers, others))
}

// namespacedGainSince describes the rights on namespaced resources that a change gives a holder in namespace scope.
func (r rights) namespacedGainSince(before rights, h holder) string {
	gained := rbac.Missing(before.inNamespaces.rules[h], r.inNamespaces.rules[h])
	others := unseenBeyond(before.inNamespaces.unseen[h], r.inNamespaces.unseen[h])
	others = slices.DeleteFunc(others, func(u unseen) bool { return !u.isNamespaced })
	return describe(rbac.Split(gained, r.catalog).Namespaced, others)
}

// unlimitedSince names the resources on which a change lets a holder write others' objects in namespace scope.
func (r rights) unlimitedSince(before rights, h holder) string {
	gained := rbac.Missing(before.inNamespaces.rules[h], r.inNamespaces.rules[h])
	_, resources := rbac.LimitWrites(gained, r.guarded)
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(resources))), ", ")
}

// lostRolesSince names the bindings whose role a change has deleted in namespace scope.
func (r rights) lostRolesSince(before rights) []string {
	var breaches []string
	for _, binding := range r.inNamespaces.graph.Bindings {
		if binding.Role == nil && before.inNamespaces.graph.RoleOf(binding.Object) != nil {
			const text = "the patch deletes %s, which %s still binds; keep the role, or delete the binding too"
			breaches = append(breaches, fmt.Sprintf(text, binding.Ref.Label(), binding.ID().Label()))
		}
	}
	return breaches
}

func (r rights) controllerHasWatched() bool {
	watched := holder{account: r.controller, namespace: standInNamespace}
	return len(r.inNamespaces.rules[watched]) > 0 || len(r.inNamespaces.unseen[watched]) > 0
}

// breachesSince says how a change has undone namespace scope. What was so before is the plan's own doing.
func (r rights) breachesSince(before rights, cases []Case) []string {
	if !offersNamespaceScope(cases) {
		return nil
	}
	breaches := r.lostRolesSince(before)
	if len(breaches) > 0 {
		return breaches
	}
	for _, h := range r.inNamespaces.holders {
		if excess := r.excessSince(before, h); excess != "" && slices.Contains(cases, ClusterWide) {
			const text = "with the patch, namespace scope grants %s more than cluster scope does (%s); " +
				"make the change in both scopes, or use `grants:` with `when: watched > 0`"
			breaches = append(breaches, fmt.Sprintf(text, h.account.ID(), excess))
		}
		if gain := r.namespacedGainSince(before, h); gain != "" && h.clusterWide {
			const text = "with the patch, namespace scope grants %s permissions in every namespace (%s); " +
				"patch the Role instead, or use `tiers:` or `grants:` with `in: cluster`"
			breaches = append(breaches, fmt.Sprintf(text, h.account.ID(), gain))
		}
		if resources := r.unlimitedSince(before, h); resources != "" && h.clusterWide {
			const text = "with the patch, namespace scope lets %s change %s that are not the bundle's own; " +
				"give the rule their resourceNames, or set `namespaceScope: {limitClusterWrites: false}`"
			breaches = append(breaches, fmt.Sprintf(text, h.account.ID(), resources))
		}
	}
	if before.controllerHasWatched() && !r.controllerHasWatched() {
		const text = "with the patch, the controller has no permissions in the namespaces that it is told to watch; " +
			"keep its Role, that Role's binding and its ServiceAccount"
		breaches = append(breaches, text)
	}
	return breaches
}

// describe names roles in the place of their rules, which are many.
func describe(granted []rbac.Rule, others []unseen) string {
	var texts []string
	for _, u := range others {
		texts = append(texts, u.name)
	}
	if len(others) == 0 {
		for _, rule := range rbac.Compact(granted) {
			texts = append(texts, rbac.Describe(rule))
		}
	}
	return strings.Join(texts, "; ")
}

// reportBreaches puts them at the patch that is likeliest the cause: one on a role or binding, else one on a workload.
func reportBreaches(breaches []string, entries []*Entry, patches map[*Entry]diag.Pos, report *diag.Report) {
	patched := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return patches[e].File == "" })
	patched = object.Narrow(patched,
		func(e *Entry) bool { return e.Object.ID().Group == kinds.RBACGroup },
		func(e *Entry) bool { return workload.Is(e.Object.ID().GroupKind) })
	for _, breach := range breaches { // only a patch makes one, so there is a patched entry
		report.Errorf(patches[patched[0]], "%s", breach)
	}
}
