package object

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// scraps are what texts are joined from: the first few are usual, and each of the others matters to some encoder.
var scraps = []string{
	"a", "Word", "some words in a row, ", " ", "b-c", "x.y/z", "\n", "7", "10",
	"  ", "\n\n", ":", ": ", "#", " #", "'", `"`, "\\", "-", "- ", "_", "{", "[", "?", "=", "<<", "|", "~", "\t", "\r",
	"é", "\u2028", "\x7f", "true", "No", "y", "NULL", "oN", "0", "1e3", "---", "...", strings.Repeat("long", 31),
}

func randomText(r *rand.Rand, longest int) string {
	choices := []int{3, 6, 9, len(scraps)}[r.IntN(4)]
	var text strings.Builder
	for range r.IntN(longest + 1) {
		text.WriteString(scraps[r.IntN(choices)])
	}
	return text.String()
}

// randomTree has about as many nodes as it is asked for.
func randomTree(r *rand.Rand, size int) *Node {
	if size <= 1 {
		leaves := []*Node{
			String(randomText(r, 2)), String(randomText(r, 6)), String(randomText(r, 40)), String(randomText(r, 40)),
			Bool(true), Map(), List(), From(nil), From(r.IntN(20) - 10), From(1.5),
			scalar(yaml.NodeTagInt, "007"), scalar(yaml.NodeTagBool, "True"), scalar(yaml.NodeTagString, randomText(r, 3)),
		}
		return leaves[r.IntN(len(leaves))]
	}
	n, isMap := List(), r.IntN(3) > 0
	if isMap {
		n = Map()
	}
	for size > 0 {
		share := 1 + r.IntN(size)
		size -= share
		if isMap {
			Set(n, randomTree(r, share-1), randomText(r, 3))
		} else {
			n.Content = append(n.Content, randomTree(r, share-1))
		}
	}
	return n
}

func checkLayout(t *testing.T, tree *Node) {
	t.Helper()
	got, err := YAML(tree)
	want, wantErr := encode(tree)
	if (err == nil) != (wantErr == nil) || err == nil && string(got) != string(want) {
		t.Fatalf("%v, %v\ngot:\n%s\nwant:\n%s", err, wantErr, got, want)
	}
	got, ok := SortedYAML(tree)
	want, wantErr = encodeSorted(tree)
	if ok != (wantErr == nil) || ok && string(got) != string(want) {
		t.Fatalf("sorted: %v, %v\ngot:\n%s\nwant:\n%s", ok, wantErr, got, want)
	}
}

func TestLayoutGivesTheEncodersText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		checkLayout(t, randomTree(r, i%60))
	}
}

func TestLayoutFoldsAtAnyDepth(t *testing.T) {
	tree := From(map[string]string{"bare": strings.Repeat("a few  words ", 12) + "end", "quoted": strings.Repeat("a: b ", 30)})
	for range 50 {
		tree = mapOf([]field{{String("below"), tree}})
		checkLayout(t, tree)
	}
}

func FuzzLayout(f *testing.F) {
	f.Add("key", "other", "A text: with\nlines", uint8(2))
	f.Fuzz(func(t *testing.T, key, otherKey, text string, depth uint8) {
		if !utf8.ValidString(key + " " + otherKey) { // no parser gives such keys, and the sorting encoder has no order for them
			t.Skip()
		}
		tree := Map()
		Set(tree, String(text), key)
		Set(tree, List(String(text), List(String(key))), otherKey)
		for range depth % 50 {
			tree = mapOf([]field{{String("below"), tree}})
		}
		checkLayout(t, List(tree))
	})
}

// What the encoder gets is slow, so a change that sends it more is a loss that no other test shows.
func TestUsualSchemasNeedNoEncoder(t *testing.T) {
	const text = `properties:
  size:
    description: |-
      Size is a count.

      More info: none
    format: int32
    minimum: 0
    nullable: true
required:
- size
`
	docs, err := Parse("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	refusing := &layout{sorts: true, encode: func(*Node) ([]byte, error) { return nil, errGarbled }}
	if got, err := refusing.document(docs[0]); err != nil || string(got) != text {
		t.Errorf("got %v:\n%s", err, got)
	}
}
