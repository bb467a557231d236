{{- if .Values.installCRDs }}
{{ include "lamp.gen.crds" (include "lamp.install" . | fromYaml) }}
{{- end }}
