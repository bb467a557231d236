package kyma

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestWhatIsAnImage(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for _, c := range []struct {
		text      string
		looks, is bool
	}{
		{"example.com/app:1", true, true},
		{"example.com/app@" + digest, true, true},
		{"[::1]:5000/app:1", true, true},
		{"Registry/app:1", true, true},
		{"localhost:8080", true, true},
		{"localhost:5000/app", true, false},
		{"example.com/app@sha256:" + strings.Repeat("a", 32), true, false},
		{digest, true, false},
		{":8080", true, false},
		{"[::1]:8080", true, false},
		{"https://example.com", true, false},
		{"me@example.com", true, false},
		{"::", false, false},
		{"a: b", false, false},
		{"https://" + strings.Repeat("a", 249), false, false},
	} {
		if looks, is := looksLikeImage(c.text), isImage(c.text); looks != c.looks || is != c.is {
			t.Errorf("%s: looks like an image is %t, and is one %t", c.text, looks, is)
		}
	}
}

func TestUntaggable(t *testing.T) {
	for ref, want := range map[string]string{
		"Example.com/ab:1":   "",
		"a/b:1":              "",
		"ab:1@sha256:0":      "has a digest",
		"localhost:5000/a:1": "has a name of one character",
		"Registry/app:1":     "has upper case in its name",
	} {
		if got := untaggable(image.Split(ref)); got != want {
			t.Errorf("%s: got %q, want %q", ref, got, want)
		}
	}
}

func TestUnlikeCRD(t *testing.T) {
	for spec, want := range map[string]string{
		`null`: "",
		`{"scope": "a", "group": 1, "names": {"kind": "A", "all": []}}`: "",
		`[]`:                      "spec",
		`{"scope": {}}`:           "spec.scope",
		`{"group": ["a"]}`:        "spec.group",
		`{"names": ["a"]}`:        "spec.names",
		`{"names": {"kind": []}}`: "spec.names.kind",
	} {
		root, err := object.FromJSON([]byte(`{"spec": ` + spec + `}`))
		if got, _ := unlikeCRD(root); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", spec, got, err, want)
		}
	}
}
