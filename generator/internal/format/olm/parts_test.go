package olm

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestWhichSettingsNameAFolder(t *testing.T) {
	for setting, want := range map[string]bool{
		"/certs":                 true,
		"--dir=/certs":           true,
		"--key=/certs/tls.key":   true,
		"--dir=/certs-of-others": false,
		"--dir=/more/certs":      false,
		"":                       false,
	} {
		if got := namesFolder(setting, "/certs"); got != want {
			t.Errorf("%q: got %t", setting, got)
		}
	}
}

func TestSkeletons(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type": "string", "enum": ["a", "b"]}`:                                         `"a"`,
		`{"type": "integer", "minimum": 3, "default": 5}`:                                `5`,
		`{"type": "array", "items": {"type": "string"}}`:                                 `[]`,
		`{"type": "array", "minItems": 2, "items": {"type": "boolean"}}`:                 `[false,false]`,
		`{"type": "object", "required": ["a"], "properties": {"a": {}, "optional": {}}}`: `{"a":1}`,
	} {
		n, err := object.FromJSON([]byte(schema))
		if got := string(object.JSON(skeleton(n))); err != nil || got != want {
			t.Errorf("%s: got %s and %v, want %s", schema, got, err, want)
		}
	}
}

func TestWordsOfADockerfile(t *testing.T) {
	for text, want := range map[string]string{
		"v4.16-v4.19": `v4.16-v4.19`,
		"stable,fast": `stable,fast`,
		"":            `""`,
		"=v4.16":      `"=v4.16"`,
		"it's a b=c":  `"it's a b=c"`,
		`"$HOME" \`:   `"\"\$HOME\" \\"`,
	} {
		if got := dockerfileWord(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
