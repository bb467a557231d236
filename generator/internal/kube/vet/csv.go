package vet

import (
	"reflect"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// CSV is Fields for the parts of a ClusterServiceVersion that make the install.
// They are decoded on the way, so the install's objects would not show these mistakes.
func CSV(root *object.Node) []Problem {
	c := fieldCheck{kind: olmrules.CSV}
	check := func(path object.Path, typ reflect.Type) {
		walk(place{path: slices.Clone(path), node: object.Get(root, path...), typ: typ}, c.visit)
	}
	modes := object.Path{"spec", "installModes"}
	check(object.Path{"spec", "install"}, reflect.TypeFor[v1alpha1.NamedInstallStrategy]())
	check(olmrules.Definitions, reflect.TypeFor[[]v1alpha1.WebhookDescription]())
	check(modes, reflect.TypeFor[[]v1alpha1.InstallMode]())
	for i, item := range object.Items(root, modes...) {
		mode := object.Text(item, "type")
		if mode != "" && !slices.Contains(olmrules.InstallModes, mode) {
			advice := diag.Suggest(mode, olmrules.InstallModes)
			c.add(doubtful(doubtfulType, modes.Index(i), "unknown install mode %q, which is not offered%s", mode, advice))
		}
	}
	return c.problems
}
