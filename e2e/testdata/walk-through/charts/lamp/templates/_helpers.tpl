{{- define "lamp.fullname" -}}
{{ ternary .Release.Name (print .Release.Name "-lamp") (contains "lamp" .Release.Name) | trunc 50 | trimSuffix "-" }}
{{- end }}

{{- define "lamp.selectorLabels" -}}
app.kubernetes.io/name: lamp
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "lamp.labels" -}}
{{ include "lamp.selectorLabels" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
