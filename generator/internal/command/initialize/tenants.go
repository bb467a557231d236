package initialize

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	tenantObstacle = diag.NewNote("tenant-obstacle",
		"`init` found a permission or an object that only a cluster admin can install.",
		"for each install in namespace scope, have a cluster admin apply those, or remove the need with namespaceScope.drop")
	tenantReady = diag.NewNote("tenant-ready",
		"`init` found that an install in namespace scope needs a cluster admin only for the CRDs.",
		"try it with `bundle-gen render --install-scope namespace`")
)

// findClusterNeeds says what a tenant could not install.
func (a *adoption) findClusterNeeds(p *plan.Plan) {
	if p.Controller == nil {
		return
	}
	whole, err := defaultInstall(p)
	if err != nil {
		a.report.Add(err)
		return
	}
	granted, objects := clusterGrants(whole)
	objects = append(objects, clusterObjects(p)...)
	// A rule with several groups also names pairs that do not exist.
	names := slices.DeleteFunc(rbac.Names(granted), func(name string) bool {
		isResource := name != "*" && !strings.HasPrefix(name, "/")
		return isResource && p.Catalog.Scope(kinds.ParseResource(name)) == kinds.Unknown
	})
	a.clusterNeeds = describeNeeds(names, granted)
	subject := namespacedInstall(p.OffersNamespaceScope())
	if len(granted) > 0 {
		a.report.Note(tenantObstacle.At(nowhere,
			"%s needs a cluster admin to grant cluster-wide access to %s", subject, a.clusterNeeds).
			Advise("list any that the controller can do without under namespaceScope.drop; " +
				"`bundle-gen verify` shows which permissions your samples use"))
	}
	if len(objects) > 0 {
		a.report.Note(tenantObstacle.At(nowhere,
			"%s needs a cluster admin to create %s", subject, strings.Join(objects, ", ")).
			Advise("`bundle-gen render --install-scope namespace --parts cluster` then prints what the admin applies"))
	}
	if len(granted)+len(objects) == 0 {
		a.report.Note(tenantReady.At(nowhere, "%s needs a cluster admin only for the CRDs", subject))
	}
}

// namespacedInstall begins a note. Without namespace scope, it must not read as something to do now.
func namespacedInstall(isOffered bool) string {
	const subject = "an install that is limited to some namespaces"
	if isOffered {
		return subject
	}
	return "nothing to do for now, but if you add namespace scope later, " + subject
}

// describeNeeds lists the resources, and marks those that the rules allow more than reading.
func describeNeeds(names []string, granted []rbac.Rule) string {
	onlyReads := func(rule rbac.Rule) bool {
		isOther := func(verb string) bool { return verb != "get" && verb != "list" && verb != "watch" }
		return !slices.ContainsFunc(rule.Verbs, isOther)
	}
	written := rbac.Names(slices.DeleteFunc(slices.Clone(granted), onlyReads))
	var described []string
	for _, name := range names {
		if slices.Contains(written, name) && !rbac.IsReview(kinds.ParseResource(name)) {
			name += " (can write)"
		}
		described = append(described, name)
	}
	return strings.Join(described, ", ")
}

func defaultInstall(p *plan.Plan) (*install.Install, error) {
	in, err := p.Offer.Resolve(offer.Request{})
	if err != nil {
		return nil, err
	}
	return install.FromPlan(p, in, nil)
}

// clusterGrants returns the accounts' rules that no Role can hold, and their
// cluster-wide bindings to roles that only the cluster knows.
func clusterGrants(whole *install.Install) (granted []rbac.Rule, unknown []string) {
	for _, o := range whole.OfKind(kinds.ServiceAccount) {
		for _, binding := range whole.Graph.BindingsOf(rbac.Account(o.Namespace(), o.Name())) {
			switch {
			case !binding.IsClusterWide():
			case binding.Role != nil:
				granted = append(granted, rbac.Split(binding.Rules, whole.Catalog).Cluster...)
			case !binding.Known:
				unknown = append(unknown, "the binding to "+binding.Ref.Name)
			}
		}
	}
	return granted, unknown
}

// clusterObjects returns the cluster part, without the roles and bindings that clusterGrants accounts for.
func clusterObjects(p *plan.Plan) []string {
	var objects []string
	for _, e := range p.Entries {
		id := e.Object.ID()
		variant := e.Variants[plan.WatchingOwn]
		isClusterRBAC := id.Group == kinds.RBACGroup && id.Namespace == ""
		if variant != nil && variant.Part == offer.Cluster && !isClusterRBAC {
			objects = append(objects, id.String())
		}
	}
	return objects
}
