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

{{/* This chart's values in the partials' words. Read it with fromYaml. */}}
{{- define "lamp.install" -}}
name: {{ include "lamp.fullname" . | quote }}
namespace: {{ .Release.Namespace | quote }}
serviceAccount: {{ include "lamp.fullname" . | quote }}
service: {{ include "lamp.fullname" . }}-webhook
installScope: {{ ternary "namespace" "cluster" .Values.rbac.namespaced }}
watchNamespace: {{ toJson .Values.watchNamespaces }}
labels:
  {{- include "lamp.labels" . | nindent 2 }}
{{- end }}
