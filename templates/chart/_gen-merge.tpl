{{/* [[ .Notice ]] */}}
{{/* These helpers join what the values add with what an object has. Each gives YAML, or nothing if that would be empty. */}}

{{/* A map whose values are all strings. --set and unquoted YAML make numbers and booleans of some. */}}
{{- define "[[ .Name ]].stringMap" -}}
{{- include "[[ .Name ]].mergeMaps" (dict "maps" (list .)) }}
{{- end }}

{{/* "maps" as one such map, in which an earlier one wins. "except" lists the keys that the object sets itself. */}}
{{- define "[[ .Name ]].mergeMaps" -}}
{{- include "[[ .Name ]].pairs" (prepend (.except | default list) .maps) }}
{{- end }}

{{/* The labels that every object gets: the release's, and [[ .Key "commonLabels" ]]. Takes "root" and "except". */}}
{{- define "[[ .Name ]].objectLabels" -}}
{{- $release := include "[[ .Name ]].labels" .root | fromYaml }}
{{- include "[[ .Name ]].mergeMaps" (dict "maps" (list $release [[ .ValueOf ".root" "commonLabels" ]]) "except" .except) }}
{{- end }}
[[- if .HasController ]]

{{/* A pod's volumes and the extra ones, which replace one of the same name. Takes (list YAML EXTRA). */}}
{{- define "[[ .Name ]].mergeVolumes" -}}
{{- include "[[ .Name ]].mergeLists" (dict "own" (first .) "extra" (last .) "by" "name") }}
{{- end }}

{{/* A container's mounts and the extra ones, which replace one at the same path. Takes (list YAML EXTRA). */}}
{{- define "[[ .Name ]].mergeVolumeMounts" -}}
{{- include "[[ .Name ]].mergeLists" (dict "own" (first .) "extra" (last .) "by" "mountPath") }}
{{- end }}

{{/* The items of the YAML "own" that no item of "extra" matches in the field "by", and then those of "extra". A slash at the end does not count. */}}
{{- define "[[ .Name ]].mergeLists" -}}
{{- $replaced := list }}
{{- range .extra }}{{ $replaced = append $replaced (get . $.by | toString | clean) }}{{ end }}
{{- $items := list }}
{{- range .own | fromYamlArray }}
{{- if not (has (get . $.by | toString | clean) $replaced) }}{{ $items = append $items . }}{{ end }}
{{- end }}
{{- with concat $items (.extra | default list) }}{{ toYaml . }}{{ end }}
{{- end }}
[[- end ]]
[[- if .HasSelectors ]]

{{/* A webhook's selector with the terms of another, so that both must match. Takes (list YAML EXTRA), where YAML has the webhook's own under one key. */}}
{{- define "[[ .Name ]].mergeSelectors" -}}
{{- $own := first . | fromYaml | values }}
{{- $selector := first $own | default dict }}
{{- $extra := last . | default dict }}
{{- $labels := $selector.matchLabels | default dict }}
{{- $terms := $selector.matchExpressions | default list }}
{{- range $key, $value := include "[[ .Name ]].stringMap" $extra.matchLabels | fromYaml }}
{{- if hasKey $labels $key }}
{{- $terms = append $terms (dict "key" $key "operator" "In" "values" (list $value)) }}
{{- else }}
{{- $_ := set $labels $key $value }}
{{- end }}
{{- end }}
{{- range $extra.matchExpressions }}
{{- $term := pick . "key" "operator" }}
{{- with .values }}{{ $_ := set $term "values" (include "[[ .Name ]].items" . | fromJsonArray) }}{{ end }}
{{- $terms = append $terms $term }}
{{- end }}
{{- with $labels }}{{ $_ := set $selector "matchLabels" . }}{{ end }}
{{- with $terms }}{{ $_ := set $selector "matchExpressions" . }}{{ end }}
{{- if or $own $selector }}{{ toYaml $selector }}{{ end }}
{{- end }}
[[- end ]]
[[- if .HasClusterDomain ]]

{{/* A text whose names of Services end in this cluster's domain. Takes (list $ TEXT). */}}
{{- define "[[ .Name ]].inClusterDomain" -}}
{{- $domain := [[ .ValueOf "(first .)" "clusterDomain" ]] | default "cluster.local" }}
{{- last . | replace ".svc.cluster.local" (print ".svc." $domain) }}
{{- end }}
[[- end ]]
