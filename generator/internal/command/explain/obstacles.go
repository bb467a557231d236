package explain

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Obstacle is something that only a cluster admin can install.
type Obstacle struct {
	Object string `json:"object"`
	Reason string `json:"reason"`
}

const clusterScoped = "it is cluster-scoped"

func obstacles(r *install.Install) []Obstacle {
	found := []Obstacle{}
	if slices.ContainsFunc(r.Objects, func(o *install.Object) bool { return o.Part == offer.CRDs }) {
		const reason = "they are cluster-scoped; an admin installs them once for all tenants"
		found = append(found, Obstacle{Object: "the CRDs", Reason: reason})
	}
	for _, o := range r.Objects {
		if o.Part == offer.Cluster {
			found = append(found, Obstacle{Object: o.ID().String(), Reason: reasonFor(r, o)})
		}
	}
	return found
}

func reasonFor(r *install.Install, o *install.Object) string {
	if o.Namespace() != "" {
		return "it is in " + o.Namespace()
	}
	for _, g := range r.Grants() {
		isOurs := r.Find(kinds.ServiceAccount, g.Subject.Namespace, g.Subject.Name) != nil
		if g.Role == o.Object && g.Namespace() == "" && isOurs {
			return roleReason(r, g.Rules)
		}
	}
	return clusterScoped
}

// roleReason says how to do without a role that one of the install's accounts holds cluster-wide.
func roleReason(r *install.Install, rules []rbac.Rule) string {
	tiers := rbac.Split(rules, r.Catalog)
	switch {
	case r.IsChart && len(tiers.Namespaced) > 0:
		return "it grants its rules in every namespace; if the chart has a namespace scope, choose that with --values"
	case r.IsChart:
		return "it grants " + strings.Join(rbac.Names(rules), ", ") + " cluster-wide"
	case !r.Confined() && len(tiers.Namespaced) > 0:
		return "it grants its rules in every namespace; in namespace scope (--install-scope namespace) Roles take its place"
	}
	reason := "it grants " + strings.Join(rbac.Names(rules), ", ") + " cluster-wide; " +
		"namespaceScope.drop takes that away, or in `grants` the condition `watched == 0`, " +
		"and `bundle-gen verify` shows whether your samples need it"
	granted := rbac.Names(tiers.Cluster)
	for _, custom := range r.Catalog.Customs {
		if custom.Scope == kinds.Cluster && slices.Contains(granted, custom.Resource.String()) {
			reason += ". " + twinAdvice(r, custom)
		}
	}
	return reason
}

func twinAdvice(r *install.Install, custom kinds.Custom) string {
	for _, pair := range r.Twins {
		if pair.Original.Resource == custom.Resource {
			return custom.Kind + " has the namespaced twin " + pair.Twin.Kind + ", so it can go there"
		}
	}
	return custom.Kind + " is the service's own cluster-scoped API, which `twins:` can move into namespaces"
}
