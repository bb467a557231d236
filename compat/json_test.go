package compat

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

// addShape records the type of every field. At the paths in words, which programs
// compare with constants, it records the text too.
func addShape(found facts, path string, value any, words []string) {
	switch value := value.(type) {
	case map[string]any:
		found.add(path, "object")
		for key, field := range value {
			addShape(found, path+"."+key, field, words)
		}
	case []any:
		found.add(path, "array")
		for _, item := range value {
			addShape(found, path+"[]", item, words)
		}
	case float64:
		found.add(path, "number")
	default:
		found.add(path, fmt.Sprintf("%T", value))
		if slices.Contains(words, path) {
			found.add(path, fmt.Sprintf("%q", value))
		}
	}
}

func TestJSONShapes(t *testing.T) {
	t.Parallel()
	dir := workspace(t)
	for name, test := range map[string]struct{ runs, words []string }{
		"lint": {
			runs:  []string{"lint sprawl -o json", "lint custom -o json", "lint -f flawed.yaml -o json"},
			words: []string{"$.findings[].severity"},
		},
		"sarif": {
			runs: []string{"lint custom -o sarif", "lint -f flawed.yaml -o sarif"},
			words: []string{
				"$.version", "$.runs[].tool.driver.name", "$.runs[].tool.driver.rules[].id", "$.runs[].results[].level",
			},
		},
		"explain": {
			runs: []string{
				"explain sprawl -o json",
				"explain fleet --install-scope namespace --watch-namespace a,b -o json",
				"explain -f flawed.yaml -o json",
			},
			words: []string{"$.mode"},
		},
		"diff": {
			runs: []string{
				"diff module sprawl -o json",
				"diff sprawl module -o json",
				"diff module module --version 3.0.0 -o json",
			},
			words: []string{"$.rightsGained[].modes[]"},
		},
	} {
		found := facts{}
		for _, args := range test.runs {
			got := try(t, dir, args)
			var value any
			if err := json.Unmarshal([]byte(got.stdout), &value); err != nil {
				t.Fatalf("bundle-gen %s: %v\n%s", args, err, got.stderr)
			}
			addShape(found, "$", value, test.words)
		}
		keeps(t, "json/"+name+".txt", found)
	}
}

// A script may iterate over these lists without a test for null.
func TestEmptyListsAreLists(t *testing.T) {
	t.Parallel()
	dir := workspace(t)
	for name, args := range map[string]string{
		"lint":  "lint -f flawed.yaml --ignore dangling-role,dangling-subject -o json",
		"sarif": "lint -f flawed.yaml --ignore dangling-role,dangling-subject -o sarif",
		"diff":  "diff module module -o json",
	} {
		var value any
		if err := json.Unmarshal([]byte(run(t, dir, args)), &value); err != nil {
			t.Fatalf("bundle-gen %s: %v", args, err)
		}
		found := facts{}
		addShape(found, "$", value, nil)
		keeps(t, "json/"+name+"-empty.txt", found)
	}
}
