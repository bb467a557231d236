package image

import (
	"strings"
	"testing"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func TestValidReferences(t *testing.T) {
	for text, want := range map[string]Ref{
		"app":                             {Repository: "app"},
		"app:1.0":                         {Repository: "app", Tag: "1.0"},
		"docker.io/library/app:V_1":       {Repository: "docker.io/library/app", Tag: "V_1"},
		"localhost:5000/a__b/c--d":        {Repository: "localhost:5000/a__b/c--d"},
		"example.com/app@" + digest:       {Repository: "example.com/app", Digest: digest},
		"example.com:1/app:1@" + digest:   {Repository: "example.com:1/app", Tag: "1", Digest: digest},
		"Example.COM/app:1":               {Repository: "Example.COM/app", Tag: "1"},
		"Registry/app:1":                  {Repository: "Registry/app", Tag: "1"},
		"[2001:db8::1]:5000/team/app:1.0": {Repository: "[2001:db8::1]:5000/team/app", Tag: "1.0"},
	} {
		if err := Check(text); err != nil {
			t.Error(err)
		}
		if got := Split(text); got != want || got.String() != text {
			t.Errorf("Split(%q) = %#v, want %#v", text, got, want)
		}
	}
}

func TestInvalidReferences(t *testing.T) {
	for _, text := range []string{
		"", "app:", "app:1:2", "app:-1", "app:1+2", "my app", " app", "App", "example.com/App", "A_b/app",
		"a..b", "a___b", "a._b", "example.com//app", "-example.com/App", "https://example.com/app", "${IMAGE}",
		"app@sha256:abcd", "app@md5:" + strings.Repeat("a", 32), "app@" + strings.ToUpper(digest),
		strings.Repeat("a", 64), "app:" + strings.Repeat("1", 129), "example.com/" + strings.Repeat("a", 256),
	} {
		if Check(text) == nil {
			t.Errorf("%q passes", text)
		}
	}
}

func TestSplitTakesAPlaceholder(t *testing.T) {
	if got := Split("example.com/app:${TAG}"); got != (Ref{Repository: "example.com/app", Tag: "${TAG}"}) {
		t.Errorf("got %#v", got)
	}
}

func TestWithVersion(t *testing.T) {
	for text, want := range map[string]string{
		"localhost:5000/app": "localhost:5000/app:1.0.0_b7",
		"app:2":              "app:2",
		"app@" + digest:      "app@" + digest,
	} {
		if got := WithVersion(text, "1.0.0+b7"); got != want {
			t.Errorf("WithVersion(%q) = %q, want %q", text, got, want)
		}
	}
}
