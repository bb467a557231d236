package object

import (
	"bytes"
	"slices"
)

// pieceSize is how many nodes the encoder gets at once. It keeps an event of some 300 bytes
// for each until it is closed, so a large tree in one piece takes many times its own memory.
const pieceSize = 200

// inPieces gives the text that the encoder would give for a map or a list. Runs of
// its members are encoded on their own, since those stand one below the other.
func inPieces(n *Node) ([]byte, error) {
	width := 1
	if IsMap(n) {
		width = 2
	}
	var out []byte
	for rest := n.Content; len(out) == 0 || len(rest) > 0; {
		piece := *n
		piece.Content = rest[:runLength(rest, width)]
		rest = rest[len(piece.Content):]
		text, err := encodePiece(&piece, width)
		if err != nil {
			return nil, err
		}
		out = append(out, text...)
	}
	return out, nil
}

// runLength returns how many of the nodes make up a piece. That has at least one member, if there is any.
func runLength(nodes []*Node, width int) int {
	room := pieceSize
	for i := 0; i < len(nodes); i += width {
		room = roomAfter(nodes[i+width-1], room)
		if room < 0 {
			return max(i, width)
		}
	}
	return len(nodes)
}

// roomAfter takes a tree's nodes off a number, and stops counting below 0.
func roomAfter(n *Node, room int) int {
	room--
	for i := 0; i < len(n.Content) && room >= 0; i++ {
		room = roomAfter(n.Content[i], room)
	}
	return room
}

// placeholder stands for a large member while its key or dash is encoded.
var placeholder = String("x")

func encodePiece(piece *Node, width int) ([]byte, error) {
	if len(piece.Content) != width || roomAfter(piece.Content[width-1], pieceSize) >= 0 {
		return encode(piece)
	}
	member := piece.Content[width-1]
	opening := *piece
	opening.Content = slices.Concat(piece.Content[:width-1], []*Node{placeholder})
	start, err := encode(&opening)
	if err != nil || bytes.Count(start, []byte("\n")) > 1 { // a key that takes lines of its own
		return encode(piece)
	}
	body, err := inPieces(member)
	out := bytes.TrimSuffix(start, []byte(" x\n"))

	// An item starts beside its dash. A field starts below its key, and a list's dashes are not indented.
	first, others := " ", "  "
	switch {
	case IsMap(piece) && IsList(member):
		first, others = "\n", ""
	case IsMap(piece):
		first = "\n  "
	}
	for line := range bytes.Lines(body) {
		if len(line) > 1 {
			out = append(out, first...)
		}
		out = append(out, line...)
		first = others
	}
	return out, err
}
