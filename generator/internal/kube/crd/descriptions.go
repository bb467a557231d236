package crd

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// StripDescriptions takes the descriptions out of the CRDs' schemas.
func StripDescriptions(definitions []*object.Object) {
	for _, o := range definitions {
		for _, version := range object.Items(o.Root, "spec", "versions") {
			stripSchema(Schema(version))
		}
	}
}

func stripSchema(schema *object.Node) {
	object.Delete(schema, "description")
	// Only these hold schemas: a default, or a property, may be named description too.
	for _, key := range []string{"items", "additionalProperties", "not"} {
		if child := object.Get(schema, key); child != nil {
			stripSchema(child)
		}
	}
	for _, child := range object.Fields(schema, "properties") {
		stripSchema(child)
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		for _, child := range object.Items(schema, key) {
			stripSchema(child)
		}
	}
}
