package valueuse

import "testing"

// A template may be broken in any way, and still takes nothing from the set.
func FuzzTemplates(f *testing.F) {
	for _, seed := range []string{
		`{{ with $v := .Values.a }}{{ index $v "b" | quote }}{{ else }}{{ (.Values).c }}{{ end }}`,
		`{{ define "d" }}{{ range $k, $v := . }}{{ $v.e }}{{ end }}{{ end }}{{ include "d" .Values.f }}{{ template "d" $ }}`,
		`[[ if .Value "a.b" ]]{{ dig "a" "b" "" .Values.AsMap }}[[ "{{ .Values.c }}" ]][[ end ]]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var s Set
		s.AddPath([]string{"kept"})
		s.AddHelm(text)
		s.AddTemplate(text)
		if !s.Reads([]string{"kept"}) {
			t.Error("a value is no longer read")
		}
	})
}
