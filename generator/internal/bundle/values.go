package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Tie is one of the service's own values, and what it sets.
type Tie struct {
	config.Value
	Pos diag.Pos
	// In is the container that gets the flag or variable.
	In *Container
	// On is set if the condition holds at the defaults, and Steady if the variable
	// is there whatever the values say.
	On, Steady bool
	// Object has the field at Pointer. AsText is set if that holds a string, and
	// AsTexts if a map of strings.
	Object          *object.Object
	Pointer         object.Path
	AsText, AsTexts bool
	// Switched are the objects that it enables.
	Switched []*object.Object

	// replaced is what the field held before.
	replaced *object.Node
}

// tieValues finds what each value points at, and puts its default there, so
// that it holds in every format.
func (b *builder) tieValues() {
	for i, v := range b.Config.Values {
		b.Ties = append(b.Ties, Tie{Value: v, Pos: b.Config.Pos(config.Item("values", i))})
	}
	b.tieSettings()

	all := targetsOf(b.Objects)
	var unchecked []*Tie
	for i := range b.Ties {
		t := &b.Ties[i]
		if t.Field != nil && b.tieField(t, all) {
			unchecked = append(unchecked, t)
		}
		for _, name := range t.Enables {
			b.tieSwitch(t, all, name)
		}
	}
	b.recheckFields(unchecked)
}

// targets finds objects by their name, or by Kind/name in any case.
type targets struct {
	byName map[string]*object.Object
	names  []string
}

func targetsOf(objects []*object.Object) targets {
	all := targets{byName: map[string]*object.Object{}}
	for _, o := range objects {
		full := o.ID().Kind + "/" + o.Name()
		all.names = append(all.names, full)
		for _, name := range []string{strings.ToLower(full), o.Name()} {
			all.byName[name] = cmp.Or(all.byName[name], o)
		}
	}
	return all
}

func (b *builder) tieTarget(t *Tie, among targets, name string) *object.Object {
	key := name
	if strings.Contains(name, "/") {
		key = strings.ToLower(name)
	}
	if among.byName[key] == nil {
		b.report.Errorf(t.Pos, "value %s points at nothing: the bundle has no %s%s", t.Path, name, diag.Suggest(name, among.names))
	}
	return among.byName[key]
}

// recheckFields checks each changed object once. Only if that finds something
// is it checked value by value, to say which one is the cause.
func (b *builder) recheckFields(ties []*Tie) {
	sound := map[*object.Object]bool{}
	var suspects []*Tie
	for _, t := range ties {
		if _, checked := sound[t.Object]; !checked {
			var trial diag.Report
			recheck(t.Object.Root, t.Pos, &trial)
			sound[t.Object] = !trial.Failed() && len(trial.Notes()) == 0
		}
		if !sound[t.Object] {
			suspects = append(suspects, t)
		}
	}
	for _, t := range slices.Backward(suspects) {
		if t.replaced == nil {
			object.Delete(t.Object.Root, t.Pointer...)
		} else {
			object.Set(t.Object.Root, t.replaced, t.Pointer...)
		}
	}
	for _, t := range suspects {
		object.Set(t.Object.Root, object.Copy(t.Default), t.Pointer...)
		recheck(t.Object.Root, t.Pos, b.report)
	}
}

// tieField sets a value's field, and reports whether that may have changed the object's form.
func (b *builder) tieField(t *Tie, all targets) bool {
	if t.Object = b.tieTarget(t, all, t.Field.Object); t.Object == nil {
		return false
	}
	t.Pointer = object.ParsePointer(t.Field.Path)
	parent, existing := object.Get(t.Object.Root, t.Pointer[:len(t.Pointer)-1]...), object.Get(t.Object.Root, t.Pointer...)
	textMaps := []string{"data", "stringData", "labels", "annotations"}
	textual := len(t.Pointer) > 1 && slices.Contains(textMaps, t.Pointer[len(t.Pointer)-2])
	switch {
	case t.Object.ID().Group == kinds.RBACGroup && !textual || slices.Contains([]string{"/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace"}, t.Field.Path):
		b.report.Errorf(t.Pos, "value %s cannot set %s of %s: scopes and names are worked out from it", t.Path, t.Field.Path, t.Field.Object)
	case existing == nil && !object.IsMap(parent):
		b.report.Errorf(t.Pos, "value %s points at nothing: %s has no %s; the map that holds a new field must exist", t.Path, t.Field.Object, t.Field.Path)
	case textual || object.IsString(existing) && t.Type != config.IntegerType:
		t.AsText = true
		object.Set(t.Object.Root, object.String(t.Text()), t.Pointer...)
	default:
		t.AsTexts = t.Type == config.MapType && slices.Contains(textMaps, t.Pointer[len(t.Pointer)-1])
		object.Set(t.Object.Root, object.Copy(t.Default), t.Pointer...)
		t.replaced = existing
		return true
	}
	return false
}

func (b *builder) tieSwitch(t *Tie, all targets, name string) {
	o := b.tieTarget(t, all, name)
	if o == nil {
		return
	}
	reshaped := o.Is(kinds.ClusterRole) || o.Is(kinds.ClusterRoleBinding) || o.Is(kinds.RoleBinding) && b.RoleOf(o) != nil && b.RoleOf(o).Is(kinds.ClusterRole)
	if reshaped || b.essential(o) || o.Is(kinds.CRD) {
		b.report.Errorf(t.Pos, "value %s cannot switch %s: the controller, accounts, CRDs, and ClusterRoles with their bindings are in every install", t.Path, name)
	}
	t.Switched = append(t.Switched, o)
}
