package markers

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"golang.org/x/tools/go/packages"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// flattensAlike reports whether our flattener takes the type T0, and fails if it differs from controller-tools'.
func flattensAlike(t *testing.T, types []props) bool {
	t.Helper()
	pkg := &loader.Package{Package: &packages.Package{PkgPath: "api"}}
	parser := &crd.Parser{
		Schemata:         map[crd.TypeIdent]props{},
		PackageOverrides: map[string]crd.PackageOverride{"api": func(*crd.Parser, *loader.Package) {}},
	}
	for i, schema := range types {
		parser.Schemata[crd.TypeIdent{Package: pkg, Name: fmt.Sprint("T", i)}] = schema
	}
	written := string(object.JSON(object.From(types)))
	root := crd.TypeIdent{Package: pkg, Name: "T0"}
	got, taken := newFlattener(parser).flattenType(root)
	fixture.Equal(t, "the parser's schemas", string(object.JSON(object.From(types))), written)
	if !taken {
		return false
	}
	parser.NeedFlattenedSchemaFor(root)
	want := parser.FlattenedSchemata[root]
	if len(pkg.Errors) > 0 || !object.Equal(object.From(got), object.From(want)) {
		t.Fatalf("of %s\ngot  %s\nwant %s\n%v", written, object.JSON(object.From(got)), object.JSON(object.From(want)), pkg.Errors)
	}
	return true
}

func TestWhatTheFlattenerTakes(t *testing.T) {
	const t0, t1, t2 = `$ref: "#/definitions/T0"`, `$ref: "#/definitions/T1"`, `$ref: "#/definitions/T2"`
	for name, each := range map[string]struct {
		types string
		taken bool
	}{
		"a type used twice": {
			`[{properties: {a: {` + t1 + `, description: own}, b: {` + t1 + `}}}, {type: string, description: its}]`, true},
		"rules on a field and on its type": {
			`[{properties: {a: {` + t1 + `, x-kubernetes-validations: [{rule: a}]}}}, {x-kubernetes-validations: [{rule: b}]}]`, true},
		"two limits": {
			`[{items: {` + t1 + `, maxLength: 3}}, {type: string, maxLength: 5}]`, true},
		"an embedded struct": {
			`[{allOf: [{` + t1 + `}], properties: {b: {}}, required: [b]}, {properties: {a: {}}, required: [a]}]`, true},
		"a type of a type": {
			`[{additionalProperties: {` + t1 + `}}, {` + t2 + `, description: one}, {type: string, description: two}]`, true},
		"a type within itself": {
			`[{properties: {children: {items: {` + t0 + `}}}}]`, false},
		"a field given twice": {
			`[{allOf: [{` + t1 + `}], properties: {a: {}}}, {properties: {a: {}}}]`, false},
		"items of a field and of its type": {
			`[{properties: {a: {` + t1 + `, items: {maxLength: 3}}}}, {items: {type: string}}]`, false},
		"two types": {
			`[{properties: {a: {` + t1 + `, type: integer}}}, {type: string}]`, false},
		"an unknown type": {
			`[{properties: {a: {` + t1 + `}}}]`, false},
	} {
		t.Run(name, func(t *testing.T) {
			var types []props
			fixture.Must(t, yaml.UnmarshalStrict([]byte(each.types), &types))
			fixture.Equal(t, "whether it is taken", flattensAlike(t, types), each.taken)
		})
	}
}

// randomSchema refers to the types from first up to count.
func randomSchema(r *rand.Rand, depth, first, count int) props {
	reference := func() props { return props{Ref: new(fmt.Sprint("#/definitions/T", first+r.IntN(count-first)))} }
	var schema props
	switch shape := r.IntN(6); {
	case first == count || shape == 0:
	case depth == 0 || shape == 1:
		schema = reference()
	case shape == 2:
		schema.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(randomSchema(r, depth-1, first, count))}
	case shape == 3:
		values := randomSchema(r, depth-1, first, count)
		schema.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &values}
	default:
		schema.Properties = map[string]props{}
		for range r.IntN(4) {
			name := fmt.Sprint("f", r.IntN(40))
			schema.Properties[name] = randomSchema(r, depth-1, first, count)
			schema.Required = append(schema.Required, name)
		}
		for range r.IntN(3) {
			schema.AllOf = append(schema.AllOf, reference())
		}
	}

	text := fmt.Sprint(r.IntN(3))
	markers := []func(){
		func() { schema.Description = text },
		func() { schema.Title = text },
		func() { schema.Type = "object" },
		func() { schema.Pattern = text },
		func() { schema.Nullable = true },
		func() { schema.MinProperties = new(r.Int64N(2)) },
		func() { schema.XMapType = &text },
		func() { schema.Example = &apiextensionsv1.JSON{Raw: []byte(text)} },
		func() { schema.Default = &apiextensionsv1.JSON{Raw: []byte(text)} },
		func() { schema.Enum = []apiextensionsv1.JSON{{Raw: []byte(text)}} },
		func() { schema.XValidations = apiextensionsv1.ValidationRules{{Rule: text}} },
	}
	for range r.IntN(4) {
		markers[r.IntN(len(markers))]()
	}
	return schema
}

func TestTheFlattenerAgreesWithControllerTools(t *testing.T) {
	const tries = 2000
	r := rand.New(rand.NewPCG(1, 2))
	taken := 0
	for range tries {
		types := make([]props, 2+r.IntN(5))
		for i := range types {
			types[i] = randomSchema(r, 2, i+1, len(types))
		}
		if flattensAlike(t, types) {
			taken++
		}
	}
	if taken < tries/2 {
		t.Errorf("only %d of %d were compared", taken, tries)
	}
}
