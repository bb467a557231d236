package gocode

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// slot is a place that holds a string. `of` is a literal; a symbol, with n for
// how often it was overwritten; or a call or a signature, with n for the result.
type slot struct {
	of any
	n  int
}

var (
	// asList is where a value ends up that is split at its commas.
	asList = slot{of: "a list"}
	// asScope is where a value ends up that limits the manager's cache.
	asScope = slot{of: "the cache's namespaces"}
	// lost stands for an expression that cannot be followed. No move leaves it.
	lost slot
)

// reading is how a move turns a setting's name into its value.
type reading int

const (
	copies reading = iota
	readsEnv
	definesFlag
	// readsFlag asks for a flag that is defined elsewhere.
	readsFlag
)

// move is one way that a string leaves a slot.
type move struct {
	to      slot
	reading reading
	// isKey is set where it becomes a key of a map, which then holds a value but no name.
	isKey bool
	// help is the text of the flag that it defines.
	help string
	// enters is the call whose argument it is, and leaves the call whose result.
	enters, leaves *ast.CallExpr
}

// flow is how strings move through one program.
type flow struct {
	*symbols
	moves map[slot][]move
	// names are the strings that could name a watch setting.
	names []name
	// switches are the boolean flags that keep the program to its own namespace.
	switches []Switch
}

type name struct {
	text string
	at   ast.Node
}

func (c *Code) flowOf(files []*file) *flow {
	w := &flow{symbols: c.symbolsOf(files), moves: map[slot][]move{}}
	for _, f := range files {
		ast.PreorderStack(f.File, nil, func(n ast.Node, outer []ast.Node) bool {
			w.visit(f, n, outer)
			return true
		})
	}
	return w
}

func (w *flow) add(from slot, m move) {
	if from != lost {
		w.moves[from] = append(w.moves[from], m)
	}
}

func (w *flow) visit(f *file, n ast.Node, outer []ast.Node) {
	switch n := n.(type) {
	case *ast.BasicLit:
		if text, _ := stringOf(n); isWatchName(text) {
			w.names = append(w.names, name{text, n})
		}
	case *ast.ValueSpec:
		for i, left := range n.Names {
			w.add(w.slotFor(f, i, len(n.Names), n.Values), move{to: slot{of: w.declared[left.Pos()]}})
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				w.add(w.slotFor(f, i, len(n.Lhs), n.Rhs), move{to: w.lookUp(f, left, maxSteps).slotAt(n.End())})
				w.visitScopeAssignment(f, left, w.slotFor(f, i, len(n.Lhs), n.Rhs))
			}
		}
	case *ast.RangeStmt:
		if n.Tok == token.DEFINE {
			// An iterator gives its items first, and a slice second.
			item := cmp.Or(n.Value, n.Key)
			w.add(w.slotOf(f, n.X), move{to: w.lookUp(f, item, maxSteps).slotAt(n.Body.Pos())})
		}
	case *ast.CompositeLit:
		w.visitFields(f, n)
		w.visitFlagLiteral(f, n)
		w.visitScopeLiteral(f, n)
	case *ast.Field:
		w.visitTag(n)
	case *ast.ReturnStmt:
		w.visitReturn(f, n, outer)
	case *ast.CallExpr:
		if function := w.lookUp(f, n.Fun, maxSteps); function != nil && function.signature != nil {
			w.visitOwnCall(f, n, function.signature)
		} else {
			w.visitLibraryCall(f, n, outer[len(outer)-1])
		}
	}
}

func (w *flow) visitFields(f *file, literal *ast.CompositeLit) {
	t := w.typeOf(f, literal, maxSteps)
	for key, value := range fieldsOf(literal) {
		w.add(w.slotOf(f, value), move{to: w.member(t, key, maxSteps).slotAt(token.NoPos)})
	}
}

func fieldsOf(literal *ast.CompositeLit) map[string]ast.Expr {
	fields := map[string]ast.Expr{}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok {
				fields[key.Name] = pair.Value
			}
		}
	}
	return fields
}

func (w *flow) visitReturn(f *file, statement *ast.ReturnStmt, outer []ast.Node) {
	signature := signatureOf(outer)
	results := entriesOf(signature.Results)
	for i, result := range results {
		from := w.slotFor(f, i, len(results), statement.Results)
		if len(statement.Results) == 0 && result.name != nil {
			from = w.declared[result.name.Pos()].slotAt(statement.Pos())
		}
		w.add(from, move{to: slot{signature, i}})
	}
}

func signatureOf(outer []ast.Node) *ast.FuncType {
	for _, n := range slices.Backward(outer) {
		switch function := n.(type) {
		case *ast.FuncDecl:
			return function.Type
		case *ast.FuncLit:
			return function.Type
		}
	}
	return new(ast.FuncType)
}

func (w *flow) visitOwnCall(f *file, call *ast.CallExpr, signature *ast.FuncType) {
	for i, argument := range call.Args {
		w.add(w.slotOf(f, argument), move{to: w.parameter(signature, i), enters: call})
	}
	for i := range signature.Results.NumFields() {
		w.add(slot{signature, i}, move{to: slot{call, i}, leaves: call})
	}
}

func (w *flow) parameter(signature *ast.FuncType, i int) slot {
	parameters := entriesOf(signature.Params)
	if i >= len(parameters) || parameters[i].name == nil {
		return lost
	}
	return slot{of: w.declared[parameters[i].name.Pos()]}
}

// slotFor returns the slot that the i-th of some names gets its value from.
func (w *flow) slotFor(f *file, i, names int, values []ast.Expr) slot {
	value, result := valueFor(i, names, values)
	if result > 0 {
		return slot{value, result}
	}
	return w.slotOf(f, value)
}

func (w *flow) slotOf(f *file, e ast.Expr) slot {
	switch e := e.(type) {
	case nil:
		return lost
	case *ast.BasicLit, *ast.CallExpr, *ast.CompositeLit:
		return slot{of: e}
	case *ast.StarExpr:
		return w.slotOf(f, e.X)
	}
	return w.lookUp(f, e, maxSteps).slotAt(e.Pos())
}

// slotAt keeps apart the values of a variable that is used for one thing after another.
func (d *symbol) slotAt(pos token.Pos) slot {
	if d == nil {
		return lost
	}
	n, _ := slices.BinarySearch(d.overwrites, pos+1)
	return slot{d, n}
}
