package crd

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Served lists the versions that a CRD serves, the stored one first.
func Served(crd *object.Object) []string {
	var names []string
	for _, v := range object.Items(crd.Root, "spec", "versions") {
		switch name := object.Text(v, "name"); {
		case !isSet(v, "served"):
		case isSet(v, "storage"):
			names = slices.Insert(names, 0, name)
		default:
			names = append(names, name)
		}
	}
	return names
}

// isSet reports whether a boolean field is true.
func isSet(n *object.Node, key string) bool {
	return object.Equal(object.Get(n, key), object.Bool(true))
}

// Version returns one of a CRD's versions, or nil.
func Version(crd *object.Object, name string) *object.Node {
	return object.NamedItem(object.Items(crd.Root, "spec", "versions"), name)
}

// VersionOf returns the name of the version that a custom resource is written in.
func VersionOf(resource *object.Node) string {
	_, name, _ := strings.Cut(object.Text(resource, "apiVersion"), "/")
	return name
}

// Schema returns the schema of one of a CRD's versions, or nil.
func Schema(version *object.Node) *object.Node {
	return object.Get(version, "schema", "openAPIV3Schema")
}

// Default fills in what a schema has defaults for, and returns n.
func Default(n, schema *object.Node) *object.Node {
	for key, property := range object.Fields(schema, "properties") {
		value := object.Get(n, key)
		isAbsent := value == nil || object.IsNull(value) && !isSet(property, "nullable")
		if fallback := object.Get(property, "default"); fallback != nil && isAbsent && object.IsMap(n) {
			value = object.Copy(fallback)
			object.Set(n, value, key)
		}
		if value != nil {
			Default(value, property)
		}
	}
	for _, item := range object.Items(n) {
		Default(item, object.Get(schema, "items"))
	}
	if each := object.Get(schema, "additionalProperties"); each != nil {
		for _, value := range object.Fields(n) {
			Default(value, each)
		}
	}
	return n
}
