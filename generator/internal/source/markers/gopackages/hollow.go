package gopackages

import (
	"go/ast"
	"slices"
	"sort"
)

// hollowOut empties the structs that no API's type reaches. An API that takes one type from Kubernetes'
// core package would otherwise have the fields of all others checked, and their comments searched for markers.
func (p *pkg) hollowOut(reached map[typeName]bool) {
	for name, d := range p.declared {
		body, isStruct := d.spec.Type.(*ast.StructType)
		if !isStruct || reached[typeName{p, name}] {
			continue
		}
		// An embedded type stays, since it lends its methods to whatever embeds this one.
		body.Fields.List = slices.DeleteFunc(body.Fields.List, func(f *ast.Field) bool { return len(f.Names) > 0 })
		body.Fields.List = append(body.Fields.List, untagged(body))
		dropComments(d.file, body)
	}
}

// untagged returns a field that no schema can have. If the struct is needed after all,
// that is an error which the thorough loader then settles, and not an empty schema.
func untagged(body *ast.StructType) *ast.Field {
	at := body.Fields.Closing
	return &ast.Field{
		Names: []*ast.Ident{{NamePos: at, Name: "HollowedOut"}},
		Type:  &ast.Ident{NamePos: at, Name: "bool"},
	}
}

func dropComments(file *ast.File, within ast.Node) {
	from := sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Pos() > within.Pos() })
	to := sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Pos() > within.End() })
	file.Comments = slices.Delete(file.Comments, from, to)
}
