package tmpl

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
	"time"
)

// The limits on one run of a template. docs/limits.md repeats them.
const (
	maxSteps = 100_000
	maxSize  = 16 << 20
	maxItems = 1_000_000
	maxDepth = 200
	maxTime  = 10 * time.Second
)

var (
	errEndless = fmt.Errorf("it loops or recurses past the limit of %d steps or %s; give it an end", maxSteps, maxTime)
	errLarge   = fmt.Errorf("it makes a value past the limit of %d MiB or %d items, or one that holds itself; make less", maxSize>>20, maxItems)
)

// budget is a run's output, and what it has used. text/template has no limits,
// so calls to the budget are put into the template's tree.
type budget struct {
	bytes.Buffer
	steps    int
	deadline time.Time
}

func (b *budget) Write(p []byte) (int, error) {
	if b.Len()+len(p) > maxSize {
		return 0, errLarge
	}
	return b.Buffer.Write(p)
}

func (b *budget) step() (string, error) {
	if b.steps++; b.steps > maxSteps || time.Now().After(b.deadline) {
		return "", errEndless
	}
	return "", nil
}

// kept passes on a value that a variable or a template gets, where it could grow for ever.
func kept(v reflect.Value) (reflect.Value, error) {
	if v.IsValid() && v.CanInterface() && !fits(v.Interface(), 0, new(int)) {
		return v, errLarge
	}
	return v, nil
}

func fits(value any, depth int, size *int) bool {
	*size += maxSize / maxItems
	ok := depth < maxDepth
	switch v := value.(type) {
	case string:
		*size += len(v)
	case []any:
		for _, item := range v {
			ok = ok && fits(item, depth+1, size)
		}
	case map[string]any:
		for _, item := range v {
			ok = ok && fits(item, depth+1, size)
		}
	}
	return ok && *size <= maxSize
}

// execute runs a template within the limits. One slow function cannot be stopped,
// so after maxTime it is left to end at its next step.
func execute(t *template.Template, data any) (string, error) {
	b, done := &budget{deadline: time.Now().Add(maxTime)}, make(chan error, 1)
	b.watch(t)
	go func() { done <- t.Execute(b, data) }()
	select {
	case err := <-done:
		return b.String(), err
	case <-time.After(maxTime):
		return "", errEndless
	}
}

func (b *budget) watch(t *template.Template) {
	t.Funcs(template.FuncMap{"step_": b.step, "kept_": kept})
	for _, each := range t.Templates() {
		if each.Tree != nil {
			instrument(each.Root, true)
		}
	}
}

func call(name string, pos parse.Pos) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: pos, Args: []parse.Node{parse.NewIdentifier(name).SetPos(pos)}}
}

// instrument counts a step at the start of a list that can repeat.
func instrument(list *parse.ListNode, repeats bool) {
	if list == nil {
		return
	}
	check := func(pipe *parse.PipeNode, always bool) {
		if pipe != nil && (always || len(pipe.Decl) > 0) {
			pipe.Cmds = append(pipe.Cmds, call("kept_", pipe.Pos))
		}
	}
	branch := func(n *parse.BranchNode) {
		check(n.Pipe, n.NodeType == parse.NodeWith)
		instrument(n.List, n.NodeType == parse.NodeRange)
		instrument(n.ElseList, false)
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			check(n.Pipe, false)
		case *parse.TemplateNode:
			check(n.Pipe, true)
		case *parse.IfNode:
			branch(&n.BranchNode)
		case *parse.WithNode:
			branch(&n.BranchNode)
		case *parse.RangeNode:
			branch(&n.BranchNode)
		}
	}
	if repeats {
		pipe := &parse.PipeNode{NodeType: parse.NodePipe, Pos: list.Pos, Cmds: []*parse.CommandNode{call("step_", list.Pos)}}
		list.Nodes = append([]parse.Node{&parse.ActionNode{NodeType: parse.NodeAction, Pos: list.Pos, Pipe: pipe}}, list.Nodes...)
	}
}

var wide = regexp.MustCompile(`\d{4}|\*`)

// bound makes the functions whose result can be far larger than their arguments
// refuse before they start. A template reports a function's panic as its error.
func bound(funcs template.FuncMap) {
	number := func(v reflect.Value) float64 { return max(float64(v.Int()), -float64(v.Int())) }
	length := func(v reflect.Value) float64 { return float64(v.Len()) }
	span := func(numbers ...reflect.Value) (size float64) {
		for _, n := range numbers {
			size += number(n) * (maxSize / maxItems)
		}
		return size
	}
	indented := func(a []reflect.Value) float64 { return number(a[0]) * float64(1+strings.Count(a[1].String(), "\n")) }
	replaced := func(a []reflect.Value) float64 { // every match may give the replacement, and a copy for each $
		pattern, err := regexp.Compile(a[0].String())
		if err != nil {
			return 0
		}
		return float64(len(pattern.FindAllStringIndex(a[1].String(), maxItems)))*length(a[2]) + float64(strings.Count(a[2].String(), "$"))*length(a[1])
	}
	funcs["printf"] = fmt.Sprintf
	for name, size := range map[string]func(args []reflect.Value) float64{
		"regexReplaceAll": replaced, "regexReplaceAllLiteral": replaced, "mustRegexReplaceAll": replaced, "mustRegexReplaceAllLiteral": replaced,
		"wrapWith": func(a []reflect.Value) float64 { return length(a[1]) * length(a[2]) / max(number(a[0]), 1) },
		"join": func(a []reflect.Value) float64 {
			if list := a[1].Elem(); list.Kind() == reflect.Slice {
				return length(a[0]) * length(list)
			}
			return 0
		},
		"printf": func(a []reflect.Value) float64 {
			each := len(fmt.Sprint(a[1].Interface()))
			if wide.MatchString(a[0].String()) {
				each += 1_000_000 // fmt's own limit on a width
			}
			return float64(strings.Count(a[0].String(), "%")) * float64(each)
		},
		"repeat": func(a []reflect.Value) float64 { return number(a[0]) * length(a[1]) },
		"indent": indented, "nindent": indented,
		"replace": func(a []reflect.Value) float64 {
			return float64(strings.Count(a[2].String(), a[0].String())) * length(a[1])
		},
		"until":     func(a []reflect.Value) float64 { return span(a...) },
		"untilStep": func(a []reflect.Value) float64 { return span(a...) },
		"seq": func(a []reflect.Value) (size float64) {
			for _, n := range a[0].Seq2() {
				size += span(n)
			}
			return size
		},
	} {
		f := reflect.ValueOf(funcs[name])
		funcs[name] = reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
			if size(args) > maxSize {
				panic(errLarge)
			}
			if f.Type().IsVariadic() {
				return f.CallSlice(args)
			}
			return f.Call(args)
		}).Interface()
	}
	funcs["set"] = func(dict map[string]any, key string, value any) (map[string]any, error) {
		if dict[key] = value; !fits(value, 0, new(int)) {
			delete(dict, key)
			return nil, errLarge
		}
		return dict, nil
	}
}

// plain takes our own functions out of an error's text.
func plain(name string, err error) error {
	for _, cause := range []error{errEndless, errLarge} {
		if errors.Is(err, cause) {
			return fmt.Errorf("template %s: %w", strconv.Quote(name), cause)
		}
	}
	return err
}
