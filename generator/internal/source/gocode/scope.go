package gocode

import (
	"go/ast"
	"regexp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// scopeField is the field of controller-runtime's cache options that has the watched namespaces as its keys.
const scopeField = "DefaultNamespaces"

var (
	// A name like these says too little by itself, so it counts only if its value limits the cache.
	anyNamespaceEnv  = regexp.MustCompile(`^([A-Z0-9]+_)*NAMESPACES?$`)
	anyNamespaceFlag = regexp.MustCompile(`^([a-z0-9]+-)*namespaces?$`)
	// ownPlace is in the name of the pod's own namespace, which many programs add to their cache.
	ownPlace = regexp.MustCompile(`(?i)(^|[-_])(pod|operator|controller|manager|system|runtime|leader|election|lease|` +
		`install|release|deployment|own|my|self|current|exclude|excluded|ignore|ignored|deny)[-_]`)
)

func mayNameScope(text string) bool {
	return (anyNamespaceEnv.MatchString(text) || anyNamespaceFlag.MatchString(text)) && !ownPlace.MatchString(text)
}

// visitScopeLiteral takes the cache's options, and a map of namespaces for them.
func (w *flow) visitScopeLiteral(f *file, literal *ast.CompositeLit) {
	fields := fieldsOf(literal)
	w.add(w.slotOf(f, fields[scopeField]), move{to: asScope})
	if from, typ := w.selected(f, literal.Type); typ == "Options" && strings.HasPrefix(from, controllerRuntime) {
		// Older releases of controller-runtime take these.
		w.add(w.slotOf(f, fields["Namespace"]), move{to: asScope})
		w.add(w.slotOf(f, fields["Namespaces"]), move{to: asScope})
	}
	if _, isMap := literal.Type.(*ast.MapType); !isMap {
		return
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && isEmptyLiteral(pair.Value) {
			w.add(w.slotOf(f, pair.Key), move{to: slot{of: literal}})
		}
	}
}

func isEmptyLiteral(e ast.Expr) bool {
	literal, ok := e.(*ast.CompositeLit)
	return ok && len(literal.Elts) == 0
}

// visitScopeAssignment takes the same, where it is filled in step by step.
func (w *flow) visitScopeAssignment(f *file, left ast.Expr, value slot) {
	if entry, isEntry := left.(*ast.IndexExpr); isEntry {
		left = entry.X
		value = w.slotOf(f, entry.Index)
		w.add(value, move{to: w.slotOf(f, left), isKey: true})
	}
	if field, ok := left.(*ast.SelectorExpr); ok && field.Sel.Name == scopeField {
		w.add(value, move{to: asScope})
	}
}

// Switch is a boolean flag that keeps the controller to its own namespace.
type Switch struct {
	// Argument is the flag in the position that does so.
	Argument string
	Pos      diag.Pos
}

var switchMaker = regexp.MustCompile(`^Bool(Var)?P?$`)

// visitSwitch takes the forms of flag and pflag: Bool(name, default, help) and BoolVar(&x, name, default, help).
func (w *flow) visitSwitch(f *file, call *ast.CallExpr, function string) {
	name := call.Args[0]
	if strings.Contains(function, "Var") {
		name = call.Args[1]
	}
	argument := workload.Confining("--" + w.textOf(f, name))
	// A program that is confined by default has no cluster scope without the flag, and the sources do not give it.
	byDefault, _ := call.Args[len(call.Args)-2].(*ast.Ident)
	if argument != "" && (byDefault == nil || !strings.HasSuffix(argument, "="+byDefault.Name)) {
		w.switches = append(w.switches, Switch{Argument: argument, Pos: w.placeOf(name)})
	}
}

// SwitchesOf returns those of one main package, as WatchSettingsOf takes it.
func (c *Code) SwitchesOf(main string) []Switch { return c.flowOfProgram(main).switches }
