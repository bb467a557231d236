package object

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
)

// layout gives the very text that a YAML encoder gives, in a fraction of its time and memory.
// Nearly all of a CRD is words and prose that need no quotes, so it indents those itself.
// A member with anything else in its key or value goes to the encoder.
type layout struct {
	encode func(*Node) ([]byte, error)
	// foldsAt is the column after which the encoder breaks a line at a space. It is 0 if it never does.
	foldsAt int
	// sorts says whether the encoder sorts keys.
	sorts bool

	out *bytes.Buffer
	err error
}

func (l *layout) document(n *Node) ([]byte, error) {
	if !l.isBlock(n) {
		return l.encode(n)
	}
	l.out = buffers.Get().(*bytes.Buffer)
	defer buffers.Put(l.out)
	l.out.Reset()
	l.block(n, 0)
	return bytes.Clone(l.out.Bytes()), l.err
}

// buffers have grown to a CRD's size already.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// isBlock reports whether n's members stand one below the other, in an order that is known here.
func (l *layout) isBlock(n *Node) bool {
	return len(n.Content) > 0 && n.Style == 0 && (!l.sorts || IsList(n) || sortsByBytes(n))
}

func (l *layout) block(n *Node, indent int) {
	if IsList(n) {
		for _, item := range n.Content {
			l.item(item, indent)
		}
		return
	}
	fields := make([]field, 0, 8)
	for pair := range slices.Chunk(n.Content, 2) {
		fields = append(fields, field{pair[0], pair[1]})
	}
	if l.sorts {
		slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.key.Value, b.key.Value) })
	}
	for _, f := range fields {
		l.field(f, indent)
	}
}

func (l *layout) item(n *Node, indent int) {
	l.pad(indent)
	switch form := formOf(n); {
	case l.isBlock(n):
		l.write("- ")
		l.block(n, indent+2)
	case form != unusual:
		l.write("- ")
		l.scalar(n, form, indent+2)
	default:
		l.encoded(List(n), indent/2+1, indent)
	}
}

func (l *layout) field(f field, indent int) {
	l.pad(indent)
	switch form := formOf(f.value); {
	case !isPlainKey(f.key), form == unusual && !l.isBlock(f.value):
		l.encoded(mapOf([]field{f}), indent/2, indent)
	case form != unusual:
		l.write(f.key.Value, ": ")
		l.scalar(f.value, form, indent+2)
	case IsList(f.value): // its dashes stand below the key
		l.write(f.key.Value, ":\n")
		l.block(f.value, indent)
	default:
		l.write(f.key.Value, ":\n")
		l.block(f.value, indent+2)
	}
}

// scalar writes a value, whose later lines get the indent.
func (l *layout) scalar(n *Node, form form, indent int) {
	switch {
	case form == literal:
		l.write("|-\n")
		for line := range strings.Lines(n.Value) {
			if line != "\n" {
				l.pad(indent)
			}
			l.write(line)
		}
	case l.foldsAt > 0:
		l.fold(n.Value, indent)
	default:
		l.write(n.Value)
	}
	l.write("\n")
}

// fold breaks the text at each single space that comes past the width.
func (l *layout) fold(text string, indent int) {
	column := l.out.Len() - 1 - bytes.LastIndexByte(l.out.Bytes(), '\n')
	for i := max(1, l.foldsAt+1-column); i < len(text); i++ {
		if text[i] == ' ' && text[i-1] != ' ' && text[i+1] != ' ' {
			l.write(text[:i], "\n")
			l.pad(indent)
			l.fold(text[i+1:], indent)
			return
		}
	}
	l.write(text)
}

// encoded has the encoder write one member. It gets it below as many keys as bring it to its column,
// on which the folding depends.
func (l *layout) encoded(member *Node, keys, indent int) {
	for range keys {
		member = mapOf([]field{{String("x"), member}})
	}
	text, err := l.encode(member)
	if err != nil {
		l.err = err
		return
	}
	below := bytes.SplitN(text, []byte("\n"), keys+1)[keys]
	l.out.Write(below[indent:])
}

// pad indents a new line. A line that has a dash is indented already.
func (l *layout) pad(indent int) {
	if bytes.HasSuffix(l.out.Bytes(), []byte("\n")) {
		l.write(strings.Repeat(" ", indent))
	}
}

func (l *layout) write(texts ...string) {
	for _, text := range texts {
		l.out.WriteString(text)
	}
}
