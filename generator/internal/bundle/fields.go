package bundle

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// ValueField is a field of an object that one of the service's own values sets.
type ValueField struct {
	*OwnValue
	Object *object.Object
	Target object.Field
	// At is where the field lay when it was set, and Written is what it got.
	At      object.Path
	Written *object.Node
	Form    FieldForm
	// Waits is set if the field excludes others and the default is empty. The object then
	// lacks the field, and keeps the choice that it has made until a user sets the value.
	Waits bool
}

// FieldForm says how a value goes into its field.
type FieldForm int

// The forms.
const (
	// AsIs keeps the value's type.
	AsIs FieldForm = iota
	// AsText is for a field that holds a string, whatever the value's type.
	AsText
	// AsTextMap is for a map of strings, such as labels.
	AsTextMap
)

// textMaps are the fields that hold maps of strings.
var textMaps = []string{"data", "stringData", "labels", "annotations"}

// identityFields are what scopes and names are worked out from.
var identityFields = []string{"/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace"}

// applyFields puts the values' defaults into their fields.
func applyFields(objects *object.Index[*object.Object], values []*OwnValue, report *diag.Report) []ValueField {
	var fields []ValueField
	var unchecked []replacement
	before := map[*object.Object]*object.Node{}
	for _, v := range values {
		if v.Field == nil {
			continue
		}
		for _, o := range v.targets(objects, v.Field.Object, report) {
			field, err := fieldOf(v, o)
			if err != nil {
				report.Add(err)
				continue
			}
			if before[o] == nil && vet.HasChoices(o.Root) {
				before[o] = object.Copy(o.Root)
			}
			if field.Form != AsText {
				unchecked = append(unchecked, replacement{field, object.Get(o.Root, field.At...)})
			}
			object.Set(o.Root, object.Copy(field.Written), field.At...)
			fields = append(fields, field)
		}
	}
	checkFields(unchecked, report)
	for _, field := range fields {
		if field.Waits { // it was set only to have its type checked
			object.Delete(field.Object.Root, field.At...)
		}
	}
	replaceChoices(fields, before, report)

	// A value may set the very key by which a list's item is found, so this comes last.
	for i, field := range fields {
		fields[i].Target = object.FieldAt(field.Object.Root, field.At)
	}
	return fields
}

func fieldOf(v *OwnValue, o *object.Object) (ValueField, error) {
	path := object.ParsePointer(v.Field.Path)
	field := ValueField{OwnValue: v, Object: o, At: path, Written: v.Default}
	existing := object.Get(o.Root, path...)
	inTextMap := slices.Contains(textMaps, path.Parent().Last())
	switch {
	case o.ID().Group == kinds.RBACGroup && !inTextMap || slices.Contains(identityFields, v.Field.Path):
		const fixed = "value %s cannot set %s of %s: scopes and names are derived from it"
		return field, diag.Errorf(v.Pos, fixed, v.Path, v.Field.Path, v.Field.Object)
	case existing == nil && !object.IsMap(object.Get(o.Root, path.Parent()...)):
		const nowhere = "value %s points at nothing: %s has no %s; the map around a new field must exist, " +
			"so add it with a patch, or point at that map"
		return field, diag.Errorf(v.Pos, nowhere, v.Path, v.Field.Object, v.Field.Path)
	case inTextMap || object.IsString(existing) && v.Type != config.IntegerType:
		field.Form = AsText
		field.Written = object.String(v.Text())
	case v.Type == config.MapType && slices.Contains(textMaps, path.Last()):
		field.Form = AsTextMap
	}
	field.Waits = existing == nil && vet.MakesNoChoice(o.Root, path, field.Written)
	return field, nil
}

// replaceChoices lets the values' choices replace those that the objects had before.
func replaceChoices(fields []ValueField, before map[*object.Object]*object.Node, report *diag.Report) {
	problems := map[*object.Object][]vet.Problem{}
	for o, earlier := range before {
		problems[o] = vet.Choose(earlier, o.Root)
	}
	for _, field := range fields {
		for _, problem := range problems[field.Object] {
			if !field.Waits && problem.Path.Overlaps(field.At) {
				report.Errorf(field.Pos, "value %s: in %s, %s", field.Path, field.Field.Object, problem.Text)
			}
		}
		needed := field.At
		if field.Waits {
			needed = needed.Parent()
		}
		if before[field.Object] != nil && object.Get(field.Object.Root, needed...) == nil {
			const displaced = "value %s sets %s of %s, which another value's choice replaces; remove one of them"
			report.Errorf(field.Pos, displaced, field.Path, field.Field.Path, field.Field.Object)
		}
	}
}

// replacement is a field that may have changed its object's form, and what it held before, or nil.
type replacement struct {
	ValueField
	before *object.Node
}

// result is the object as it now stands, at the place of the value.
func (r replacement) result() *object.Object { return &object.Object{Root: r.Object.Root, Pos: r.Pos} }

// checkFields checks each changed object once. Only if that finds something
// is it checked value by value, to say which one is the cause.
func checkFields(replacements []replacement, report *diag.Report) {
	isSound := map[*object.Object]bool{}
	var suspects []replacement
	for _, r := range replacements {
		if _, checked := isSound[r.Object]; !checked {
			var trial diag.Report
			vet.Changed(r.result(), &trial)
			isSound[r.Object] = trial.IsEmpty()
		}
		if !isSound[r.Object] {
			suspects = append(suspects, r)
		}
	}
	for _, r := range slices.Backward(suspects) {
		if r.before == nil {
			object.Delete(r.Object.Root, r.At...)
		} else {
			object.Set(r.Object.Root, r.before, r.At...)
		}
	}
	for _, r := range suspects {
		object.Set(r.Object.Root, object.Copy(r.Written), r.At...)
		vet.Changed(r.result(), report)
	}
}
