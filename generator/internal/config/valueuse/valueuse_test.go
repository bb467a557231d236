package valueuse

import (
	"strings"
	"testing"
)

func TestWhatATemplateReads(t *testing.T) {
	const all = "log.level log.format team-name"
	for text, want := range map[string]string{
		`.Values.log.level`:                     "",
		`{{/* .Values.log.level */}}`:           "",
		`{{ ".Values.log.level" }}`:             "",
		`{{ .Values.logs }}{{ .Chart.log }}`:    "",
		`{{ include "helper" . }}`:              "",
		`{{ .Values.log.level }}`:               "log.level",
		`{{ $.Values.log.level.deeper }}`:       "log.level",
		`{{ (.Values.log).level | quote }}`:     "log.level",
		`{{ .Values.AsMap.log.level }}`:         "log.level",
		`{{ index .Values "team-name" }}`:       "team-name",
		`{{ index . "Values" "team-name" }}`:    "team-name",
		`{{ "team-name" | get .Values }}`:       "team-name",
		`{{ hasKey .Values.log "level" }}`:      "log.level",
		`{{ dig "log" "level" "" .Values }}`:    "log.level",
		`{{ .Values | dig "team-name" "" }}`:    "team-name",
		`{{ index .Values.log .Chart.Name }}`:   "log.level log.format",
		`{{ toYaml .Values.log }}`:              "log.level log.format",
		`{{ include "helper" .Values.log }}`:    "log.level log.format",
		`{{ toYaml .Values }}`:                  all,
		`{{ tpl .Values.log.level . }}`:         all,
		`{{ tpl "{{ .Values.log.level }}" . }}`: "log.level",

		`{{ with .Values.log }}{{ .level }}{{ else }}{{ .format }}{{ end }}`: "log.level",
		`{{ with .Values.log }}{{ toYaml . }}{{ end }}`:                      "log.level log.format",
		`{{ with .Values.other }}{{ end }}{{ .log.level }}`:                  "",
		`{{ range .Values.log }}{{ end }}`:                                   "log.level log.format",
		`{{ $log := .Values.log }}{{ $log.format }}`:                         "log.format",
		`{{ $m := dict }}{{ if 1 }}{{ $m = .Values.log }}{{ end }}`:          "log.level log.format",
		`{{ define "helper" }}{{ .root.Values.log.level }}{{ end }}`:         "log.level",

		`{{ [[ .Value "log.level" ]] }}`:                                 "log.level",
		`{{ toYaml [[ $.ValueOf "$root" "log" ]] }}`:                     "log.level log.format",
		`[[ "team-name" | .Value ]]`:                                     "team-name",
		`[[ printf "{{ %s }}" (.Value "team-name") ]]`:                   "team-name",
		`[[ range .Values ]][[ .Path ]][[ end ]] [[ .Key "team-name" ]]`: "",
		`{{ include "[[ .Name ]].helper" . }}`:                           "",
		`{{ .Values.log.[[ .Name ]] }}`:                                  "log.level log.format",
		`[[ if .CRDs ]][[ else ]]{{ .Values.log.level }}[[ end ]]`:       "log.level",

		`{{ if }}`: all,
		`[[ if ]]`: all,
	} {
		var uses Set
		uses.AddTemplate(text)
		var read []string
		for _, path := range strings.Fields(all) {
			if uses.Reads(strings.Split(path, ".")) {
				read = append(read, path)
			}
		}
		if got := strings.Join(read, " "); got != want {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}
