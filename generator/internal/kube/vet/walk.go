package vet

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// place is a node, and what its object's Go type says of it.
type place struct {
	// path is only valid during a visit.
	path object.Path
	node *object.Node
	// typ is nil where nothing is known of the node's form.
	typ reflect.Type
	// mergeKey is the field that identifies the items of a list, if there is one.
	mergeKey string
	// skipped is a struct that the walk leaves out, or nil.
	skipped reflect.Type
}

// schemaWrappers read their JSON themselves, and are schemas where that is a map.
var schemaWrappers = []reflect.Type{
	reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrArray](),
	reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrBool](),
}

// walk visits the maps and lists at and below a place, parents first. It leaves out
// what a type holds as data of any form, such as a schema's default.
func walk(at place, visit func(place)) {
	if !object.IsMap(at.node) && !object.IsList(at.node) {
		return
	}
	if at.is(reflect.Struct) && (at.typ == at.skipped || structOf(at.typ).opaque) {
		return
	}
	visit(at)
	for i, item := range object.Items(at.node) {
		walk(at.child(strconv.Itoa(i), item), visit)
	}
	for key, value := range object.Fields(at.node) {
		walk(at.child(key, value), visit)
	}
}

// child returns the place of a field or an item.
func (p place) child(step string, n *object.Node) place {
	child := place{path: append(p.path, step), node: n, skipped: p.skipped}
	switch {
	case p.is(reflect.Map), p.is(reflect.Slice):
		child.typ = p.typ.Elem()
	case p.is(reflect.Struct):
		field := structOf(p.typ).fields[step]
		child.typ, child.mergeKey = field.typ, field.mergeKey
	}
	if child.is(reflect.Pointer) {
		child.typ = child.typ.Elem()
	}
	if slices.Contains(schemaWrappers, child.typ) {
		child.typ = reflect.TypeFor[apiextensionsv1.JSONSchemaProps]()
	}
	return child
}

func (p place) is(kind reflect.Kind) bool { return p.typ != nil && p.typ.Kind() == kind }

// key returns the last step of the path.
func (p place) key() string { return p.path.Last() }

// structForm is how a struct is written in JSON.
type structForm struct {
	fields map[string]fieldForm
	// opaque is set for a type that reads its JSON itself.
	opaque bool
}

type fieldForm struct {
	typ      reflect.Type
	mergeKey string
}

// structForms caches structOf, since a CRD's schema has one struct thousands of times.
var structForms sync.Map

func structOf(t reflect.Type) *structForm {
	if cached, ok := structForms.Load(t); ok {
		return cached.(*structForm)
	}
	form := &structForm{fields: map[string]fieldForm{}}
	form.opaque = reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" {
			form.fields[name] = fieldForm{field.Type, field.Tag.Get("patchMergeKey")}
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			maps.Copy(form.fields, structOf(field.Type).fields)
		}
	}
	structForms.Store(t, form)
	return form
}
