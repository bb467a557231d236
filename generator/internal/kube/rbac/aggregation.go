package rbac

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Aggregates reports whether Kubernetes fills in the role's rules from others.
func Aggregates(role *object.Object) bool {
	return !object.IsNull(object.Get(role.Root, "aggregationRule"))
}

// IsAggregationLabel reports whether a label's key is one by which roles are usually gathered.
func IsAggregationLabel(key string) bool { return strings.Contains(key, "aggregate-to") }

// HasAggregationLabel reports whether a role has such a label.
func HasAggregationLabel(role *object.Object) bool {
	for key := range object.Fields(role.Root, "metadata", "labels") {
		if IsAggregationLabel(key) {
			return true
		}
	}
	return false
}

// Gathers reports whether the member's rules go into the aggregated role.
func Gathers(role, member *object.Object) bool {
	if role == member {
		return false
	}
	for _, n := range object.Items(role.Root, "aggregationRule", "clusterRoleSelectors") {
		// The API server refuses a selector that is malformed, so it gathers nothing.
		selector, err := object.LabelSelector(n)
		if err == nil && selector.Matches(labels.Set(member.Labels())) {
			return true
		}
	}
	return false
}
