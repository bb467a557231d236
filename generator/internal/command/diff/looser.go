package diff

import (
	"math"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

type schemaProps = apiextensionsv1.JSONSchemaProps

// loosened returns the old CRD with each change of the new one that only allows more.
// What still differs from the new one can break an upgrade.
func loosened(old, next *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	result := old.DeepCopy()
	for _, before := range result.Spec.Versions {
		for _, after := range next.Spec.Versions {
			if before.Name == after.Name {
				loosen(before.Schema.OpenAPIV3Schema, after.Schema.OpenAPIV3Schema)
			}
		}
	}
	return result
}

// loosen does not look into not and oneOf, where allowing more can allow less.
func loosen(old, next *schemaProps) {
	for _, rule := range loosenings {
		rule(old, next)
	}
	for name, property := range old.Properties {
		if successor, isKept := next.Properties[name]; isKept {
			loosen(&property, &successor)
			old.Properties[name] = property
		}
	}
	if old.Items != nil && next.Items != nil && old.Items.Schema != nil && next.Items.Schema != nil {
		loosen(old.Items.Schema, next.Items.Schema)
	}
	before, after := old.AdditionalProperties, next.AdditionalProperties
	if before != nil && after != nil && before.Schema != nil && after.Schema != nil {
		loosen(before.Schema, after.Schema)
	}
}

// loosenings each take one thing over from the new schema, if it allows all that the old one did.
var loosenings = []func(old, next *schemaProps){
	func(old, next *schemaProps) {
		widen(&old.MaxLength, next.MaxLength, up)
		widen(&old.MaxItems, next.MaxItems, up)
		widen(&old.MaxProperties, next.MaxProperties, up)
		widen(&old.MinLength, next.MinLength, down)
		widen(&old.MinItems, next.MinItems, down)
		widen(&old.MinProperties, next.MinProperties, down)
	},
	func(old, next *schemaProps) {
		widenBound(&old.Maximum, &old.ExclusiveMaximum, next.Maximum, next.ExclusiveMaximum, up)
		widenBound(&old.Minimum, &old.ExclusiveMinimum, next.Minimum, next.ExclusiveMinimum, down)
	},
	func(old, next *schemaProps) {
		drop(&old.Pattern, next.Pattern)
		drop(&old.Not, next.Not)
		old.Nullable = old.Nullable || next.Nullable
		if isOn(next.XPreserveUnknownFields) {
			old.XPreserveUnknownFields = next.XPreserveUnknownFields
		}
	},
	func(old, next *schemaProps) {
		if next.MultipleOf == nil || old.MultipleOf != nil && math.Mod(*old.MultipleOf, *next.MultipleOf) == 0 {
			old.MultipleOf = next.MultipleOf
		}
	},
	func(old, next *schemaProps) { // a default that is spelled out changes nothing
		if ptr.Deref(old.XListType, "atomic") == ptr.Deref(next.XListType, "atomic") {
			old.XListType = next.XListType
		}
		if ptr.Deref(old.XMapType, "granular") == ptr.Deref(next.XMapType, "granular") {
			old.XMapType = next.XMapType
		}
	},
	func(old, next *schemaProps) {
		drop(&old.Format, next.Format)
		if old.Format == "int32" && next.Format == "int64" {
			old.Format = next.Format
		}
	},
	func(old, next *schemaProps) {
		isSame := func(a, b apiextensionsv1.JSON) bool { return string(a.Raw) == string(b.Raw) }
		if len(next.Enum) == 0 || len(old.Enum) > 0 && hasAll(next.Enum, old.Enum, isSame) {
			old.Enum = next.Enum
		}
	},
	func(old, next *schemaProps) {
		// A rule's message and reason say nothing of what is allowed.
		isSame := func(a, b apiextensionsv1.ValidationRule) bool {
			return a.Rule == b.Rule && isOn(a.OptionalOldSelf) == isOn(b.OptionalOldSelf)
		}
		if hasAll(old.XValidations, next.XValidations, isSame) {
			old.XValidations = next.XValidations
		}
	},
	func(old, next *schemaProps) {
		for _, lists := range [][2]*[]schemaProps{{&old.AllOf, &next.AllOf}, {&old.OneOf, &next.OneOf}} {
			if len(*lists[1]) == 0 {
				*lists[0] = nil
			}
		}
		isSame := func(a, b schemaProps) bool { return reflect.DeepEqual(a, b) }
		if len(next.AnyOf) == 0 && !old.XIntOrString || len(old.AnyOf) > 0 && hasAll(next.AnyOf, old.AnyOf, isSame) {
			old.AnyOf = next.AnyOf
		}
	},
}

// The directions in which a limit allows more.
const (
	up   = 1
	down = -1
)

func widen(old **int64, next *int64, direction int64) {
	isNoLimit := next == nil || direction == down && *next == 0
	if isNoLimit || *old != nil && (*next-**old)*direction >= 0 {
		*old = next
	}
}

func widenBound(old **float64, wasExclusive *bool, next *float64, isExclusive bool, direction float64) {
	if *old == nil {
		return
	}
	isWider := next == nil || (*next-**old)*direction > 0 || *next == **old && !isExclusive
	if isWider {
		*old, *wasExclusive = next, isExclusive
	}
}

// drop clears a constraint that the new schema lacks.
func drop[Constraint comparable](old *Constraint, next Constraint) {
	var none Constraint
	if next == none {
		*old = none
	}
}

func hasAll[Item any](list, wanted []Item, isSame func(a, b Item) bool) bool {
	return !slices.ContainsFunc(wanted, func(item Item) bool {
		return !slices.ContainsFunc(list, func(other Item) bool { return isSame(item, other) })
	})
}

func isOn(setting *bool) bool { return ptr.Deref(setting, false) }
