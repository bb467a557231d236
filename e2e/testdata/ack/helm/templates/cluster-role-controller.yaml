{{- $f := include "facts" . | fromYaml }}
{{- $home := .Release.Namespace }}
{{- $unbound := dict "labels" $f.labels "in" $home }}
{{- $bound := dict "labels" $f.labels "subject" (dict "kind" "ServiceAccount" "name" $f.account "namespace" $home) }}

{{- $own := merge (dict "roleLabels" .Values.role.labels "rules" `[
  {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]},
  {apiGroups: [""], resources: [secrets], verbs: [get, patch]},
  {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [get, list, update, watch]},
  {apiGroups: [services.k8s.aws], resources: [iamroleselectors], verbs: [list, watch]}]`) $bound }}
{{- range splitList "," $f.watch | compact }}
{{- $labels := merge (dict "app.kubernetes.io/name" $f.full "k8s-app" $f.full) $f.labels }}
{{- include "role" (merge (dict "name" (print $f.full "-" .) "in" . "labels" $labels) $own) }}
{{- else }}
{{- include "role" (merge (dict "name" $f.full "binding" (print $f.full "-rolebinding")) $own) }}
{{- end }}

{{- include "role" (merge (dict "name" (print $f.full "-namespaces-cache") "rules" `[
  {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}]`) $bound) }}
{{- include "role" (merge (dict "name" (print $f.full "-configmaps-cache") "in" $home "rules" `[
  {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}]`) $bound) }}
{{- include "role" (merge (dict "name" (print $f.full "-reader") "rules" `[
  {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [get, list, watch]}]`) $unbound) }}
{{- include "role" (merge (dict "name" (print $f.full "-writer") "rules" `[
  {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [create, delete, get, list, patch, update, watch]},
  {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [get, patch, update]}]`) $unbound) }}

{{- if .Values.leaderElection.enabled }}
{{- include "role" (merge (dict "name" (print $f.full "-leaderelection") "in" (.Values.leaderElection.namespace | default $home) "rules" `[
  {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, patch, delete]},
  {apiGroups: [""], resources: [events], verbs: [create, patch]}]`) $bound) }}
{{- end }}

{{- if .Values.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $f.account }}, namespace: {{ $home }}, labels: {{ toJson $f.labels }}}
{{- end }}
