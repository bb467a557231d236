package verify

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// rights divides what the install grants the controller into what it used and the rest. Each right has
// the namespace in which it is granted. For a wildcard that was used, it lists what that was used for.
func (o *observation) rights() (used, unused []Right) {
	used, unused = []Right{}, []Right{}
	if o.account.Name == "" {
		return used, unused
	}
	for _, grant := range o.installed.GrantsTo(o.account) {
		for _, single := range rbac.Singles(grant.Rules) {
			uses := o.usesOf(single, grant.Namespace())
			if len(uses) == 0 {
				unused = append(unused, rightOf(single, grant.Namespace()))
			}
			used = append(used, uses...)
		}
	}
	// Rights that differ only in their names are one here.
	unused = slices.DeleteFunc(unused, func(r Right) bool { return slices.Contains(used, r) })
	return inOrder(used), inOrder(unused)
}

func (o *observation) usesOf(single rbac.Rule, namespace string) []Right {
	var uses []Right
	for _, r := range o.requests {
		isInReach := namespace == "" || namespace == r.Namespace
		if r.denial == "" && isInReach && rbac.Allows([]rbac.Rule{single}, r.rule()) {
			r.Namespace = namespace
			uses = append(uses, r.Right)
		}
	}
	return uses
}

func rightOf(single rbac.Rule, namespace string) Right {
	right := Right{Verb: single.Verbs[0], Namespace: namespace}
	if len(single.NonResourceURLs) > 0 {
		right.Resource = single.NonResourceURLs[0]
		return right
	}
	right.Group = single.APIGroups[0]
	right.Resource = single.Resources[0]
	return right
}

func inOrder(rights []Right) []Right {
	slices.SortFunc(rights, func(a, b Right) int {
		return cmp.Or(
			cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Group, b.Group),
			cmp.Compare(a.Resource, b.Resource),
			cmp.Compare(a.Verb, b.Verb))
	})
	return slices.Compact(rights)
}
