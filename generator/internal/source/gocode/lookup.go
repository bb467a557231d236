package gocode

import "go/ast"

// maxSteps ends a lookup in declarations that refer to each other.
const maxSteps = 12

// lookUp returns what an expression names, or nil if the repository's declarations do not show it.
func (s *symbols) lookUp(f *file, e ast.Expr, steps int) *symbol {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.lookUp(f, e.X, steps)
	case *ast.StarExpr:
		return s.lookUp(f, e.X, steps)
	case *ast.UnaryExpr:
		return s.lookUp(f, e.X, steps)
	case *ast.Ident:
		if e.Obj != nil { // the parser knows the names of one file, and their scopes
			return s.declared[e.Obj.Pos()]
		}
		return s.top[f.pkg][e.Name]
	case *ast.SelectorExpr:
		if path := s.imported(f, e.X); path != "" {
			return s.top[s.packages[path]][e.Sel.Name]
		}
		return s.member(s.typeOf(f, e.X, steps-1), e.Sel.Name, steps-1)
	}
	return nil
}

// typeOf returns the repository's type that an expression has or names, or nil. Pointers make no difference.
func (s *symbols) typeOf(f *file, e ast.Expr, steps int) *symbol {
	if steps <= 0 {
		return nil
	}
	switch e := e.(type) {
	case *ast.StructType:
		return s.declared[e.Pos()]
	case *ast.UnaryExpr:
		return s.typeOf(f, e.X, steps)
	case *ast.CompositeLit:
		return s.typeOf(f, e.Type, steps)
	case *ast.CallExpr:
		return s.typeOfResult(f, e, 0, steps-1)
	}
	d := s.lookUp(f, e, steps)
	switch {
	case d == nil || d.members != nil:
		return d
	case d.typ != nil:
		return s.typeOf(d.file, d.typ, steps-1)
	}
	if call, ok := d.value.(*ast.CallExpr); ok {
		return s.typeOfResult(d.file, call, d.result, steps-1)
	}
	return s.typeOf(d.file, d.value, steps-1)
}

func (s *symbols) typeOfResult(f *file, call *ast.CallExpr, i, steps int) *symbol {
	if isBuiltIn(call, "new") {
		return s.typeOf(f, call.Args[0], steps)
	}
	function := s.lookUp(f, call.Fun, steps)
	if function == nil || function.signature == nil {
		return nil
	}
	if results := entriesOf(function.signature.Results); i < len(results) {
		return s.typeOf(function.file, results[i].typ, steps)
	}
	return nil
}

func (s *symbols) member(t *symbol, name string, steps int) *symbol {
	if t == nil {
		return nil
	}
	if own := t.members[name]; own != nil {
		return own
	}
	for _, embedded := range t.embedded {
		// Halving keeps the search small where types embed each other.
		if promoted := s.member(s.typeOf(t.file, embedded, steps), name, steps/2); promoted != nil {
			return promoted
		}
	}
	return nil
}

// textOf returns the string that a literal is, or that a name is declared with.
func (s *symbols) textOf(f *file, e ast.Expr) string {
	if d := s.lookUp(f, e, maxSteps); d != nil {
		e = d.value
	}
	text, _ := stringOf(e)
	return text
}

// entry is one parameter or result. Its name may be nil.
type entry struct {
	name *ast.Ident
	typ  ast.Expr
}

func entriesOf(list *ast.FieldList) []entry {
	if list == nil {
		return nil
	}
	var entries []entry
	for _, field := range list.List {
		if len(field.Names) == 0 {
			entries = append(entries, entry{typ: field.Type})
		}
		for _, name := range field.Names {
			entries = append(entries, entry{name, field.Type})
		}
	}
	return entries
}

// isBuiltIn reports whether a call is of a built-in function or type, with one argument.
func isBuiltIn(call *ast.CallExpr, name string) bool {
	id, ok := call.Fun.(*ast.Ident)
	return ok && id.Name == name && len(call.Args) == 1
}
