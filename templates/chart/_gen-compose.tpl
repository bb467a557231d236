{{/* [[ .Notice ]] */}}
{{/*
Some fields differ from their value's default: they name an object of the release, or namespace scope has its own setting.
These helpers apply what you changed in the value on top of the field as it is planned.
Each gives JSON with the result under the key "value".
*/}}

{{/* Takes (list VALUE YAML), where YAML has the value's default and the planned field. */}}
{{- define "[[ .Name ]].compose.field" -}}
{{- $field := last . | fromYaml }}
{{- include "[[ .Name ]].compose.any" (list (first .) $field.default $field.planned) }}
{{- end }}

{{/*
After --reuse-values, moves what you changed in a value from the earlier chart's default to this one's. It changes the value in place.
Takes (list GROUP KEY PATH DEFAULT RECORD). The default is JSON in base64, and so is the earlier one, which the record has as PATH:DEFAULT.
Of a plain value the record has only PATH and a checksum, and of an empty one nothing. That tells whether you changed it, but not where.
*/}}
{{- define "[[ .Name ]].compose.carry" -}}
{{- $given := index (first .) (index . 1) }}
{{- $path := index . 2 }}
{{- $record := last . }}
{{- $earlier := dict }}
{{- $isEmpty := has (toJson $given) (list "{}" "[]" `""`) }}
{{- if or (has (print $path (toJson $given) | sha256sum | trunc 6) $record) (and $record $isEmpty (not (has $path $record))) }}
{{- $earlier = dict "value" $given }}
{{- end }}
{{- range $record }}
{{- if hasPrefix (print $path ":") . }}{{ $earlier = trimPrefix (print $path ":") . | b64dec | fromJson }}{{ end }}
{{- end }}
{{- if $earlier }}
{{- $own := index . 3 | b64dec | fromJson }}
{{- $carried := (include "[[ .Name ]].compose.any" (list $given $earlier.value $own.value) | fromJson).value }}
{{- if and (kindIs "map" $given) (kindIs "map" $carried) }}
{{- include "[[ .Name ]].compose.nulls" (list $given $carried) }}
{{- end }}
{{- $_ := set (first .) (index . 1) $carried }}
{{- end }}
{{- end }}

{{/* Copies the nulls of a map into another. Takes (list FROM TO). */}}
{{- define "[[ .Name ]].compose.nulls" -}}
{{- range $key, $value := first . }}
{{- if kindIs "invalid" $value }}
{{- $_ := set (last $) $key nil }}
{{- else if and (kindIs "map" $value) (kindIs "map" (index (last $) $key)) }}
{{- include "[[ .Name ]].compose.nulls" (list $value (index (last $) $key)) }}
{{- end }}
{{- end }}
{{- end }}

{{/* A strategy as YAML, or nothing, after values.ownStrategy. Takes (list $ YAML FIELD KIND NAMESPACE NAME), where YAML has the key "strategy". */}}
{{- define "[[ .Name ]].compose.strategy" -}}
{{- $group := index . 1 | fromYaml }}
{{- include "[[ .Name ]].values.ownStrategy" (concat (list (first .) $group "strategy") (slice . 2)) }}
{{- with $group.strategy }}{{ toYaml . }}{{ end }}
{{- end }}

{{/* Takes (list VALUE DEFAULT PLANNED). */}}
{{- define "[[ .Name ]].compose.any" -}}
{{- $value := first . }}
{{- $default := index . 1 }}
{{- $planned := last . }}
{{- if or (eq (toJson $value) (toJson $default)) (and (kindIs "map" $planned) (not $value) (not $default)) }}
{{- dict "value" $planned | toJson }}
{{- else if and (kindIs "map" $planned) (kindIs "map" $value) }}
{{- include "[[ .Name ]].compose.map" (list $value (ternary $default dict (kindIs "map" $default)) $planned) }}
{{- else if and (kindIs "slice" $planned) (or (kindIs "slice" $value) (kindIs "invalid" $value)) }}
{{- include "[[ .Name ]].compose.list" (list ($value | default list) (ternary $default list (kindIs "slice" $default)) $planned) }}
{{- else }}
{{- if kindIs "map" $value }}{{ include "[[ .Name ]].values.dropNulls" $value }}{{ end }}
{{- dict "value" $value | toJson }}
{{- end }}
{{- end }}

{{/* Maps go key by key, and your null removes one. Where Kubernetes allows only one of some keys, your choice wins. */}}
{{- define "[[ .Name ]].compose.map" -}}
{{- $value := first . }}
{{- $result := dict }}
{{- $chosen := list }}
{{- range $key := keys $value (last .) | uniq }}
{{- $own := index $value $key }}
{{- $default := index $ 1 $key }}
{{- $composed := (include "[[ .Name ]].compose.any" (list $own $default (index $ 2 $key)) | fromJson).value }}
{{- $removed := and (hasKey $value $key) (kindIs "invalid" $own) }}
{{- if not (or $removed (kindIs "invalid" $composed)) }}
{{- $_ := set $result $key $composed }}
{{- if ne (toJson $own) (toJson $default) }}{{ $chosen = append $chosen $key }}{{ end }}
{{- end }}
{{- end }}
{{- range $group := include "[[ .Name ]].compose.exclusive" . | fromYamlArray }}
{{- range $key := $chosen }}
{{- if and (has $key $group) (not (hasKey (last $) $key)) }}
{{- range without $group $key }}
{{- if not (has . $chosen) }}{{ $_ := unset $result . }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- dict "value" $result | toJson }}
{{- end }}

{{/* In your list, each item of the default becomes what is planned for it. The items that only the plan has follow. */}}
{{- define "[[ .Name ]].compose.list" -}}
{{- $defaults := dict }}
{{- range index . 1 }}{{ $_ := set $defaults (include "[[ .Name ]].compose.identity" .) . }}{{ end }}
{{- $planned := dict }}
{{- $added := list }}
{{- range $item := last . }}
{{- $id := include "[[ .Name ]].compose.identity" $item }}
{{- if hasKey $defaults $id }}{{ $_ := set $planned $id $item }}{{ else }}{{ $added = append $added $item }}{{ end }}
{{- end }}
{{- /* An item without a key that is planned otherwise looks like one removed and one added, so those pair off. */}}
{{- range index . 1 }}
{{- $id := include "[[ .Name ]].compose.identity" . }}
{{- if and $added (not (hasKey $planned $id)) }}
{{- $_ := set $planned $id (first $added) }}
{{- $added = rest $added }}
{{- end }}
{{- end }}
{{- $result := list }}
{{- $ids := list }}
{{- range $item := first . }}
{{- $id := include "[[ .Name ]].compose.identity" $item }}
{{- if hasKey $defaults $id }}
{{- $item = (include "[[ .Name ]].compose.any" (list $item (index $defaults $id) (index $planned $id)) | fromJson).value }}
{{- end }}
{{- if not (kindIs "invalid" $item) }}
{{- $result = append $result $item }}
{{- $ids = append $ids (include "[[ .Name ]].compose.identity" $item) }}
{{- end }}
{{- end }}
{{- range $added }}
{{- if not (has (include "[[ .Name ]].compose.identity" .) $ids) }}{{ $result = append $result . }}{{ end }}
{{- end }}
{{- dict "value" (ternary $result nil (not (empty $result))) | toJson }}
{{- end }}

{{/* What tells an item from the others of its list: its merge key, or else all of it. */}}
{{- define "[[ .Name ]].compose.identity" -}}
{{- $identity := . }}
{{- if kindIs "map" . }}
{{- range list[[ range .MergeKeys ]] [[ quote . ]][[ end ]] | reverse }}
{{- if hasKey $ . }}{{ $identity = pick $ . }}{{ end }}
{{- end }}
{{- end }}
{{- toJson $identity }}
{{- end }}

{{/* The groups of keys of which Kubernetes allows only one. */}}
{{- define "[[ .Name ]].compose.exclusive" -}}
[[- range .ExclusiveKeys ]]
- [[ toJson . ]]
[[- end ]]
{{- end }}
