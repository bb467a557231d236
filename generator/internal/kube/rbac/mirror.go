package rbac

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Mirror returns the rights on twin that the rules give on original, and lack on twin.
func Mirror(granted []Rule, original kinds.Resource, twin kinds.Custom) []Rule {
	var mirrored []Rule
	for _, rule := range granted {
		var resources []string
		for _, resource := range rule.Resources {
			switch plural, sub, _ := strings.Cut(resource, "/"); {
			case resource == all:
				resources = append(resources, resourcesOf(twin)...)
			case plural == all || plural == original.Plural:
				resources = append(resources, strings.TrimSuffix(twin.Plural+"/"+sub, "/"))
			}
		}
		if has(rule.APIGroups, original.Group) {
			mirrored = append(mirrored, appliedTo(rule, twin.Group, resources))
		}
	}
	return Compact(Missing(granted, mirrored))
}
