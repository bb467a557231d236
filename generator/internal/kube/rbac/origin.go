package rbac

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// OriginsOf returns a role's rules, each with its line.
func OriginsOf(role *object.Object) []object.Origin {
	var origins []object.Origin
	for i, rule := range object.Items(role.Root, "rules") {
		origins = append(origins, object.Origin{Rule: rule, Pos: role.PosOf("rules", strconv.Itoa(i))})
	}
	return origins
}

// OriginOf returns the marker or the line from which a role has a right. A rule
// that spells the right out counts for more than one that covers it by a wildcard.
func OriginOf(role *object.Object, right Rule) diag.Pos {
	var covering []diag.Pos
	for _, origin := range slices.Concat(role.Origins, OriginsOf(role)) {
		written := RuleOf(origin.Rule)
		written.ResourceNames = nil // an install may rename these, or add some
		if !Allows([]Rule{written}, right) {
			continue
		}
		if Spells(written, right) {
			return origin.Pos
		}
		covering = append(covering, origin.Pos)
	}
	if len(covering) > 0 {
		return covering[0]
	}
	return role.Pos
}
