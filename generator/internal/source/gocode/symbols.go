package gocode

import (
	"go/ast"
	"go/token"
)

// symbol is something that the source declares: a constant, variable, field, function or type.
type symbol struct {
	file *file
	// typ and value are as the declaration spells them, or nil. If value is a call, result is which of its results.
	typ, value ast.Expr
	result     int
	// signature and body are a function's, or nil.
	signature *ast.FuncType
	body      *ast.BlockStmt
	// members are a type's fields and methods. It is nil for all else.
	members  map[string]*symbol
	embedded []ast.Expr
	// isShared is for a field or a package's variable, which outlives a call.
	isShared, isField bool
	// block holds a local variable's declaration, and overwrites are where that block gives it a new value.
	block      ast.Node
	overwrites []token.Pos
}

// symbols are the declarations of one program.
type symbols struct {
	*Code
	// declared are by the place of their names, and top are those of each package.
	declared map[token.Pos]*symbol
	top      map[*pkg]map[string]*symbol
}

func (c *Code) symbolsOf(files []*file) *symbols {
	s := &symbols{Code: c, declared: map[token.Pos]*symbol{}, top: map[*pkg]map[string]*symbol{}}
	for _, f := range files {
		if s.top[f.pkg] == nil {
			s.top[f.pkg] = map[string]*symbol{}
		}
		ast.PreorderStack(f.File, nil, func(n ast.Node, outer []ast.Node) bool {
			s.declare(f, n, outer)
			return true
		})
	}
	// A method may come before its type.
	for _, f := range files {
		s.declareMethods(f)
	}
	return s
}

func (s *symbols) declare(f *file, n ast.Node, outer []ast.Node) {
	add := func(name *ast.Ident, d symbol) {
		d.file = f
		d.block = blockOf(outer)
		if function, ok := d.value.(*ast.FuncLit); ok {
			d.signature = function.Type
			d.body = function.Body
		}
		s.declared[name.Pos()] = &d
		if _, isParameter := n.(*ast.Field); d.block == nil && !isParameter {
			d.isShared = true
			s.top[f.pkg][name.Name] = &d
		}
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			add(n.Name, symbol{signature: n.Type, body: n.Body})
		}
	case *ast.TypeSpec:
		add(n.Name, s.newType(f, n.Type))
	case *ast.StructType:
		if s.declared[n.Pos()] == nil {
			s.declared[n.Pos()] = new(s.newType(f, n))
		}
	case *ast.Field:
		for _, name := range n.Names {
			if s.declared[name.Pos()] == nil { // a struct's fields came with their type
				add(name, symbol{typ: n.Type})
			}
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			value, result := valueFor(i, len(n.Names), n.Values)
			add(name, symbol{typ: n.Type, value: value, result: result})
		}
	case *ast.RangeStmt:
		for _, item := range []ast.Expr{n.Key, n.Value} {
			if name, ok := item.(*ast.Ident); ok && n.Tok == token.DEFINE {
				add(name, symbol{})
			}
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			name, ok := left.(*ast.Ident)
			if !ok || name.Obj == nil {
				continue
			}
			if name.Obj.Pos() == name.Pos() {
				value, result := valueFor(i, len(n.Lhs), n.Rhs)
				add(name, symbol{value: value, result: result})
			} else if d := s.declared[name.Obj.Pos()]; d != nil && alwaysRuns(d.block, outer) {
				d.overwrites = append(d.overwrites, n.End())
			}
		}
	}
}

func (s *symbols) newType(f *file, typ ast.Expr) symbol {
	t := symbol{file: f, members: map[string]*symbol{}}
	structure, ok := typ.(*ast.StructType)
	if !ok {
		return t
	}
	for _, field := range structure.Fields.List {
		if len(field.Names) == 0 {
			t.embedded = append(t.embedded, field.Type)
		}
		for _, name := range field.Names {
			if s.declared[name.Pos()] == nil {
				s.declared[name.Pos()] = &symbol{file: f, typ: field.Type, isShared: true, isField: true}
			}
			t.members[name.Name] = s.declared[name.Pos()]
		}
	}
	return t
}

func (s *symbols) declareMethods(f *file) {
	for _, d := range f.Decls {
		method, ok := d.(*ast.FuncDecl)
		if !ok || method.Recv.NumFields() == 0 {
			continue
		}
		if t := s.typeOf(f, method.Recv.List[0].Type, maxSteps); t != nil {
			t.members[method.Name.Name] = &symbol{file: f, signature: method.Type}
		}
	}
}

// valueFor returns what the i-th of some names is given, and which of its results if all share one call.
func valueFor(i, names int, values []ast.Expr) (value ast.Expr, result int) {
	switch len(values) {
	case names:
		return values[i], 0
	case 1:
		return values[0], i
	}
	return nil, 0
}

func blockOf(outer []ast.Node) ast.Node {
	var innermost ast.Node
	for _, n := range outer {
		if _, ok := n.(*ast.BlockStmt); ok {
			innermost = n
		}
	}
	return innermost
}

// alwaysRuns reports whether an assignment is a statement of the block, or opens an `if` that is.
func alwaysRuns(block ast.Node, outer []ast.Node) bool {
	parent := outer[len(outer)-1]
	if _, isIf := parent.(*ast.IfStmt); isIf {
		parent = outer[len(outer)-2]
	}
	return parent == block
}
