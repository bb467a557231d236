package object

import (
	"bytes"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestNumbersAtTheEdgesReadBack(t *testing.T) {
	for written, want := range map[string]string{
		"-0":                   "0",
		"-0.0":                 "0",
		"-1e-400":              "0",
		"-9223372036854775808": "-9223372036854775808",
		"-9223372036854775809": "-9223372036854776000",
		"18446744073709551615": "18446744073709551615",
		"18446744073709551616": "18446744073709552000",
		"2e19":                 "20000000000000000000",
		"1e21":                 "1e+21",
	} {
		t.Run(written, func(t *testing.T) {
			docs, err := Parse("in", []byte("a: "+written))
			if err != nil {
				t.Fatal(err)
			}
			if text, err := YAML(docs[0]); err != nil || string(text) != "a: "+want+"\n" {
				t.Errorf("got %q, want a: %s: %v", text, want, err)
			}
			checkReadsBack(t, docs[0])
		})
	}
}

// FuzzParse holds that what we write reads back as the same data, here and in kubectl.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a: &x {b: [1, 1.50, yes, '0o7', ~]}\nc: {<<: *x}",
		`{"a": "\ud83d\ude00\n", "b": 1e3}`,
		"\ufeffa: |+\n  b\n\n---\n- !!binary YQ==",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		docs, _ := Parse("fuzz", data)
		for _, doc := range docs {
			if IsMap(doc) {
				checkReadsBack(t, doc)
			}
		}
	})
}

func checkReadsBack(t *testing.T, doc *Node) {
	t.Helper()
	text, err := YAML(doc)
	if err != nil {
		return
	}
	again, err := Parse("again", text)
	if err != nil || !bytes.Equal(JSON(again[0]), JSON(doc)) {
		t.Fatalf("%s reads back otherwise from %q: %v", JSON(doc), text, err)
	}
	asJSON, err := yaml.YAMLToJSON(text)
	if theirs, _ := FromJSON(asJSON); err != nil || !bytes.Equal(JSON(theirs), JSON(doc)) {
		t.Fatalf("kubectl reads %q as %s, and not as %s: %v", text, asJSON, JSON(doc), err)
	}
}

func FuzzFieldPath(f *testing.F) {
	f.Add("spec.refs[0].name")
	f.Fuzz(func(t *testing.T, text string) {
		path, root := FieldPath(text), Map()
		if items, _ := path.Path().CutAtItems(); path.Valid() && items == nil {
			path.Path().Plant(root, nil, String("x"))
			if !bytes.Contains(JSON(root), []byte(`"x"`)) {
				t.Errorf("%s gives %s", text, JSON(root))
			}
		}
	})
}
