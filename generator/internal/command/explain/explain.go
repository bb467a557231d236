// Package explain says what an install may do. It takes a rendered install, and
// gives its rights with their origins, and what keeps a tenant from installing it.
package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Explanation is what `explain` prints. docs/lint.md describes its JSON.
type Explanation struct {
	Mode      offer.Mode `json:"mode,omitempty"`
	Namespace string     `json:"namespace"`
	Rights    []Right    `json:"rights"`
	Obstacles []Obstacle `json:"tenantObstacles"`

	grants rbac.Grants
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

// New explains an install.
func New(r *install.Install) *Explanation {
	e := &Explanation{Mode: r.Mode, Namespace: r.Namespace, Obstacles: obstacles(r)}
	for _, g := range r.Grants() {
		if r.Asked(r.Of(g.Binding)) {
			e.grants = append(e.grants, g)
		}
	}
	e.Rights = rightsOfAll(e.grants)
	slices.SortStableFunc(e.Rights, func(a, b Right) int {
		return cmp.Or(
			cmp.Compare(a.Subject, b.Subject),
			slices.Compare(a.Namespaces, b.Namespaces),
			cmp.Compare(a.Group, b.Group),
			cmp.Compare(a.what(), b.what()))
	})
	return e
}

// rightsOfAll gives one row to the rights that differ only in their namespace.
func rightsOfAll(grants rbac.Grants) []Right {
	type row struct {
		subject, what, verbs, source string
		isClusterWide                bool
	}
	rights := []Right{}
	indexes := map[row]int{}
	for _, g := range grants {
		namespace := g.Namespace()
		for _, right := range rightsOf(g) {
			key := row{
				subject:       right.Subject,
				what:          right.what(),
				verbs:         strings.Join(right.Verbs, " "),
				source:        right.Source,
				isClusterWide: namespace == "",
			}
			if _, seen := indexes[key]; !seen {
				indexes[key] = len(rights)
				rights = append(rights, right)
			}
			known := &rights[indexes[key]]
			if namespace != "" && !slices.Contains(known.Namespaces, namespace) {
				known.Namespaces = append(known.Namespaces, namespace)
			}
		}
	}
	return rights
}

// rightsOf gives one row to the verbs that a grant has on one thing from one place.
func rightsOf(g rbac.Grant) []Right {
	// The lists are never null in JSON.
	blank := Right{Subject: g.Subject.String(), Verbs: []string{}, Namespaces: []string{}}
	var rights []Right
	if !g.Complete {
		whole := blank
		whole.Role = g.Ref.Label()
		whole.Source = g.RefPos.String()
		rights = append(rights, whole)
		if g.Role == nil {
			return rights
		}
	}

	type row struct{ what, source string }
	indexes := map[row]int{}
	for _, single := range rbac.Singles(g.Rules) {
		right := blank
		right.Group = strings.Join(single.APIGroups, "")
		right.Resource = strings.Join(single.Resources, "")
		right.Names = single.ResourceNames
		right.URL = strings.Join(single.NonResourceURLs, "")
		right.Source = g.OriginOf(single).String()

		key := row{what: right.what(), source: right.Source}
		if _, seen := indexes[key]; !seen {
			indexes[key] = len(rights)
			rights = append(rights, right)
		}
		known := &rights[indexes[key]]
		known.Verbs = slices.Concat(known.Verbs, single.Verbs)
		slices.Sort(known.Verbs)
		known.Verbs = slices.Compact(known.Verbs)
	}
	return rights
}

func (r Right) what() string {
	if r.Role != "" {
		return "(all that " + r.Role + " allows)"
	}
	return rbac.Describe(rbac.Rule{
		APIGroups:       []string{r.Group},
		Resources:       strings.Fields(r.Resource),
		ResourceNames:   r.Names,
		NonResourceURLs: strings.Fields(r.URL),
	})
}
