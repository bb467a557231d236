package bundle

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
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
}

// tieValues finds what each value points at, and puts its default there, so
// that it holds in every format.
func (b *builder) tieValues() {
	for i, v := range b.Config.Values {
		t := Tie{Value: v, Pos: b.Config.Pos(config.Item("values", i))}
		if v.Flag != "" || v.Env != "" {
			b.tieSetting(&t)
		}
		if v.Field != nil {
			b.tieField(&t)
		}
		for _, name := range v.Enables {
			b.tieSwitch(&t, name)
		}
		b.Ties = append(b.Ties, t)
	}
}

func (b *builder) tieTarget(t *Tie, among []*object.Object, name string) *object.Object {
	var names []string
	for _, o := range among {
		full := o.ID().Kind + "/" + o.Name()
		if strings.EqualFold(full, name) || o.Name() == name {
			return o
		}
		names = append(names, full)
	}
	b.report.Errorf(t.Pos, "value %s points at nothing: the bundle has no %s%s", t.Path, name, diag.Suggest(name, names))
	return nil
}

func (b *builder) tieField(t *Tie) {
	if t.Object = b.tieTarget(t, b.Objects, t.Field.Object); t.Object == nil {
		return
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
		recheck(t.Object.Root, t.Pos, b.report)
	}
}

func (b *builder) tieSwitch(t *Tie, name string) {
	o := b.tieTarget(t, b.Objects, name)
	if o == nil {
		return
	}
	reshaped := o.Is(kinds.ClusterRole) || o.Is(kinds.ClusterRoleBinding) || o.Is(kinds.RoleBinding) && b.RoleOf(o) != nil && b.RoleOf(o).Is(kinds.ClusterRole)
	if reshaped || b.essential(o) || o.Is(kinds.CRD) {
		b.report.Errorf(t.Pos, "value %s cannot switch %s: the controller, accounts, CRDs, and ClusterRoles with their bindings are in every install", t.Path, name)
	}
	t.Switched = append(t.Switched, o)
}
