package tmpl

import (
	"errors"
	"fmt"
	"slices"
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
	errEndless = fmt.Errorf(
		"it loops or recurses past the limit of %d steps or %s; make it terminate", maxSteps, maxTime)
	errLarge = fmt.Errorf(
		"it makes a value past the limit of %d MiB or %d items, or one that contains itself; make it smaller",
		maxSize>>20, maxItems)
)

// run is one run of a template: its output, and what it has used.
type run struct {
	output   strings.Builder
	steps    int
	deadline time.Time
}

func (r *run) Write(p []byte) (int, error) {
	if r.output.Len()+len(p) > maxSize {
		return 0, errLarge
	}
	return r.output.Write(p)
}

func (r *run) step() (string, error) {
	r.steps++
	if r.steps > maxSteps || time.Now().After(r.deadline) {
		return "", errEndless
	}
	return "", nil
}

// execute runs a template within the limits. One slow function cannot be stopped,
// so after maxTime it is left to end at its next step.
func execute(t *template.Template, data any) (string, error) {
	r := &run{deadline: time.Now().Add(maxTime)}
	t.Funcs(template.FuncMap{"step_": r.step})
	for _, each := range t.Templates() {
		if each.Tree != nil {
			countSteps(each.Root)
		}
	}
	done := make(chan error, 1)
	go func() { done <- t.Execute(r, data) }()
	select {
	case err := <-done:
		return r.output.String(), err
	case <-time.After(maxTime):
		return "", errEndless
	}
}

// stepAction calls run.step. text/template cannot be stopped from outside, and a loop
// need not write or call anything, so each body that can repeat starts with this.
var stepAction = template.Must(
	template.New("").Funcs(template.FuncMap{"step_": new(run).step}).Parse("{{ step_ }}"),
).Root.Nodes[0]

// countSteps makes a body count as a step, and each turn of the loops in it.
func countSteps(body *parse.ListNode) {
	countLoops(body)
	body.Nodes = slices.Insert(body.Nodes, 0, stepAction)
}

func countLoops(lists ...*parse.ListNode) {
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, node := range list.Nodes {
			switch n := node.(type) {
			case *parse.IfNode:
				countLoops(n.List, n.ElseList)
			case *parse.WithNode:
				countLoops(n.List, n.ElseList)
			case *parse.RangeNode:
				countSteps(n.List)
				countLoops(n.ElseList)
			}
		}
	}
}

// plain takes our own functions out of an error's text.
func plain(name string, err error) error {
	for _, cause := range []error{errEndless, errLarge} {
		if errors.Is(err, cause) {
			return fmt.Errorf("template %q: %w", name, cause)
		}
	}
	return err
}
