package config

import (
	"strings"
	"testing"
)

func TestPastedValuesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"rbac:\n  create: true\n\u00a0\u00a0namespaced: true\n": `v.yaml:3: the key "namespaced" is indented with no-break spaces`,
		"tenants:\n- namespace: a\n  \u00a0watchNamespace: [b]": `v.yaml:3: the key "watchNamespace" is indented with no-break spaces`,
		"```yaml\nreplicas: 2\n```\n":                           "remove the ``` lines",
		"replicas: 2\n```\n":                                    "remove the ``` lines",
	} {
		if _, err := ParseValues("v.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}
