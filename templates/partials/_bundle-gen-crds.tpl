{{- /* [[ .Notice ]] */}}

{{/*
The CRDs.
[[- if .Converts ]]
Needs namespace and service, for their conversion webhook. Also takes name, caBundle, labels, annotations and keep.
[[- else ]]
Takes labels, annotations and keep.
[[- end ]]
*/}}
{{- define "[[ .Name ]].gen.crds" }}
[[ .CRDs -]]
{{- end }}
