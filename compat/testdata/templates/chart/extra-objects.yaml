{{- /* [[ .Notice ]] */}}
{{- if [[ $.Value "controller.enabled" ]] }}
{{- range [[ $.Value "extraObjects" ]] }}
{{- $object := deepCopy . }}
{{- if not (or $object.metadata.namespace (eq (include "[[ .Name ]].namespace" $) $.Release.Namespace)) }}
{{- $_ := set $object.metadata "namespace" (include "[[ .Name ]].namespace" $) }}
{{- end }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
