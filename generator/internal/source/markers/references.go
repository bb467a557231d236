package markers

import (
	"go/types"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

// mendReferences undoes a fault of controller-tools 0.23. It takes each use of a named slice or map for an array
// or an object, and then refuses one that is written as something else, as net.IP is as a string.
func mendReferences(parser *crd.Parser) {
	for id, unflattened := range parser.Schemata {
		crd.EditSchema(&unflattened, referenceMender{parser, id.Package})
		parser.Schemata[id] = unflattened
	}
}

// referenceMender visits the schemas of one package's type.
type referenceMender struct {
	parser *crd.Parser
	in     *loader.Package
}

func (m referenceMender) Visit(use *apiextensionsv1.JSONSchemaProps) crd.SchemaVisitor {
	if use == nil || use.Ref == nil || !slices.Contains([]string{"array", "object"}, use.Type) {
		return m
	}
	target := referredTo(*use.Ref, m.in)
	if written := m.parser.Schemata[target].Type; written != "" && assumedType(target) == use.Type {
		use.Type = written
	}
	return m
}

// referredTo returns the type that a reference in one of a package's schemas names.
func referredTo(ref string, in *loader.Package) crd.TypeIdent {
	name, importPath, _ := crd.RefParts(ref) // controller-tools wrote it
	if importPath != "" {
		in = in.Imports()[importPath]
	}
	return crd.TypeIdent{Package: in, Name: name}
}

// assumedType returns what controller-tools writes at a use of the type, or "".
// Any other type there is from the user's marker, and a conflict with that is theirs to settle.
func assumedType(id crd.TypeIdent) string {
	if id.Package.Types == nil || id.Package.Types.Scope().Lookup(id.Name) == nil {
		return ""
	}
	switch id.Package.Types.Scope().Lookup(id.Name).Type().Underlying().(type) {
	case *types.Slice:
		return "array"
	case *types.Map:
		return "object"
	}
	return ""
}
