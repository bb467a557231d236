package vet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// wantedForms say what to write for a Go type. Kubernetes' other types are integers.
var wantedForms = map[reflect.Kind]string{
	reflect.String: "quote it if it is text",
	reflect.Bool:   "write true or false",
	reflect.Slice:  "write a list",
	reflect.Map:    "write a map",
	reflect.Struct: "write a map",
}

// hasShape decodes the field at a path, and reports the place in it that does not fit its type.
func hasShape(o *object.Object, path object.Path, into any, report *diag.Report) bool {
	whole := place{path: path, node: object.Get(o.Root, path...), typ: reflect.TypeOf(into).Elem()}
	err := object.Decode(whole.node, into)
	if err == nil {
		return true
	}
	at, err := misfitIn(whole, err)
	report.Errorf(o.PosOf(at.path...), "%s: %s %s", o.ID(), at.path.Dotted(), misfitText(at, err))
	return false
}

// misfitIn follows an error of decoding a place down to its cause. The decoder's own error
// leaves out a list's index and a map's key, and for a quantity has no path at all.
func misfitIn(at place, err error) (place, error) {
	for _, child := range at.children() {
		if child.typ == nil {
			continue
		}
		if err := object.Decode(child.node, reflect.New(child.typ).Interface()); err != nil {
			return misfitIn(child, err)
		}
	}
	return at, err
}

// children returns the places of the items or fields, each with a path of its own.
func (p place) children() []place {
	p.path = slices.Clip(p.path)
	var children []place
	if p.is(reflect.Slice) {
		for i, item := range object.Items(p.node) {
			children = append(children, p.child(strconv.Itoa(i), item))
		}
		return children
	}
	for key, value := range object.Fields(p.node) {
		children = append(children, p.child(key, value))
	}
	return children
}

func misfitText(at place, err error) string {
	if at.typ == reflect.TypeFor[resource.Quantity]() {
		return fmt.Sprintf(
			"is %s, which is not a quantity; write one such as 500m, 2, 1G or 512Mi", object.JSON(at.node))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		advice := cmp.Or(wantedForms[mismatch.Type.Kind()], "write a whole number")
		if mismatch.Type.Kind() == reflect.String && !object.IsMap(at.node) && !object.IsList(at.node) {
			advice += fmt.Sprintf(", as %q", at.node.Value)
		}
		return fmt.Sprintf("has a value of the wrong type (%s); %s", mismatch.Value, advice)
	}
	return fmt.Sprintf("is not valid: %v", err)
}
