// Package explain says what an install may do. It takes a rendered install, and
// gives its rights with their origins, and what keeps a tenant from installing it.
package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Explanation is what `explain` prints. docs/lint.md describes its JSON.
type Explanation struct {
	Mode      offer.Mode `json:"mode,omitempty"`
	Namespace string     `json:"namespace"`
	Rights    []Right    `json:"rights"`
	Obstacles []Obstacle `json:"tenantObstacles"`

	grants []rbac.Grant
}

// Right is some verbs on one resource or URL, from one place in the sources.
type Right struct {
	Subject  string   `json:"subject"`
	Group    string   `json:"group"`
	Resource string   `json:"resource,omitempty"`
	Names    []string `json:"resourceNames,omitempty"`
	URL      string   `json:"nonResourceURL,omitempty"`
	// Role stands in for the resource where only the cluster knows a role's rules.
	Role  string   `json:"role,omitempty"`
	Verbs []string `json:"verbs"`
	// Namespaces is empty for a right that holds cluster-wide.
	Namespaces []string `json:"namespaces"`
	Source     string   `json:"source"`
}

// Obstacle is something that only a cluster admin can install.
type Obstacle struct {
	Object string `json:"object"`
	Reason string `json:"reason"`
}

// New explains an install.
func New(r *install.Install) *Explanation {
	e := &Explanation{Mode: r.Mode, Namespace: r.Namespace, Rights: []Right{}, Obstacles: obstacles(r)}
	rows := map[string]int{}
	for _, g := range r.Grants() {
		if !r.Asked(r.Of(g.Binding)) {
			continue
		}
		e.grants = append(e.grants, g)
		for _, right := range rightsOf(g) {
			key := string(object.JSON(object.From(right))) + g.Binding.ID().Kind
			if _, seen := rows[key]; !seen {
				rows[key], e.Rights = len(e.Rights), append(e.Rights, right)
			}
			if row := &e.Rights[rows[key]]; g.Namespace() != "" && !slices.Contains(row.Namespaces, g.Namespace()) {
				row.Namespaces = append(row.Namespaces, g.Namespace())
			}
		}
	}
	slices.SortStableFunc(e.Rights, func(a, b Right) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), slices.Compare(a.Namespaces, b.Namespaces), cmp.Compare(a.Group, b.Group), cmp.Compare(a.what(), b.what()))
	})
	return e
}

func rightsOf(g rbac.Grant) []Right {
	var rights []Right
	if !g.Complete {
		rights = append(rights, Right{Subject: g.Subject.String(), Role: g.Ref.Label(), Verbs: []string{}, Namespaces: []string{}, Source: g.RefPos.String()})
		if g.Role == nil {
			return rights
		}
	}
	rows := map[string]int{}
	for _, single := range rbac.Missing(nil, g.Rules) {
		right := Right{
			Subject: g.Subject.String(), Group: strings.Join(single.APIGroups, ""), Resource: strings.Join(single.Resources, ""), Names: single.ResourceNames,
			URL: strings.Join(single.NonResourceURLs, ""), Namespaces: []string{}, Source: g.OriginOf(single).String(),
		}
		key := right.what() + " " + right.Source
		if _, seen := rows[key]; !seen {
			rows[key], rights = len(rights), append(rights, right)
		}
		row := &rights[rows[key]]
		row.Verbs = slices.Compact(slices.Sorted(slices.Values(append(row.Verbs, single.Verbs...))))
	}
	return rights
}

func (r Right) what() string {
	if r.Role != "" {
		return "(all that " + r.Role + " allows)"
	}
	return rbac.Describe(rbac.Rule{APIGroups: []string{r.Group}, Resources: strings.Fields(r.Resource), ResourceNames: r.Names, NonResourceURLs: strings.Fields(r.URL)})
}

func obstacles(r *install.Install) []Obstacle {
	found := []Obstacle{}
	var crds []string
	for _, o := range r.Objects {
		reason := "it is cluster-scoped"
		switch {
		case o.Part == offer.CRDs:
			crds = append(crds, o.Name())
			continue
		case o.Part != offer.Cluster:
			continue
		case o.Namespace() != "":
			reason = "it lies in " + o.Namespace()
		case o.Is(kinds.ClusterRole):
			reason = roleReason(r, o)
		}
		found = append(found, Obstacle{o.ID().String(), reason})
	}
	if len(crds) > 0 {
		found = slices.Insert(found, 0, Obstacle{"the CRDs", "they are cluster-scoped; an admin installs them once for all tenants"})
	}
	return found
}

func roleReason(r *install.Install, role *install.Object) string {
	i := slices.IndexFunc(r.Grants(), func(g rbac.Grant) bool {
		return g.Role == role.Object && g.Namespace() == "" && r.Find(kinds.ServiceAccount, g.Subject.Namespace, g.Subject.Name) != nil
	})
	if i < 0 {
		return "it is cluster-scoped"
	}
	tiers := rbac.Split(r.Grants()[i].Rules, r.Catalog)
	if !r.Confined() && len(tiers.Namespaced) > 0 {
		return "it grants its rules in every namespace; in namespace scope (--install-scope namespace) Roles take its place"
	}
	reason := "it grants " + strings.Join(rbac.Names(r.Grants()[i].Rules), ", ") + " cluster-wide; list what the controller can do without under namespaceScope.drop"
	for _, custom := range r.Catalog.Customs {
		switch i := slices.IndexFunc(r.Twins, func(p twin.Pair) bool { return p.Original.Resource == custom.Resource }); {
		case custom.Scope != kinds.Cluster || !slices.Contains(rbac.Names(tiers.Cluster), custom.Resource.String()):
		case i >= 0:
			reason += ". " + custom.Kind + " has the namespaced twin " + r.Twins[i].Twin.Kind + ", so it can go there"
		default:
			reason += ". " + custom.Kind + " is the service's own cluster-scoped API, which `twins:` can move into namespaces"
		}
	}
	return reason
}
