package gopackages

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strings"
)

// hollowOut empties the structs that no kind reaches, and drops the texts that are no enum's. An API that takes one
// type from Kubernetes' core package would otherwise have the fields of all others checked, and their comments
// searched for markers.
//
// What has a marker stays in a root, whose markers are inspected for mistakes.
func (p *pkg) hollowOut(reached map[typeName]bool, isRoot bool) {
	for name, d := range p.declared {
		body, isStruct := d.spec.Type.(*ast.StructType)
		if !isStruct || reached[typeName{p, name}] || isRoot && hasMarker(d.file, body) {
			continue
		}
		// An embedded type stays, since it lends its methods to whatever embeds this one.
		body.Fields.List = slices.DeleteFunc(body.Fields.List, isNamed)
		for _, embedded := range body.Fields.List {
			embedded.Doc = nil // controller-tools would look for it among the file's comments
		}
		body.Fields.List = append(body.Fields.List, untagged(body))
		dropComments(d.file, body)
	}
	if p.declared == nil || slices.ContainsFunc(p.Syntax, declaresEnum) {
		return
	}
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && isTextConstants(group) && !hasMarker(file, group) {
				dropComments(file, group)
				group.Specs = nil
			}
		}
	}
}

func isNamed(f *ast.Field) bool { return len(f.Names) > 0 }

// untagged returns a field that no schema can have. If the struct is needed after all,
// that is an error which the thorough loader then settles, and not an empty schema.
func untagged(body *ast.StructType) *ast.Field {
	// A name that reached past the brace would take the markers of the next type with it.
	endingAtBrace := func(name string) *ast.Ident {
		return &ast.Ident{NamePos: body.Fields.Closing - token.Pos(len(name)), Name: name}
	}
	return &ast.Field{Names: []*ast.Ident{endingAtBrace("HollowedOut")}, Type: endingAtBrace("bool")}
}

// isTextConstants reports whether a group in brackets has only constants like `Red Colour = "red"`.
// No type depends on those, as an array does on a number.
func isTextConstants(group *ast.GenDecl) bool {
	isOther := func(spec ast.Spec) bool {
		constant := spec.(*ast.ValueSpec)
		if constant.Type == nil || len(constant.Values) != 1 {
			return true
		}
		literal, isLiteral := constant.Values[0].(*ast.BasicLit)
		return !isLiteral || literal.Kind != token.STRING
	}
	return group.Tok == token.CONST && group.Rparen.IsValid() && !slices.ContainsFunc(group.Specs, isOther)
}

// declaresEnum reports whether a type's values may come from the package's constants.
func declaresEnum(file *ast.File) bool { return mention(file.Comments, "+k8s:enum") }

func hasMarker(file *ast.File, within ast.Node) bool {
	from, to := commentsIn(file, within)
	return mention(file.Comments[from:to], "+")
}

func mention(groups []*ast.CommentGroup, text string) bool {
	for _, group := range groups {
		for _, comment := range group.List {
			if strings.Contains(comment.Text, text) {
				return true
			}
		}
	}
	return false
}

func dropComments(file *ast.File, within ast.Node) {
	from, to := commentsIn(file, within)
	file.Comments = slices.Delete(file.Comments, from, to)
}

// commentsIn returns the range of the file's comments that lie in a node.
func commentsIn(file *ast.File, within ast.Node) (from, to int) {
	from = sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Pos() > within.Pos() })
	to = sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Pos() > within.End() })
	return from, to
}
