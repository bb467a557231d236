package markers

import (
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

// crds takes the steps of crd.Generator, whose detour through YAML costs as much as the rest.
func (s *reading) crds() []*object.Object {
	parser := &crd.Parser{
		Collector:                  s.collector,
		Checker:                    s.checker,
		AllowDangerousTypes:        true, // whoever has floats in an API decided that long before bundling it
		GenerateEmbeddedObjectMeta: s.cfg.Markers.GenerateEmbeddedObjectMeta,
		IgnoreUnexportedFields:     s.cfg.Markers.IgnoreUnexportedFields,
	}
	crd.AddKnownTypes(parser)
	for _, api := range s.apis {
		parser.NeedPackage(api)
	}
	metav1 := crd.FindMetav1(s.apis)
	if metav1 == nil {
		return nil
	}
	kinds := crd.FindKubeKinds(parser, metav1)
	types := typesOf(kinds, parser, s.apis)
	for _, id := range types {
		parser.NeedSchemaFor(id)
	}
	mendReferences(parser)
	flat := flattenAhead(parser, types)
	for _, kind := range kinds {
		parser.NeedCRDFor(kind, s.cfg.Markers.MaxDescLen)
	}
	return parallel.Map(kinds, func(kind schema.GroupKind) *object.Object {
		definition := parser.CustomResourceDefinitions[kind]
		for _, version := range definition.Spec.Versions {
			if shared, ok := flat[kind.WithVersion(version.Name)]; ok {
				version.Schema.OpenAPIV3Schema = s.versionSchema(shared)
			}
		}
		return &object.Object{Root: crdTree(definition), Pos: diag.Pos{File: s.pos.File}}
	})
}

// typesOf returns the type of each version of the kinds.
func typesOf(kinds []schema.GroupKind, parser *crd.Parser, apis []*loader.Package) []crd.TypeIdent {
	var types []crd.TypeIdent
	for _, api := range apis {
		for _, kind := range kinds {
			id := crd.TypeIdent{Package: api, Name: kind.Kind}
			if parser.GroupVersions[api].Group == kind.Group && parser.Types[id] != nil {
				types = append(types, id)
			}
		}
	}
	return types
}

// flattenAhead returns the schemas that our flattener can give. The parser gets an
// empty one for each, since it would copy the real one.
func flattenAhead(parser *crd.Parser, types []crd.TypeIdent) map[schema.GroupVersionKind]props {
	flat := map[schema.GroupVersionKind]props{}
	quick := newFlattener(parser)
	for _, id := range types {
		if flattened, ok := quick.flattenType(id); ok {
			flat[parser.GroupVersions[id.Package].WithKind(id.Name)] = flattened
			parser.FlattenedSchemata[id] = props{}
		}
	}
	return flat
}

// versionSchema returns a flattened schema as the parser would put it in a CRD. It copies only what is changed.
func (s *reading) versionSchema(shared props) *props {
	shared.Properties = maps.Clone(shared.Properties) // crdTree replaces metadata
	if s.cfg.Markers.MaxDescLen == nil {
		return &shared
	}
	shortened := shared.DeepCopy()
	crd.TruncateDescription(shortened, *s.cfg.Markers.MaxDescLen)
	return shortened
}

// crdTree uses the definition up.
func crdTree(definition apiextensionsv1.CustomResourceDefinition) *object.Node {
	crd.FixTopLevelMetadata(definition)
	var schemas []*object.Node
	for i, version := range definition.Spec.Versions {
		schemas = append(schemas, schemaTree(*version.Schema.OpenAPIV3Schema))
		definition.Spec.Versions[i].Schema = nil
	}
	converted, err := crd.AsVersion(definition, apiextensionsv1.SchemeGroupVersion)
	if err != nil {
		panic(err) // as controller-tools does on a type that it cannot handle
	}
	root := object.From(converted)
	object.Delete(root, "status")
	object.Delete(root, "metadata", "creationTimestamp")
	for i, version := range object.Items(root, "spec", "versions") {
		object.Set(version, schemas[i], "schema", "openAPIV3Schema")
	}
	return root
}

// prepare does on all cores what the parser would do on one: checking the APIs'
// types, and collecting the markers of the packages. It does so for those that
// the quick loader has parsed.
func (s *reading) prepare() {
	steps := []func(){func() {
		for _, root := range s.roots {
			if len(root.Syntax) > 0 && root.TypesInfo == nil {
				s.checker.Check(root)
			}
		}
	}}
	seen := map[*loader.Package]bool{}
	var visit func(*loader.Package)
	visit = func(p *loader.Package) {
		if seen[p] || len(p.Syntax) == 0 {
			return
		}
		seen[p] = true
		steps = append(steps, func() {
			_, _ = s.collector.MarkersInPackage(p) // an error comes up again where it matters
		})
		for _, imported := range p.Imports() {
			visit(imported)
		}
	}
	for _, root := range s.roots {
		visit(root)
	}
	parallel.Map(steps, func(step func()) bool {
		step()
		return true
	})
}
