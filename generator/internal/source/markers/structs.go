package markers

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// API is a package's structs as they are written, for advice on what to add to them.
type API struct {
	Group, Version string
	Structs        map[string]Struct
}

// Struct is a type's declaration.
type Struct struct {
	Name string
	Pos  diag.Pos
	// Markers are those that start with +kubebuilder:, without that.
	Markers []string
	Fields  []Field
}

// Field is a field of a Struct. Source is its declaration, with its markers.
type Field struct{ JSON, Type, Source string }

// StructAt returns the struct that holds a kind's field, given by its JSON keys.
func (a API) StructAt(kind string, keys []string) (Struct, bool) {
	s, found := a.Structs[kind]
	isIndex := func(key string) bool { return strings.HasPrefix(key, "[") }
	keys = slices.DeleteFunc(slices.Clone(keys), isIndex)
	if len(keys) == 0 {
		return s, found
	}
	for _, f := range s.Fields {
		typeName := strings.TrimLeft(f.Type, "[]*")
		switch {
		case f.JSON == keys[0]:
			if holder, found := a.StructAt(typeName, keys[1:]); found {
				return holder, true
			}
			return Struct{Name: "the type of " + s.Name + "'s " + f.JSON, Pos: s.Pos}, true // it lies in another package
		case f.JSON == "" && typeName != kind: // inlined
			if holder, found := a.StructAt(typeName, keys); found {
				return holder, true
			}
		}
	}
	return Struct{}, false
}

func (s *reading) structsOf(files []*ast.File) map[string]Struct {
	structs := map[string]Struct{}
	for _, file := range files {
		after := file.Name.End()
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				for _, spec := range group.Specs {
					named := spec.(*ast.TypeSpec)
					if body, ok := named.Type.(*ast.StructType); ok {
						structs[named.Name.Name] = Struct{
							Name:    named.Name.Name,
							Pos:     s.placeOf(named.Pos()),
							Markers: typeMarkers(file, after, named.Pos()),
							Fields:  fieldsOf(body),
						}
					}
					after = named.End()
				}
			}
			after = decl.End()
		}
	}
	return structs
}

// typeMarkers reads the last two comments before a type, as controller-gen does.
func typeMarkers(file *ast.File, after, before token.Pos) []string {
	liesElsewhere := func(g *ast.CommentGroup) bool { return g.Pos() < after || g.End() > before }
	groups := slices.DeleteFunc(slices.Clone(file.Comments), liesElsewhere)
	var found []string
	for _, group := range groups[max(len(groups)-2, 0):] {
		for line := range strings.Lines(group.Text()) {
			marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+kubebuilder:")
			if ok && !strings.HasPrefix(marker, "rbac") && !strings.HasPrefix(marker, "webhook") {
				found = append(found, marker)
			}
		}
	}
	return found
}

func fieldsOf(body *ast.StructType) []Field {
	var fields []Field
	for _, f := range body.Fields.List {
		if f.Tag == nil {
			continue
		}
		field := Field{Type: types.ExprString(f.Type)}
		tag, _ := strconv.Unquote(f.Tag.Value) // it parsed
		field.JSON, _, _ = strings.Cut(reflect.StructTag(tag).Get("json"), ",")
		for line := range strings.Lines(f.Doc.Text()) {
			field.Source += "// " + line
		}
		if len(f.Names) > 0 {
			field.Source += f.Names[0].Name + " "
		}
		field.Source += field.Type + " " + f.Tag.Value
		fields = append(fields, field)
	}
	return fields
}
