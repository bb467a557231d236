package object

import (
	"math/rand/v2"
	"testing"
)

func TestJSONIsNeverLongerThanMostJSON(t *testing.T) {
	trees := []*Node{From(nil), String(""), String("\x00\x01"), String("\xff"), String("\u2028"), List(Map(), List())}
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		trees = append(trees, randomTree(r, i%30))
	}
	for _, tree := range trees {
		if text := JSON(tree); len(text) > MostJSON(tree) {
			t.Errorf("%s is longer than %d", text, MostJSON(tree))
		}
	}
}
