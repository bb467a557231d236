{{/* What both templates need, as YAML. */}}
{{- define "facts" }}
{{- $app := .Values.nameOverride | default .Chart.Name }}
app: {{ $app }}
full: {{ contains $app .Release.Name | ternary .Release.Name (print .Release.Name "-" $app) | trunc 63 | trimSuffix "-" }}
account: {{ .Values.serviceAccount.name | default "default" }}
watch: {{ eq .Values.installScope "cluster" | ternary "" (.Values.watchNamespace | default .Release.Namespace) | quote }}
selector: &selector {app.kubernetes.io/name: {{ $app }}, app.kubernetes.io/instance: {{ .Release.Name }}}
podLabels: &pod {<<: *selector, app.kubernetes.io/managed-by: Helm, k8s-app: {{ $app }}}
labels: {<<: *pod, app.kubernetes.io/version: {{ .Chart.AppVersion }}, helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}}
{{- end }}

{{/* A role, of the cluster unless it is `in` a namespace, and its binding if it has a `subject`. */}}
{{- define "role" }}
{{- $kind := empty .in | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {name: {{ .name }}, namespace: {{ toJson .in }}, labels: {{ merge (dict) .labels (.roleLabels | default dict) | toJson }}}
rules: {{ .rules }}
{{- if .subject }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {name: {{ .binding | default .name }}, namespace: {{ toJson .in }}, labels: {{ toJson .labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects: [{{ toJson .subject }}]
{{- end }}
{{- end }}
