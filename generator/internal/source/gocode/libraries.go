package gocode

import (
	"go/ast"
	"go/token"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// What functions from outside the repository do with a string is told by their names.
var (
	envReader  = regexp.MustCompile(`(?i)\.(must)?(get|lookup|bind)env(or\w*|\w*default|string)?$|^env\.Get(String)?$`)
	flagMaker  = regexp.MustCompile(`^(String|StringSlice|StringArray)(Var)?P?$|^(Var)P?$|^Func$`)
	flagReader = regexp.MustCompile(`^(Get)?String$`)
	tidier     = regexp.MustCompile(`^strings\.(Trim\w*|ToLower|Clone)$`)
)

func (w *flow) visitLibraryCall(f *file, call *ast.CallExpr, parent ast.Node) {
	if len(call.Args) == 0 {
		return
	}
	from, function := w.selected(f, call.Fun)
	whole := path.Base(from) + "." + function
	first := w.slotOf(f, call.Args[0])
	result := slot{of: call}
	switch {
	case envReader.MatchString(whole):
		for _, argument := range call.Args {
			w.add(w.slotOf(f, argument), move{to: result, reading: readsEnv})
		}
	case flagMaker.MatchString(function) && len(call.Args) >= 3:
		w.visitFlag(f, call, function)
	case switchMaker.MatchString(function) && len(call.Args) >= 3:
		w.visitSwitch(f, call, function)
	case function == "MultiNamespacedCacheBuilder":
		w.add(first, move{to: asScope})
	case function == "Flag" && len(call.Args) == 2: // kingpin
		w.add(first, move{to: lost, reading: definesFlag, help: w.helpIn(f, call.Args[1:])})
	case flagReader.MatchString(function) && len(call.Args) == 1:
		w.add(first, move{to: result, reading: readsFlag})
	case tidier.MatchString(whole) || isBuiltIn(call, "string") || w.removesSpaces(f, call, whole):
		w.add(first, move{to: result})
	case whole == "cmp.Or":
		for _, argument := range call.Args {
			w.add(w.slotOf(f, argument), move{to: result})
		}
	case w.splitsAtCommas(f, call, whole) && usesEveryItem(parent):
		w.add(first, move{to: asList})
		w.add(first, move{to: result})
	}
}

// visitFlag takes the forms of flag and pflag: String(name, default, help), StringVar(&x, name, default, help),
// Var(value, name, help) and Func(name, help, function).
func (w *flow) visitFlag(f *file, call *ast.CallExpr, function string) {
	arguments := call.Args
	target := slot{of: call}
	switch {
	case function == "Func":
		target = lost
		if handler, ok := arguments[2].(*ast.FuncLit); ok {
			target = w.parameter(handler.Type, 0)
		}
	case strings.HasPrefix(function, "Var"):
		target = lost
		if set := w.member(w.typeOf(f, arguments[0], maxSteps), "Set", maxSteps); set != nil && set.signature != nil {
			target = w.parameter(set.signature, 0)
		}
		arguments = arguments[1:]
	case strings.Contains(function, "Var"):
		target = w.slotOf(f, arguments[0])
		arguments = arguments[1:]
	}
	if strings.HasPrefix(function, "String") {
		// A default often comes from a variable, which then is a setting too.
		w.add(w.slotOf(f, arguments[len(arguments)-2]), move{to: target})
	}
	help := w.helpIn(f, arguments[1:])
	// StringArray is no list to us: it must be repeated, and takes "a,b" for one name.
	if strings.HasPrefix(function, "StringSlice") {
		w.add(w.slotOf(f, arguments[0]), move{to: asList, reading: definesFlag, help: help})
	}
	w.add(w.slotOf(f, arguments[0]), move{to: target, reading: definesFlag, help: help})
}

// visitFlagLiteral takes urfave/cli's form, cli.StringFlag{Name: name, Usage: help}.
func (w *flow) visitFlagLiteral(f *file, literal *ast.CompositeLit) {
	_, typ := w.selected(f, literal.Type)
	target, isFlag := map[string]slot{"StringFlag": lost, "StringSliceFlag": asList}[typ]
	if isFlag {
		fields := fieldsOf(literal)
		w.add(w.slotOf(f, fields["Name"]), move{to: target, reading: definesFlag, help: w.textOf(f, fields["Usage"])})
	}
}

func (w *flow) helpIn(f *file, arguments []ast.Expr) string {
	var texts []string
	for _, argument := range arguments {
		for n := range ast.Preorder(argument) {
			if e, ok := n.(ast.Expr); ok {
				texts = append(texts, w.textOf(f, e))
			}
		}
	}
	return strings.Join(texts, " ")
}

// visitTag takes a field that a library fills from the environment.
func (w *flow) visitTag(field *ast.Field) {
	if field.Tag == nil || len(field.Names) != 1 {
		return
	}
	text, _ := stringOf(field.Tag)
	tag := reflect.StructTag(text)
	for _, key := range []string{"env", "envconfig"} {
		variable, _, _ := strings.Cut(tag.Get(key), ",")
		if !isWatchName(variable) {
			continue
		}
		target := slot{of: w.declared[field.Names[0].Pos()]}
		if _, isSlice := field.Type.(*ast.ArrayType); isSlice && separatesByCommas(tag) {
			target = asList
		}
		w.names = append(w.names, name{variable, field.Tag})
		w.add(slot{of: field.Tag}, move{to: target, reading: readsEnv})
	}
}

func separatesByCommas(tag reflect.StructTag) bool {
	for _, key := range []string{"envSeparator", "env-separator", "env-delim", "sep"} {
		if separator, ok := tag.Lookup(key); ok {
			return separator == ","
		}
	}
	// go-flags, whose key is `long`, splits only when it is told to.
	return tag.Get("long") == "" && !strings.Contains(tag.Get("env"), "delimiter=")
}

func (w *flow) removesSpaces(f *file, call *ast.CallExpr, function string) bool {
	return function == "strings.ReplaceAll" && len(call.Args) == 3 && w.textOf(f, call.Args[1]) == " "
}

func (w *flow) splitsAtCommas(f *file, call *ast.CallExpr, function string) bool {
	if len(call.Args) != 2 {
		return false
	}
	switch function {
	case "strings.Split", "strings.SplitSeq":
		return w.textOf(f, call.Args[1]) == ","
	case "strings.FieldsFunc", "strings.FieldsFuncSeq":
		test := ast.Node(call.Args[1])
		if named := w.lookUp(f, call.Args[1], maxSteps); named != nil && named.body != nil {
			test = named.body
		}
		nodes := slices.Collect(ast.Preorder(test))
		return slices.ContainsFunc(nodes, comparesWithComma) || slices.ContainsFunc(nodes, asksForNoLetter)
	}
	return false
}

func comparesWithComma(n ast.Node) bool {
	comparison, ok := n.(*ast.BinaryExpr)
	if !ok || comparison.Op != token.EQL {
		return false
	}
	literal, ok := comparison.Y.(*ast.BasicLit)
	return ok && literal.Value == "','"
}

// asksForNoLetter spots a test that splits at all that a name cannot hold, and so at commas too.
func asksForNoLetter(n ast.Node) bool {
	not, ok := n.(*ast.UnaryExpr)
	if !ok || not.Op != token.NOT {
		return false
	}
	return slices.ContainsFunc(slices.Collect(ast.Preorder(not.X)), func(n ast.Node) bool {
		function, ok := n.(*ast.SelectorExpr)
		return ok && function.Sel.Name == "IsLetter"
	})
}

// usesEveryItem is false for Split(...)[0], and for len(Split(...)), by which a program refuses a list.
func usesEveryItem(parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.IndexExpr:
		return false
	case *ast.CallExpr:
		return !isBuiltIn(parent, "len")
	}
	return true
}
