{{/* [[ .Notice ]] */}}

{{/* A value as text. --set and unquoted YAML make numbers and booleans of some names. */}}
{{- define "[[ .Name ]].text" -}}
{{- if kindIs "float64" . }}{{ printf "%.0f" . }}{{ else if not (kindIs "invalid" .) }}{{ . }}{{ end }}
{{- end }}

{{/* The install namespace. */}}
{{- define "[[ .Name ]].namespace" -}}
{{- include "[[ .Name ]].text" .Values.namespaceOverride | default .Release.Namespace }}
{{- end }}

{{/* watchNamespace, trimmed and without repeats, joined by commas. */}}
{{- define "[[ .Name ]].asked" -}}
{{- $names := list }}
{{- range ternary .Values.watchNamespace (list .Values.watchNamespace) (kindIs "slice" .Values.watchNamespace) }}
{{- range include "[[ .Name ]].text" . | splitList "," }}
{{- $names = append $names (trim .) }}
{{- end }}
{{- end }}
{{- $names | compact | uniq | join "," }}
{{- end }}

{{/* What the controller is told to watch, joined by commas. Empty in cluster scope. */}}
{{- define "[[ .Name ]].watchList" -}}
{{- if eq .Values.installScope "namespace" }}
{{- include "[[ .Name ]].asked" . | default (include "[[ .Name ]].namespace" .) }}
{{- end }}
{{- end }}

{{/* What the controller watches, joined by commas. Empty in cluster scope. */}}
{{- define "[[ .Name ]].watched" -}}
[[- if .Offer.WatchesOwn ]]
{{- with include "[[ .Name ]].watchList" . }}
{{- append (splitList "," .) (include "[[ .Name ]].namespace" $) | uniq | join "," }}
{{- end }}
[[- else ]]
{{- include "[[ .Name ]].watchList" . }}
[[- end ]]
{{- end }}

{{/* The install mode. */}}
{{- define "[[ .Name ]].mode" -}}
{{- $list := include "[[ .Name ]].watchList" . }}
{{- if not $list }}AllNamespaces
{{- else if contains "," $list }}MultiNamespace
{{- else if eq $list (include "[[ .Name ]].namespace" .) }}OwnNamespace
{{- else }}SingleNamespace
{{- end }}
{{- end }}

{{/* fullnameOverride, or nothing. */}}
{{- define "[[ .Name ]].override" -}}
{{- include "[[ .Name ]].text" .Values.fullnameOverride }}
{{- end }}

{{/* Cuts a name to a limit. A hash of the whole keeps cut names distinct. Takes (list NAME LIMIT). */}}
{{- define "[[ .Name ]].fit" -}}
{{- $name := first . }}
{{- if gt (len $name) (last .) }}
{{- regexReplaceAll "[-.:_]+$" (trunc (sub (last .) 9 | int) $name) "" }}-{{ sha256sum $name | trunc 8 }}
{{- else }}
{{- $name }}
{{- end }}
{{- end }}

{{/* A name under fullnameOverride. Takes (list $ NAME LIMIT). */}}
{{- define "[[ .Name ]].rename" -}}
{{- $name := index . 1 }}
{{- with include "[[ .Name ]].override" (first .) }}
{{- if regexMatch "^[[ .Name ]]($|[-.:])" $name }}
{{- $name = print . (trimPrefix "[[ .Name ]]" $name) }}
{{- else }}
[[- if .Stems ]]
{{- $distinct := dict[[ range $name, $stem := .Stems ]] [[ quote $name ]] [[ quote $stem ]][[ end ]] }}
{{- $name = get $distinct $name | default $name }}
[[- end ]]
{{- $name = print . "-" $name | trimSuffix "-" }}
{{- end }}
{{- $name = include "[[ .Name ]].fit" (list $name (last $)) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* An object's name, or a selector's label value. Takes (list $ NAME). */}}
{{- define "[[ .Name ]].name" -}}
{{- include "[[ .Name ]].rename" (append . 63) }}
{{- end }}

{{/* The name of a StatefulSet or CronJob, whose controller appends to it. */}}
{{- define "[[ .Name ]].shortName" -}}
{{- include "[[ .Name ]].rename" (append . 52) }}
{{- end }}

{{/* A Service's name, which must start with a letter. */}}
{{- define "[[ .Name ]].serviceName" -}}
{{- $name := include "[[ .Name ]].name" . }}
{{- if regexMatch "^[0-9]" (include "[[ .Name ]].override" (first .)) }}
{{- $name = include "[[ .Name ]].fit" (list (print "svc-" $name) 63) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* The name of an object outside the install's namespaces. In namespace scope the install namespace goes after it, so that installs do not collide. */}}
{{- define "[[ .Name ]].clusterName" -}}
{{- $root := first . }}
{{- include "[[ .Name ]].name" . }}
{{- if eq $root.Values.installScope "namespace" }}.{{ include "[[ .Name ]].namespace" $root }}{{ end }}
{{- end }}

{{/* The labels that say which chart made an object. */}}
{{- define "[[ .Name ]].chartLabels" -}}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
helm.sh/chart: {{ regexReplaceAll "[-._]+$" (print .Chart.Name "-" .Chart.Version | replace "+" "_" | trunc 63) "" | quote }}
{{- end }}

{{/* The labels that say which release an object belongs to. */}}
{{- define "[[ .Name ]].labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{ include "[[ .Name ]].chartLabels" . }}
{{- end }}
[[- with .Image ]]

{{/* The controller's image. */}}
{{- define "[[ $.Name ]].image" -}}
{{- $tag := include "[[ $.Name ]].text" .Values.image.tag }}
{{- $digest := .Values.image.digest }}
[[- if .Digest ]]
{{- if and (eq $digest [[ quote .Digest ]]) (ne $tag [[ quote .Tag ]]) $tag }}{{ $digest = "" }}{{ end }}
[[- end ]]
{{- required "image.repository is empty; name the controller's image" .Values.image.repository }}
{{- with $tag }}:{{ . }}{{ end }}
{{- with $digest }}@{{ . }}{{ end }}
{{- end }}
[[- end ]]
[[- if .CRDs ]]

{{/* Who owns a CRD that exists and that this release must leave alone, or nothing. Takes (list $ NAME). */}}
{{- define "[[ .Name ]].otherOwner" -}}
{{- $root := first . }}
{{- if not $root.Values.crds.adopt }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" (last .) }}
{{- $release := dig "metadata" "annotations" "meta.helm.sh/release-name" "" . }}
{{- $namespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" . }}
{{- if not $release }}not installed by Helm
{{- else if or (ne $release $root.Release.Name) (ne $namespace $root.Release.Namespace) }}release {{ $release }} in {{ $namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Whether a custom resource exists. Takes (list $ APIVERSION KIND NAMESPACE NAME). */}}
{{- define "[[ .Name ]].exists" -}}
{{- if (first .).Capabilities.APIVersions.Has (print (index . 1) "/" (index . 2)) }}
{{- if lookup (index . 1) (index . 2) (index . 3) (index . 4) }}true{{ end }}
{{- end }}
{{- end }}
[[- end ]]
[[- if .Certificate ]]

{{/* Whether the install brings its own webhook certificate. */}}
{{- define "[[ .Name ]].ownCertificate" -}}
{{- if or (include "[[ .Name ]].text" .Values.webhooks.existingSecret) .Values.webhooks.caBundle }}true{{ end }}
{{- end }}
[[- end ]]
