package markers

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

type props = apiextensionsv1.JSONSchemaProps

// flattener gives the schemas that controller-tools' own gives. That one copies and merges a type's
// fields again for each use of it. This one does so once, and lets the uses share them.
//
// What is merged, and how, is still up to controller-tools. It also gets each type that leads
// to a case in which the order of the work shows: a type within itself, or a field that is given twice.
type flattener struct {
	parser *crd.Parser
	// resolved has the types that are done or begun. It is nil for one that is begun, or was given up.
	resolved map[crd.TypeIdent]*props
}

func newFlattener(parser *crd.Parser) flattener {
	return flattener{parser: parser, resolved: map[crd.TypeIdent]*props{}}
}

// flattenType reports false for a type that is left to controller-tools.
func (f flattener) flattenType(id crd.TypeIdent) (props, bool) {
	resolved, ok := f.resolveType(id)
	if !ok {
		return props{}, false
	}
	return merge(resolved)
}

func (f flattener) resolveType(id crd.TypeIdent) (props, bool) {
	if _, begun := f.resolved[id]; !begun {
		f.resolved[id] = nil
		if written, known := f.parser.Schemata[id]; known {
			if resolved, ok := f.resolve(written, id.Package); ok {
				f.resolved[id] = &resolved
			}
		}
	}
	if f.resolved[id] == nil {
		return props{}, false
	}
	return *f.resolved[id], true
}

// resolve flattens a schema's children. What the schema itself refers to or embeds, it puts under allOf.
func (f flattener) resolve(schema props, in *loader.Package) (props, bool) {
	ok := true
	resolve := func(part props) props {
		resolved, isResolved := f.resolve(part, in)
		ok = ok && isResolved
		return resolved
	}
	flatten := func(child props) props {
		merged, isMerged := merge(resolve(child))
		ok = ok && isMerged
		return merged
	}

	schema.Properties = maps.Clone(schema.Properties)
	for name, property := range schema.Properties {
		schema.Properties[name] = flatten(property)
	}
	if items := schema.Items; items != nil && items.Schema != nil {
		schema.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(flatten(*items.Schema))}
	}
	if others := schema.AdditionalProperties; others != nil && others.Schema != nil {
		schema.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{
			Allows: others.Allows,
			Schema: new(flatten(*others.Schema)),
		}
	}
	embedded := schema.AllOf
	schema.AllOf = nil
	for _, part := range embedded {
		schema.AllOf = append(schema.AllOf, resolve(part))
	}
	if schema.Ref == nil || !ok {
		return schema, ok
	}
	target, ok := f.resolveType(referredTo(*schema.Ref, in))
	return useOf(target, schema), ok
}

// useOf joins a type with what a field says of it. The field's documentation wins.
func useOf(target, field props) props {
	field.Ref = nil
	use := target
	if needsMerging(target, field) {
		use = props{AllOf: []props{target, field}}
	}
	use.Description = cmp.Or(field.Description, target.Description)
	use.Title = cmp.Or(field.Title, target.Title)
	use.ExternalDocs = cmp.Or(field.ExternalDocs, target.ExternalDocs)
	use.Example = cmp.Or(field.Example, target.Example)
	return use
}

// needsMerging is false for most fields, which only describe a type that merging would leave as it is.
func needsMerging(target, field props) bool {
	field.Description = ""
	if field.Type == target.Type {
		field.Type = ""
	}
	saysMore := !reflect.ValueOf(&field).Elem().IsZero()
	tidyRequired := slices.Compact(slices.Sorted(slices.Values(target.Required)))
	return saysMore || len(target.AllOf) > 0 || !slices.Equal(target.Required, tidyRequired)
}

// merge has controller-tools merge a schema's allOf, without the children, which are flat already.
func merge(schema props) (props, bool) {
	if len(schema.AllOf) == 0 {
		return schema, true
	}
	var m merging
	merged := *crd.FlattenEmbedded(new(m.takeChildren(schema)), &m)
	merged.Properties = m.properties
	merged.Items = m.items
	merged.AdditionalProperties = m.others
	return merged, !m.failed
}

// merging holds the children of the schemas that are being merged.
type merging struct {
	properties map[string]props
	items      *apiextensionsv1.JSONSchemaPropsOrArray
	others     *apiextensionsv1.JSONSchemaPropsOrBool
	failed     bool
}

// AddError leaves the message to controller-tools, which will come upon the same error.
func (m *merging) AddError(error) { m.failed = true }

// takeChildren returns the schema without its children, or those of its allOf.
func (m *merging) takeChildren(schema props) props {
	m.addProperties(schema.Properties)
	if m.items != nil && schema.Items != nil || m.others != nil && schema.AdditionalProperties != nil {
		m.failed = true
	}
	m.items = cmp.Or(m.items, schema.Items)
	m.others = cmp.Or(m.others, schema.AdditionalProperties)

	parts := schema.AllOf
	schema.Properties = nil
	schema.Items = nil
	schema.AdditionalProperties = nil
	schema.AllOf = make([]props, len(parts))
	for i, part := range parts {
		schema.AllOf[i] = m.takeChildren(part)
	}
	return schema
}

func (m *merging) addProperties(more map[string]props) {
	if len(more) == 0 {
		return
	}
	if m.properties == nil {
		m.properties = more
		return
	}
	count := len(m.properties) + len(more)
	m.properties = maps.Clone(m.properties) // other uses share it
	maps.Copy(m.properties, more)
	if len(m.properties) < count {
		m.failed = true
	}
}
