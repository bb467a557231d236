package object

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhatASelectorNames(t *testing.T) {
	ids := []ID{
		{GroupKind{"", "Service"}, "a", "web"},
		{GroupKind{"apps", "Deployment"}, "a", "web"},
		{GroupKind{"", "Service"}, "b", "web"},
		{GroupKind{"", "Service"}, "a", "web-metrics"},
		{GroupKind{"rbac.authorization.k8s.io", "Role"}, "a", "App:Reader[1"},
	}
	var index Index[int]
	for i, id := range ids {
		index.Add(id, i)
	}
	for _, c := range []struct {
		name     string
		selector Selector
		want     []int
	}{
		{"Kind/name holds in every namespace", "Service/web", []int{0, 2}},
		{"a name alone holds for every kind", "web", []int{0, 1, 2}},
		{"case does not count", "deployment/WEB", []int{1}},
		{"a star stands for any text, or none", "Service/web*", []int{0, 2, 3}},
		{"a star may stand for the kind", "*/web-metrics", []int{3}},
		{"a part of a name is not enough", "Service/metrics", nil},
		{"a kind alone is taken for a name", "Service", nil},
		{"an empty name is no star", "Service/", nil},
		{"a malformed pattern holds letter for letter", "Role/app:reader[1", []int{4}},
	} {
		var matching []int
		for i, id := range ids {
			if c.selector.Matches(id) {
				matching = append(matching, i)
			}
		}
		fixture.Equal(t, c.name, matching, c.want)
		fixture.Equal(t, c.name+", in an index", index.Select(c.selector), c.want)
	}
}
