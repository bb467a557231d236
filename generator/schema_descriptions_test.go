package generator_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/reference"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// addDescriptions records the description of each key below a schema, by its path.
func addDescriptions(found map[string]string, path string, node any) {
	schema, _ := node.(map[string]any)
	if schema == nil {
		return
	}
	properties, _ := schema["properties"].(map[string]any)
	for key, property := range properties {
		below := strings.TrimPrefix(path+"."+key, ".")
		found[below], _ = property.(map[string]any)["description"].(string)
		addDescriptions(found, below, property)
	}
	addDescriptions(found, path+"[]", schema["items"])
	addDescriptions(found, path+".*", schema["additionalProperties"])
	// The root's alternatives declare no key: they only say which are required.
	if alternatives, _ := schema["anyOf"].([]any); path != "" {
		for _, alternative := range alternatives {
			addDescriptions(found, path, alternative)
		}
	}
}

func TestEachKeyHasOneDescription(t *testing.T) {
	text, err := generator.Schema()
	fixture.Must(t, err)
	var schema any
	fixture.Must(t, json.Unmarshal(text, &schema))
	inSchema := map[string]string{}
	addDescriptions(inSchema, "", schema)
	for path, description := range inSchema {
		if description == "" {
			t.Errorf("the key %s has no description; add one in generator/internal/config/reference", path)
		}
	}

	seen := map[string]bool{}
	for _, section := range reference.Sections() {
		for _, key := range section.Keys {
			_, isKey := inSchema[key.Path]
			switch {
			case !isKey:
				t.Errorf("%s is described, and the config has no such key", key.Path)
			case seen[key.Path]:
				t.Errorf("%s is described twice", key.Path)
			case !strings.HasSuffix(key.Meaning, "."):
				t.Errorf("%s needs a sentence as its meaning", key.Path)
			}
			seen[key.Path] = true
			if _, err := os.Stat(fixture.Root("docs", key.Page+".md")); key.Page != "" && err != nil {
				t.Errorf("%s names a page that is missing: %v", key.Path, err)
			}
		}
	}
}
