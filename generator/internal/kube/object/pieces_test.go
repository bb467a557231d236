package object

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomTree has about as many nodes as it is asked for.
func randomTree(r *rand.Rand, size int) *Node {
	texts := []string{"x", "a x", "two\n\nparagraphs\n", "a: b", " padded", "", "true", strings.Repeat("long ", 300) + "key", "a\n  b\nc"}
	if size <= 1 {
		return []*Node{String(texts[r.IntN(len(texts))]), Bool(true), Map(), List()}[r.IntN(4)]
	}
	n, isMap := List(), r.IntN(2) == 0
	if isMap {
		n = Map()
	}
	for size > 0 {
		share := 1 + r.IntN(size)
		size -= share
		if isMap {
			n.Content = append(n.Content, String(fmt.Sprint(size, texts[r.IntN(len(texts))])))
		}
		n.Content = append(n.Content, randomTree(r, share-1))
	}
	return n
}

func TestPiecesGiveTheEncodersText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		tree := randomTree(r, i*pieceSize/10)
		got, err := YAML(tree)
		want, wholeErr := encode(tree)
		if err != nil || wholeErr != nil || string(got) != string(want) {
			t.Fatalf("tree %d: %v, %v\ngot:\n%s\nwant:\n%s", i, err, wholeErr, got, want)
		}
	}
}
