package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// draft is an entry's object in one case, on its way to a template.
type draft struct {
	// Slot is the whole object. A path into it is one into the variant's tree.
	*template.Slot
	entry   *plan.Entry
	in      plan.Case
	variant *plan.Variant
	// definitions are the named templates that the object's includes.
	definitions []definition
	// pins are the slots that stay when a chart's patch replaces their list.
	pins map[*template.Slot]pin
	// collections are where the service's own maps and lists go, once all else is in.
	collections []ownCollection
	// rivals are the fields that give way when a user sets one of the service's own values.
	rivals []rival
	patchMarks
}

// definition is a named template that gives the members of a map or list.
type definition struct {
	name pipeline
	body template.Node
	// comment says what becomes of them, if that needs saying.
	comment string
}

// pin says who needs a slot.
type pin int

const (
	unpinned pin = iota
	pinnedByScope
	pinnedByValue
)

func newDraft(e *plan.Entry, in plan.Case) *draft {
	v := e.Variants[in]
	d := &draft{
		Slot:    template.NewSlot(template.Data{Node: v.Tree}),
		entry:   e,
		in:      in,
		variant: v,
		pins:    map[*template.Slot]pin{},
	}
	for _, path := range v.Pinned() {
		d.pins[d.At(path...)] = pinnedByScope
	}
	return d
}

// draftOf returns a variant with actions for its links and for the values.
func (c *chart) draftOf(e *plan.Entry, in plan.Case) *draft {
	d := newDraft(e, in)
	for _, link := range d.variant.Links {
		slot := d.Set(c.fill(link.Text), link.Path...)
		if link.OnlyRenamed {
			slot.Guard(c.include("override"))
		}
	}
	for _, change := range c.objects[e].edits {
		change(d)
	}
	return d
}

// find returns the slot of a field, or nil if this version lacks it.
func (d *draft) find(field object.Field) *template.Slot {
	path, found := field.In(d.variant.Tree)
	if !found {
		return nil
	}
	return d.At(path...)
}

// defineIn adds a named template, and returns the pipeline that gives its text.
func (c *chart) defineIn(d *draft, name string, body template.Node, comment string) pipeline {
	d.definitions = append(d.definitions, definition{c.helper(name), body, comment})
	return c.include(name)
}

// fill is the chart's way of filling holes.
func (c *chart) fill(text plan.Text) template.Node {
	if text[0].Kind == plan.WatchedNamespaces {
		return template.Inline{Pipeline: c.watched().Then("toJson")}
	}
	pieces := make([]pipeline, len(text))
	for i, piece := range text {
		pieces[i] = c.piece(piece)
	}
	return template.Text{Pipeline: template.Join(pieces...)}
}

func (c *chart) piece(piece plan.Piece) pipeline {
	switch piece.Kind {
	case plan.InstallNamespace:
		return c.include("namespace")
	case plan.ThisNamespace:
		return cases.ThisNamespace
	case plan.WatchList:
		return c.include("watchList")
	case plan.Image:
		return c.include("image")
	case plan.ObjectName:
		if piece.Of != nil && c.objects[piece.Of].name != "" {
			return c.objects[piece.Of].name
		}
		return c.renamedAs(piece.Of, piece.Value)
	case plan.SelectorValue:
		return c.include(c.older.selectorHelper(), template.Quote(piece.Value))
	default:
		return template.Quote(piece.Value)
	}
}

// watched gives the watched namespaces. In cluster scope the list is one empty string.
func (c *chart) watched() pipeline {
	return c.include("watched").Then("splitList", template.Quote(","))
}
