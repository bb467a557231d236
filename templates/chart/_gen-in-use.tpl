{{/* [[ .Notice ]] */}}

{{/* What this install refuses to delete, a line for each pair of kinds, or nothing. */}}
{{- define "[[ .Name ]].inUse.summary" -}}
{{- $watched := include "[[ .Name ]].watched" . | splitList "," | compact }}
{{- $listed := include "[[ .Name ]].items" [[ $.Value "inUse.namespaces" ]] | fromJsonArray }}
{{- if and [[ $.Value "inUse.enabled" ]] [[ $.Value "clusterResources.enabled" ]] }}
[[- range .Guards ]]
[[- $seen := print "concat $watched (list" ]]
[[- range .Namespaces ]][[ $seen = print $seen " " (quote .) ]][[ end ]]
[[- $seen = print $seen ") $listed | uniq" ]]
[[- if .IsClusterWide ]]
{{- if not $watched }}
[[- end ]]
  [[ .Target ]]{{ with $watched }} in {{ join ", " . }}{{ end }}, named by [[ .Referrer ]]
[[- if .SeesAll ]]
[[- else if .IsClusterWide ]] in {{ [[ $seen ]] | join ", " | default "no namespace yet" }}
[[- else ]] in {{ concat (ternary (list "its own namespace") list (empty $watched)) ([[ $seen ]]) | join ", " }}
[[- end ]]
[[- if .IsClusterWide ]]
{{- end }}
[[- end ]]
[[- end ]]
{{- end }}
{{- end }}
