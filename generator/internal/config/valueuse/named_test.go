package valueuse

import (
	"strings"
	"testing"
)

func TestWhichValuesATemplateNames(t *testing.T) {
	helpers := Helpers{}
	helpers.Define(`{{ .Values.outside }}
{{ define "outer" }}{{ .Values.a }}{{ include "inner" . }}{{ end }}
{{ define "inner" }}{{ .Values.b }}{{ include "outer" . }}{{ end }}
{{ define "name" }}{{ .Values.nameOverride }}{{ end }}`)
	helpers.Forget(`{{ include "partial" (dict "name" (include "name" .)) }}`)

	for text, want := range map[string]string{
		`{{ if and .Values.gang (eq .Values.gang.provider "x") }}{{ end }}`: "gang.provider",
		`{{ with .Values.log }}{{ .level }}{{ end }}`:                       "log.level",
		`{{ toYaml .Values.labels }}`:                                       "labels",
		`{{ tpl .Values.text . }}`:                                          "text",
		`{{ include "outer" . }}`:                                           "a b",
		`{{ template "inner" . }}`:                                          "a b",
		`{{ include "name" . }}`:                                            "",
		`{{ .Values.nameOverride }}`:                                        "nameOverride",
		`{{ define "unused" }}{{ .Values.a }}{{ end }}`:                     "",
		`{{ if }}`: "",
	} {
		if got := strings.Join(helpers.ValuesOf(text), " "); got != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}
}
