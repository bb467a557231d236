{{- /* [[ .Notice ]] */}}
{{- include "[[ .Name ]].values.prepare" $ }}
{{- /* Renders nothing. It refuses the values that would undo the install's scope. */}}
[[- range .Scope.Clashes ]]
{{- if [[ .When ]] }}
{{- fail [[ quote .Reason ]] }}
{{- end }}
[[- end ]]
[[- if or .Scope.Watchers .Scope.Limited ]]
{{- if eq [[ $.Value "installScope" ]] "namespace" }}
[[- range .Scope.Watchers ]]
{{- include "[[ $.Name ]].scope.checkWatch" (dict
  "root" $
  "file" [[ quote .File ]]
  "kind" [[ quote .Kind ]]
  "pod" (list[[ range .Pod ]] [[ quote . ]][[ end ]])
  "container" [[ quote .Container ]]
[[- if .Annotation ]]
  "annotation" [[ quote .Annotation ]]
[[- end ]]
[[- if .Variables ]]
  "variables" (list[[ range .Variables ]] [[ quote . ]][[ end ]])
[[- end ]]
[[- if .Flags ]]
  "flags" (list[[ range .Flags ]] [[ quote . ]][[ end ]])
[[- end ]]
[[- if .OtherFlags ]]
  "optionalFlags" (list[[ range .OtherFlags ]] [[ quote . ]][[ end ]])
[[- end ]]) }}
[[- end ]]
[[- range .Scope.Limited ]]
{{- include "[[ $.Name ]].scope.checkLimits" (list $ [[ quote . ]]) }}
[[- end ]]
{{- end }}
[[- end ]]
