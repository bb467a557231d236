package patch

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestPlainChangesAgreeWithTheLibraries(t *testing.T) {
	const pod = `{"spec": {"template": {"spec": %s}}}`
	container := func(fields string) string {
		return fmt.Sprintf(pod, `{"containers": [{"name": "c%[1]d", `+fields+`}]}`)
	}
	operation := func(op, path string) string {
		return `[{"op": "` + op + `", "path": "` + path + `", "value": {"name": "v%[3]d"}}]`
	}
	const env = "/spec/template/spec/containers/0/env/"
	shapes := []string{
		`{"metadata": {"labels": {"l%[1]d": "%[2]d"}}}`,
		`{"metadata": {"labels": {"l%[1]d": null}, "finalizers": ["f%[2]d"]}}`,
		`{"metadata": {"annotations": {"a%[1]d": null, "b%[2]d": "x"}}}`,
		container(`"env": [{"name": "e%[2]d", "value": "%[1]d"}]`),
		container(`"env": [{"name": "e%[2]d", "value": null}]`),
		container(`"env": [{"name": "e%[2]d"}, {"name": "e9"}]`),
		container(`"env": [{"name": "e%[2]d", "$patch": "delete"}]`),
		container(`"args": ["%[2]d"], "ports": [{"containerPort": %[2]d}]`),
		operation("add", env+"-"), operation("add", env+"%[1]d"), operation("replace", env+"%[1]d"),
		operation("remove", env+"%[1]d"), operation("add", env+"0%[1]d"), operation("add", "/spec/x%[1]d"),
		operation("replace", "/spec/x%[1]d"), operation("remove", "/spec/x%[1]d/name"), operation("test", "/spec/x%[1]d"),
	}
	parse := func(text string) *object.Node {
		n, err := object.FromJSON([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return n
	}

	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for _, kind := range []string{"Deployment", "Custom"} {
		for range 50 {
			tree := parse(`{"apiVersion": "apps/v1", "kind": "` + kind + `", "metadata": {"name": "a"},
				"spec": {"template": {"spec": {"containers": [{"name": "c0", "env": [{"name": "e1"}]}]}}}}`)
			for step := range 20 { // it keeps added names distinct, as the checks after a patch demand
				text := fmt.Sprintf(shapes[random.IntN(len(shapes))], random.IntN(3), random.IntN(4), step)
				p := Patch{body: parse(text), added: new(growth)}
				before := string(object.JSON(tree))
				want, err := p.Apply(tree)
				if got := p.plainly(tree); got != nil {
					plain++
					if err != nil || !object.Equal(parse(string(object.JSON(got))), want) {
						t.Fatalf("%s on %s:\n got %s\nwant %s (%v)", text, before, object.JSON(got), object.JSON(want), err)
					}
				}
				if string(object.JSON(tree)) != before {
					t.Fatalf("%s changed the tree that it was given", text)
				}
				if err == nil {
					tree = want
				}
			}
		}
	}
	if plain < 500 {
		t.Errorf("only %d of the patches were plain ones", plain)
	}
}
