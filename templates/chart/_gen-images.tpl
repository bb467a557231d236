{{/* [[ .Notice ]] */}}
{{/* These helpers choose the images, and how they are pulled. */}}

{{/* A value as text, or this chart's own setting if it is unset. Takes (list VALUE OWN). */}}
{{- define "[[ .Name ]].images.orOwn" -}}
{{- if kindIs "invalid" (first .) }}{{ last . }}{{ else }}{{ include "[[ .Name ]].text" (first .) }}{{ end }}
{{- end }}

{{/* An image in the registry of every image, if there is one. Takes (list $ IMAGE). */}}
{{- define "[[ .Name ]].images.mirrored" -}}
{{- $image := last . }}
{{- with include "[[ .Name ]].text" [[ .ValueOf "(first .)" "global.imageRegistry" ]] | trimSuffix "/" }}
{{- if and $image (not (hasPrefix (print . "/") $image)) (not (contains "$(" $image)) }}
{{- $image = print . "/" (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $image "") }}
{{- end }}
{{- end }}
{{- $image }}
{{- end }}

{{/* The same for a text that is an image only if it looks like one. Takes (list $ PATTERN TEXT). */}}
{{- define "[[ .Name ]].images.mirroredIf" -}}
{{- if regexMatch (index . 1) (last .) }}{{ include "[[ .Name ]].images.mirrored" . }}{{ else }}{{ last . }}{{ end }}
{{- end }}

{{/* Containers, volumes or variables from the values, with their images in that registry. It changes them in place. Takes (list $ LIST...). */}}
{{- define "[[ .Name ]].images.mirrorAll" -}}
{{- $root := first . }}
{{- range $list := rest . }}
{{- range $list }}
{{- if kindIs "string" .image }}
{{- $_ := set . "image" (include "[[ .Name ]].images.mirrored" (list $root .image)) }}
{{- include "[[ .Name ]].images.mirrorAll" (list $root .env) }}
{{- else if (.image).reference }}
{{- $_ := set .image "reference" (include "[[ .Name ]].images.mirrored" (list $root .image.reference)) }}
{{- else if and (kindIs "string" .value) (hasPrefix "RELATED_IMAGE_" (toString .name)) }}
{{- $_ := set . "value" (include "[[ .Name ]].images.mirroredIf" (list $root [[ quote .RelatedImage ]] .value)) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Lists of pull secrets as one, with each secret once, or nothing. An item may be a bare name. Takes (list LIST...). */}}
{{- define "[[ .Name ]].images.pullSecrets" -}}
{{- $names := list }}
{{- range $list := . }}
{{- range $list }}
{{- $name := . }}
{{- if kindIs "map" . }}{{ $name = .name }}{{ end }}
{{- $names = append $names (include "[[ .Name ]].text" $name) }}
{{- end }}
{{- end }}
{{- $secrets := list }}
{{- range compact $names | uniq }}{{ $secrets = append $secrets (dict "name" .) }}{{ end }}
{{- with $secrets }}{{ toYaml . }}{{ end }}
{{- end }}
