{{/* [[ .Notice ]] */}}

{{/* A name as a DNS label. A hash keeps a name that had dots distinct from one that had hyphens. Takes (list NAME LIMIT). */}}
{{- define "[[ .Name ]].names.label" -}}
{{- $name := first . }}
{{- if contains "." $name }}
{{- $name = print (replace "." "-" $name) "-" (sha256sum $name | trunc 8) }}
{{- end }}
{{- include "[[ .Name ]].fit" (list $name (last .)) }}
{{- end }}
