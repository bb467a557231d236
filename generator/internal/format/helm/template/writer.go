package template

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Writer turns trees into the lines of a template.
type Writer struct {
	// Define, if it is set, makes a named template of a field's members, and returns
	// the pipeline that includes it. The writer asks for that in place of a long condition.
	Define func(key string, members Node) Pipeline

	lines []string
	open  nesting
	// actions has the text of every action that was written.
	actions []string
	err     error
}

// escaper keeps Helm from reading literal YAML as an action, or deleting it.
var escaper = strings.NewReplacer("{{", `{{ "{{" }}`, object.NoValue, `\x3c`+object.NoValue[1:])

// Escape returns YAML or JSON in a form that comes out of a template as it went in.
func Escape(text string) string {
	if !strings.Contains(text, "{{") && !strings.Contains(text, object.NoValue) {
		return text // the replacer would copy it twice
	}
	return escaper.Replace(text)
}

// Text returns the lines that were written, and the first error in writing them.
func (w *Writer) Text() (string, error) {
	if len(w.lines) == 0 {
		return "", w.err
	}
	return strings.Join(append(w.lines, ""), "\n"), w.err
}

// Uses reports whether an action that was written has the variable in it.
func (w *Writer) Uses(variable Pipeline) bool {
	return slices.ContainsFunc(w.actions, func(action string) bool { return strings.Contains(action, string(variable)) })
}

// Action writes an action that gives no text, such as if or end.
func (w *Writer) Action(keyword string, p Pipeline) { w.action(0, keyword, p) }

// Comment writes a line that is not in what the template gives.
func (w *Writer) Comment(text string) { w.line(0, "{{- /* "+text+" */}}") }

// Document writes an object, after the line that starts a YAML document.
func (w *Writer) Document(n Node) {
	w.line(0, "---")
	w.Members(n)
}

// Members writes the fields of a map, or the items of a list.
func (w *Writer) Members(n Node) {
	if c, isContainer := asContainer(n); isContainer {
		w.slots(c.Slots, 0)
	}
}

func (w *Writer) line(indent int, text string) {
	if text != "" {
		text = strings.Repeat(" ", indent) + text
	}
	w.lines = append(w.lines, text)
}

func (w *Writer) action(indent int, keyword string, p Pipeline) {
	text := strings.TrimSpace(keyword + " " + string(w.inPlace(p)))
	w.actions = append(w.actions, text)
	w.line(indent, "{{- "+text+" }}")
	w.open = w.open.after(keyword)
}

// inPlace returns a pipeline as it reads best in the next line.
func (w *Writer) inPlace(p Pipeline) Pipeline {
	if w.open.isDotRoot() {
		return p.fromDot()
	}
	return p
}

// indented writes the lines that a pipeline gives.
func (w *Writer) indented(indent int, p Pipeline) {
	w.action(indent, "", p.Then("nindent", Number(indent)))
}

// inline returns the action that gives a node on the line of its key or dash, and whether the node is of that kind.
func (w *Writer) inline(n Node) (string, bool) {
	var p Pipeline
	switch n := n.(type) {
	case Text:
		p = n.Then("quote")
	case Inline:
		p = n.Pipeline
	default:
		return "", false
	}
	p = w.inPlace(p)
	w.actions = append(w.actions, string(p))
	return "{{ " + string(p) + " }}", true
}

// slots writes the members of one map or list.
func (w *Writer) slots(slots []*Slot, indent int) {
	slots = w.flatten(slots)
	for len(slots) > 0 {
		first, count := slots[0], 1
		switch n := first.Value.(type) {
		case *If:
			count = w.conditional(slots, indent)
		case With:
			w.action(indent, "with", n.Pipeline)
			w.slots([]*Slot{first.holding(n.Body)}, indent)
			w.action(indent, "end", "")
		case Range:
			w.action(indent, "range", n.Pipeline)
			w.slots([]*Slot{first.holding(n.Body)}, indent)
			w.action(indent, "end", "")
		case Splice:
			w.indented(indent, n.Pipeline)
		default:
			count = w.plain(slots, indent)
		}
		slots = slots[count:]
	}
}

// flatten puts a group's items in its place, and hoists the others.
func (w *Writer) flatten(slots []*Slot) []*Slot {
	var flat []*Slot
	for _, s := range slots {
		if group, isGroup := s.Value.(Group); isGroup {
			flat = append(flat, w.flatten(group.Slots)...)
		} else {
			flat = append(flat, s.holding(w.hoist(s)))
		}
	}
	return flat
}

// longestCondition is how long a condition that Hoist has put together may be, and still be read.
const longestCondition = 80

// hoist is Hoist, but gives a field whose condition would be longer a named template for its members.
func (w *Writer) hoist(s *Slot) Node {
	hoisted := Hoist(s.Value)
	members, wasContainer := s.Value.(*Container)
	conditional, isConditional := hoisted.(*If)
	if w.Define == nil || s.Key == nil || !wasContainer || !isConditional {
		return hoisted
	}
	// A named template sees neither the dot nor the variable of a range around it.
	if len(conditional.Branches[0].Condition) <= longestCondition || !w.open.isDotRoot() {
		return hoisted
	}
	return With{w.Define(s.Key.Value, members), lines{}}
}

// lines is the dot, as lines of YAML that each start with a line break.
type lines struct{}

func (lines) isNode() {}

// conditional writes the first slot's if, and returns how many slots that took:
// neighbours under the same plain condition share it.
func (w *Writer) conditional(slots []*Slot, indent int) int {
	first := slots[0].Value.(*If)
	var shared []*Slot
	for _, s := range slots[1:] {
		next, isConditional := s.Value.(*If)
		arePlain := first.isPlain() && isConditional && next.isPlain()
		if !arePlain || next.Branches[0].Condition != first.Branches[0].Condition {
			break
		}
		shared = append(shared, s.holding(next.Branches[0].Body))
	}

	if with, canBe := asWith(first); canBe && len(shared) == 0 {
		w.slots([]*Slot{slots[0].holding(with)}, indent)
		return 1
	}

	keyword := "if"
	for _, b := range first.Branches {
		w.action(indent, keyword, b.Condition)
		w.slots(append([]*Slot{slots[0].holding(b.Body)}, shared...), indent)
		keyword = "else if"
	}
	if first.Else != nil {
		w.action(indent, "else", "")
		w.slots([]*Slot{slots[0].holding(first.Else)}, indent)
	}
	w.action(indent, "end", "")
	return 1 + len(shared)
}

// plain writes the first slot, which always exists, and returns how many slots that took:
// neighbours that are all data are written together.
func (w *Writer) plain(slots []*Slot, indent int) int {
	count := 0
	for count < len(slots) && IsData(slots[count].Value) {
		count++
	}
	switch {
	case count > 0:
		w.data(Outline(&Container{IsMap: slots[0].Key != nil, Slots: slots[:count]}), indent)
		return count
	case slots[0].Key != nil:
		w.field(slots[0], indent)
	default:
		w.item(slots[0].Value, indent)
	}
	return 1
}

func (w *Writer) data(n *object.Node, indent int) {
	text, err := object.YAML(n)
	w.err = cmp.Or(w.err, err)
	escaped := Escape(strings.TrimSuffix(string(text), "\n"))
	if indent == 0 { // a CRD's thousands of lines need not be taken apart
		w.line(0, escaped)
		return
	}
	for line := range strings.SplitSeq(escaped, "\n") {
		w.line(indent, line)
	}
}

// longestSimpleKey is how many characters YAML reads before a colon. A longer key needs a line of its own.
const longestSimpleKey = 1024

func (w *Writer) field(s *Slot, indent int) {
	text := keyText(s.Key)
	key := Escape(text) + ":"
	if utf8.RuneCountInString(text) > longestSimpleKey {
		w.line(indent, "? "+Escape(text))
		key = ":"
	}
	if action, isInline := w.inline(s.Value); isInline {
		w.line(indent, key+" "+action)
		return
	}
	w.line(indent, key)
	if c, isContainer := s.Value.(*Container); isContainer && !c.IsMap {
		w.slots(c.Slots, indent) // a list's dashes stand below its key
	} else {
		w.nested(s.Value, indent+2)
	}
}

// keyText returns a key on one line.
func keyText(key *object.Node) string {
	if text, err := object.YAML(key); err == nil && bytes.Count(text, []byte("\n")) == 1 {
		return strings.TrimSuffix(string(text), "\n")
	}
	return string(object.JSON(key))
}

// nested writes a Block or a Container on lines of its own.
func (w *Writer) nested(n Node, indent int) {
	switch n := n.(type) {
	case Block:
		w.indented(indent, n.Pipeline)
	case lines:
		w.action(indent, "", Dot.Then("indent", Number(indent)))
	case *Container:
		w.slots(n.Slots, indent)
	}
}

func (w *Writer) item(n Node, indent int) {
	if action, isInline := w.inline(n); isInline {
		w.line(indent, "- "+action)
		return
	}
	start := len(w.lines)
	w.line(indent, "-")
	w.nested(n, indent+2)

	// The first line joins the dash, unless it is an action, which trims the space before it.
	if start+1 < len(w.lines) {
		first := strings.TrimPrefix(w.lines[start+1], strings.Repeat(" ", indent+2))
		if !strings.HasPrefix(first, "{{-") {
			w.lines[start] += " " + first
			w.lines = slices.Delete(w.lines, start+1, start+2)
		}
	}
}
