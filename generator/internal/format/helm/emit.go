package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// emitter turns a tree with placeholders into the lines of a template. All else
// in the tree is literal text, which it escapes.
type emitter struct {
	lines []string
	// defined are the named templates that the lines include.
	defined []definition
	err     error
}

type definition struct {
	name string
	body *emitter
}

// escaper keeps Helm from reading literal YAML as an action, or deleting it.
var escaper = strings.NewReplacer("{{", `{{ "{{" }}`, object.NoValue, `\x3c`+object.NoValue[1:])

// member is a field of a map, or an item of a list, which has no key.
type member struct{ key, value *object.Node }

func membersOf(n *object.Node) []member {
	var members []member
	for i := 0; i < len(n.Content); i++ {
		var m member
		if object.IsMap(n) {
			m.key, i = n.Content[i], i+1
		}
		m.value = n.Content[i]
		members = append(members, m)
	}
	return members
}

func containerOf(members []member) *object.Node {
	n := object.List()
	for _, m := range members {
		if m.key != nil {
			n.Kind, n.Tag = object.Map().Kind, object.Map().Tag
			n.Content = append(n.Content, m.key)
		}
		n.Content = append(n.Content, m.value)
	}
	return n
}

func (e *emitter) line(indent int, text string) {
	if text != "" {
		text = strings.Repeat(" ", indent) + text
	}
	e.lines = append(e.lines, text)
}

func (e *emitter) action(indent int, action string) { e.line(indent, "{{- "+action+" }}") }

// members writes the members of one map or list.
func (e *emitter) members(members []member, indent int) {
	members = e.unwrap(members)
	for len(members) > 0 {
		first, run := members[0].value, 1
		switch {
		case !hasPlaceholder(first):
			for run < len(members) && !hasPlaceholder(members[run].value) {
				run++
			}
			e.literal(containerOf(members[:run]), indent)
		case first.Tag == tagWhen:
			run = e.conditional(members, indent)
		case first.Tag == tagSplice:
			e.action(indent, fmt.Sprintf("%s | nindent %d", first.Value, indent))
		case members[0].key != nil:
			e.field(members[0], indent)
		default:
			e.item(first, indent)
		}
		members = members[run:]
	}
}

// unwrap replaces the placeholders that only hold others by what they hold.
func (e *emitter) unwrap(members []member) []member {
	var plain []member
	for _, m := range members {
		switch m.value.Tag {
		case tagEither, tagGroup:
			for _, branch := range m.value.Content {
				plain = append(plain, member{m.key, branch})
			}
		case tagDefine:
			body := new(emitter)
			body.members(membersOf(m.value.Content[0]), 0)
			e.defined = append(e.defined, definition{m.value.Value, body})
			plain = append(plain, member{m.key, m.value.Content[1]})
		case tagHoisted:
			plain = append(plain, member{m.key, m.value.Content[0]})
		default:
			plain = append(plain, member{m.key, hoist(m.value)})
		}
	}
	return plain
}

// hoist makes a container whose members are all conditional exist only when one
// of them does. It would otherwise be left null.
func hoist(n *object.Node) *object.Node {
	if isPlaceholder(n) || len(n.Content) == 0 || !hasPlaceholder(n) {
		return n
	}
	members := membersOf(n)
	var conditions []string
	shared := true
	for _, m := range members {
		action, condition, _ := strings.Cut(strings.TrimPrefix(m.value.Value, "else "), " ")
		if m.value.Tag != tagWhen || condition == "" {
			return n
		}
		if shared = shared && action == "if" && m.value.Value == members[0].value.Value; !slices.Contains(conditions, condition) {
			conditions = append(conditions, condition)
		}
	}
	if !shared {
		return when(anyOf(conditions...), placeholder(tagHoisted, "", n))
	}
	for i, m := range members {
		members[i].value = m.value.Content[0]
	}
	return when(conditions[0], containerOf(members))
}

// conditional writes one if with its else branches, and returns how many
// members that took.
func (e *emitter) conditional(members []member, indent int) int {
	isElse := func(i int) bool {
		return i < len(members) && members[i].value.Tag == tagWhen && strings.HasPrefix(members[i].value.Value, "else")
	}
	taken := 0
	for taken == 0 || isElse(taken) {
		opening := members[taken].value.Value
		branch := []member{{members[taken].key, members[taken].value.Content[0]}}
		// Neighbours under one plain condition share their if.
		for taken++; strings.HasPrefix(opening, "if ") && taken < len(members) && !isElse(taken+1); taken++ {
			next := members[taken]
			if next.value.Tag != tagWhen || next.value.Value != opening {
				break
			}
			branch = append(branch, member{next.key, next.value.Content[0]})
		}
		e.action(indent, opening)
		e.members(branch, indent)
	}
	e.action(indent, "end")
	return taken
}

func (e *emitter) field(m member, indent int) {
	key := string(object.JSON(m.key))
	if text, err := object.YAML(m.key); err == nil && strings.Count(string(text), "\n") == 1 {
		key = strings.TrimSuffix(string(text), "\n")
	}
	key = escaper.Replace(key) + ":"
	switch value := m.value; {
	case value.Tag == tagInline:
		e.line(indent, key+" {{ "+value.Value+" }}")
	case value.Tag == tagBlock:
		e.line(indent, key)
		e.action(indent+2, fmt.Sprintf("%s | nindent %d", value.Value, indent+2))
	case object.IsList(value):
		e.line(indent, key)
		e.members(membersOf(value), indent)
	default:
		e.line(indent, key)
		e.members(membersOf(value), indent+2)
	}
}

func (e *emitter) item(n *object.Node, indent int) {
	if n.Tag == tagInline {
		e.line(indent, "- {{ "+n.Value+" }}")
		return
	}
	start := len(e.lines)
	if n.Tag == tagBlock {
		e.action(indent+2, fmt.Sprintf("%s | nindent %d", n.Value, indent+2))
	} else {
		e.members(membersOf(n), indent+2)
	}
	dash := strings.Repeat(" ", indent) + "-"
	if first := e.lines[start][indent+2:]; strings.HasPrefix(first, "{{-") {
		e.lines = slices.Insert(e.lines, start, dash)
	} else {
		e.lines[start] = dash + " " + first
	}
}

func (e *emitter) literal(n *object.Node, indent int) {
	text, err := object.YAML(n)
	if err != nil {
		e.err = err
	}
	for line := range strings.SplitSeq(escaper.Replace(strings.TrimSuffix(string(text), "\n")), "\n") {
		e.line(indent, line)
	}
}
