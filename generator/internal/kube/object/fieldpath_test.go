package object

import (
	"slices"
	"testing"
)

func treeOfJSON(t *testing.T, text string) *Node {
	t.Helper()
	n, err := FromJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestAFieldPathSpellsAPath(t *testing.T) {
	for spelled, want := range map[FieldPath]Path{
		"spec":             {"spec"},
		"spec.refs[].name": {"spec", "refs", AnyStep, "name"},
		"spec.grid[1][]":   {"spec", "grid", "1", AnyStep},
		"spec.$ref-x":      {"spec", "$ref-x"},
	} {
		if got := spelled.Path(); !spelled.Valid() || !slices.Equal(got, want) || got.Dotted() != string(spelled) {
			t.Errorf("%s gives %q, spelled %s", spelled, got, got.Dotted())
		}
	}
	for _, malformed := range []FieldPath{"", ".spec", "spec.", "spec[x]", "spec.*", "[0]"} {
		if malformed.Valid() {
			t.Errorf("%q counts as valid", malformed)
		}
	}
}

func TestAllFindsEveryItem(t *testing.T) {
	root := treeOfJSON(t, `{"refs": [{"name": "a"}, {"name": null}, {"name": "c"}], "map": {"name": "d"}}`)
	for spelled, want := range map[FieldPath]string{
		"refs[].name":  `["a","c"]`,
		"refs[2].name": `["c"]`,
		"refs[3].name": `[]`,
		"map[].name":   `[]`,
		"map.name":     `["d"]`,
	} {
		if got := string(JSON(List(spelled.Path().All(root)...))); got != want {
			t.Errorf("%s: got %s, want %s", spelled, got, want)
		}
	}
}

func TestPlantMakesWhatIsMissing(t *testing.T) {
	const portsAreAMap = `{"properties": {"ports": {"type": "object"}}}`
	for _, c := range []struct {
		spelled            FieldPath
		root, schema, want string
	}{
		{"a.b", `{}`, `null`, `{"a":{"b":"x"}}`},
		{"a[0].b", `{}`, `null`, `{"a":[{"b":"x"}]}`},
		{"a[0].b", `{"a": [{"c": 1}]}`, `null`, `{"a":[{"b":"x","c":1}]}`},
		{"a[7]", `{"a": [1]}`, `null`, `{"a":[1,"x"]}`},
		{"ports.80", `{"ports": {}}`, `null`, `{"ports":{"80":"x"}}`},
		{"ports.80", `{}`, portsAreAMap, `{"ports":{"80":"x"}}`},
	} {
		root := treeOfJSON(t, c.root)
		c.spelled.Path().Plant(root, treeOfJSON(t, c.schema), String("x"))
		if got := string(JSON(root)); got != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.spelled, c.root, got, c.want)
		}
	}
}

func TestSchemaOfAPath(t *testing.T) {
	schema := treeOfJSON(t, `{"properties": {
		"refs": {"type": "array", "items": {"properties": {"name": {"type": "string"}}}},
		"80": {"type": "integer"}}}`)
	for spelled, want := range map[FieldPath]string{
		"refs":         "array",
		"refs[].name":  "string",
		"refs[0].name": "string",
		"refs.name":    "",
		"80":           "integer",
	} {
		if got := Text(spelled.Path().Schema(schema), "type"); got != want {
			t.Errorf("%s: got %q, want %q", spelled, got, want)
		}
	}
}
