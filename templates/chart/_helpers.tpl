{{/* [[ .Notice ]] */}}

{{/* A value as text. --set and unquoted YAML make numbers and booleans of some names. */}}
{{- define "[[ .Name ]].text" -}}
{{- if kindIs "float64" . }}{{ toJson . }}{{ else if not (kindIs "invalid" .) }}{{ . }}{{ end }}
{{- end }}

{{/* The install namespace. */}}
{{- define "[[ .Name ]].namespace" -}}
{{- include "[[ .Name ]].text" [[ $.Value "namespaceOverride" ]] | default .Release.Namespace }}
{{- end }}

{{/* watchNamespace, trimmed and without repeats, joined by commas. */}}
{{- define "[[ .Name ]].asked" -}}
{{- $names := list }}
{{- range ternary [[ $.Value "watchNamespace" ]] (list [[ $.Value "watchNamespace" ]]) (kindIs "slice" [[ $.Value "watchNamespace" ]]) }}
{{- range include "[[ .Name ]].text" . | splitList "," }}
{{- $names = append $names (trim .) }}
{{- end }}
{{- end }}
[[- if .IgnoresWatch ]]
{{- if eq [[ $.Value "installScope" ]] "cluster" }}{{ $names = list }}{{ end }}
[[- end ]]
{{- $names | compact | uniq | join "," }}
{{- end }}

{{/* What the controller is told to watch, joined by commas. Empty in cluster scope. */}}
{{- define "[[ .Name ]].watchList" -}}
{{- if eq [[ $.Value "installScope" ]] "namespace" }}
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

[[ if .FollowsRelease -]]
{{/* The application's name. A parent chart's alias changes .Chart.Name. */}}
{{- define "[[ .Name ]].appName" -}}
{{- include "[[ .Name ]].text" [[ $.Value "nameOverride" ]] | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* What the objects' names start with. */}}
{{- define "[[ .Name ]].fullname" -}}
{{- $app := include "[[ .Name ]].text" [[ $.Value "nameOverride" ]] | default .Chart.Name }}
{{- $name := ternary .Release.Name (print .Release.Name "-" $app) (contains $app .Release.Name) }}
{{- include "[[ .Name ]].text" [[ $.Value "fullnameOverride" ]] | default $name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "[[ .Name ]].override" -}}
{{- include "[[ .Name ]].fullname" . }}
{{- end }}

{{/* A selector's label value. Takes (list $ VALUE). */}}
{{- define "[[ .Name ]].selectorValue" -}}
{{- regexReplaceAll [[ printf "^(%s)($|-)" (join "|" .Prefixes) | quote ]] (last .) (print (include "[[ .Name ]].appName" (first .)) "${2}") | trunc 63 | trimSuffix "-" }}
{{- end }}
[[- else -]]
{{/* fullnameOverride, or nothing. */}}
{{- define "[[ .Name ]].override" -}}
{{- include "[[ .Name ]].text" [[ $.Value "fullnameOverride" ]] }}
{{- end }}
[[- end ]]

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
[[- range $i, $prefix := .Prefixes ]]
{{- [[ if $i ]]else [[ end ]]if regexMatch "^[[ $prefix ]]($|[-.:])" $name }}
{{- $name = print . (trimPrefix "[[ $prefix ]]" $name) }}
[[- end ]]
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
{{- include "[[ .Name ]].rename" (append . [[ if .FollowsRelease ]]253[[ else ]]63[[ end ]]) }}
{{- end }}

{{/* The name of a StatefulSet or CronJob, whose controller appends to it. */}}
{{- define "[[ .Name ]].shortName" -}}
{{- include "[[ .Name ]].rename" (append . 52) }}
{{- end }}

{{/* A Service's name, which must start with a letter. */}}
{{- define "[[ .Name ]].serviceName" -}}
{{- $name := include "[[ .Name ]].rename" (append . 63) }}
{{- if regexMatch "^[0-9]" (include "[[ .Name ]].override" (first .)) }}
{{- $name = include "[[ .Name ]].fit" (list (print "svc-" $name) 63) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* The name of an object outside the install's namespaces. In namespace scope the install namespace goes after it, so that installs do not collide. */}}
{{- define "[[ .Name ]].clusterName" -}}
{{- $root := first . }}
{{- include "[[ .Name ]].name" . }}
{{- if include "[[ .Name ]].watchList" $root }}.{{ include "[[ .Name ]].namespace" $root }}{{ end }}
{{- end }}

{{/* The labels that say which release an object belongs to. */}}
{{- define "[[ .Name ]].labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
helm.sh/chart: {{ regexReplaceAll "[-._]+$" (print .Chart.Name "-" .Chart.Version | replace "+" "_" | trunc 63) "" | quote }}
{{- end }}

{{/* Maps as one map of strings, less some keys, or nothing. An earlier map wins. Takes (list (list MAP...) KEY...). */}}
{{- define "[[ .Name ]].pairs" -}}
{{- $pairs := dict }}
{{- range reverse (first .) }}
{{- range $key, $value := . }}
{{- if not (or (has $key (rest $)) (kindIs "invalid" $value)) }}
{{- $_ := set $pairs $key (include "[[ .Name ]].text" $value) }}
{{- end }}
{{- end }}
{{- end }}
{{- with $pairs }}{{ toYaml . }}{{ end }}
{{- end }}
[[- if not .ForCRDs ]]

{{/* A list's items, or a map's key=value in the order of the keys, as a JSON list of strings. */}}
{{- define "[[ .Name ]].items" -}}
{{- $items := list }}
{{- range $key, $value := . }}
{{- if not (kindIs "invalid" $value) }}
{{- $items = append $items (print (ternary (print $key "=") "" (kindIs "map" $)) (include "[[ .Name ]].text" $value)) }}
{{- end }}
{{- end }}
{{- toJson $items }}
{{- end }}
[[- end ]]
[[- if .HasController ]]

{{/* A list as one of strings. */}}
{{- define "[[ .Name ]].strings" -}}
{{- include "[[ .Name ]].items" . | fromJsonArray | toYaml }}
{{- end }}

{{/* A container's variables and the extra ones, or nothing. One that exists is replaced where it stands, since later ones may use it. Takes (list YAML EXTRA). */}}
{{- define "[[ .Name ]].mergeEnv" -}}
{{- $names := list }}
{{- $byName := dict }}
{{- range concat (first . | fromYamlArray | default list) (last . | default list) }}
{{- $variable := deepCopy . }}
{{- if hasKey . "value" }}{{ $_ := set $variable "value" (include "[[ .Name ]].text" .value) }}{{ end }}
{{- $names = append $names .name }}
{{- $_ := set $byName .name $variable }}
{{- end }}
{{- $variables := list }}
{{- range uniq $names }}{{ $variables = append $variables (get $byName .) }}{{ end }}
{{- with $variables }}{{ toYaml . }}{{ end }}
{{- end }}

{{/* A strategy, without a rollingUpdate that its type does not allow. */}}
{{- define "[[ .Name ]].strategy" -}}
{{- if and . .type (ne .type "RollingUpdate") (kindIs "map" .rollingUpdate) }}{{ omit . "rollingUpdate" | toYaml }}{{ else }}{{ default dict . | toYaml }}{{ end }}
{{- end }}

{{/* An image. Takes (list $ REGISTRY REPOSITORY TAG DIGEST DEFAULT-TAG DEFAULT-DIGEST). */}}
{{- define "[[ .Name ]].imageRef" -}}
{{- $repository := index . 2 | required "an image's repository is empty; name the image" }}
{{- $tag := index . 3 }}
{{- $digest := index . 4 }}
{{- if not (or $tag $digest) }}{{ $tag = index . 5 }}{{ end }}
{{- if and $tag (ne $tag (index . 5)) (eq $digest (index . 6)) }}{{ $digest = "" }}{{ end }}
{{- with include "[[ .Name ]].registry" (first .) | default (index . 1) }}
{{- if not (regexMatch `^([\w.-]+|\[(\w|:)+\])(:\d+)?(/[a-z\d][a-z\d._-]*)*/?$` .) }}
{{- fail (printf "%q is no registry; write it like mirror.example.com:5000/team, without https:// and with the path in lower case" .) }}
{{- end }}
{{- $repository = print (trimSuffix "/" .) "/" (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $repository "") }}
{{- end }}
{{- $repository }}{{ with $tag }}:{{ . }}{{ end }}{{ with $digest }}@{{ . }}{{ end }}
{{- end }}

{{/* The registry of every image, or nothing. */}}
{{- define "[[ .Name ]].registry" -}}
{{- include "[[ .Name ]].text" [[ $.Value "global.imageRegistry" ]] }}
{{- end }}
[[- end ]]
[[- if .HasConditions ]]

{{/* Whether a value counts as set in a condition. */}}
{{- define "[[ .Name ]].isSet" -}}
{{- if and . (not (has (toString .) (list "false" "0"))) }}true{{ end }}
{{- end }}
[[- end ]]
[[- range .Helpers ]]

{{- define [[ .Name ]] -}}
{{- [[ .Pipeline ]] }}
{{- end }}
[[- end ]]
[[- if .Templated ]]

{{/* Whether the release takes over CRDs that are not its own. */}}
{{- define "[[ .Name ]].adopts" -}}
{{- if [[ $.Value "crds.adopt" ]] }}true{{ end }}
{{- end }}

{{/* Who owns a CRD that exists and that this release must leave alone, or nothing. Takes (list $ NAME). */}}
{{- define "[[ .Name ]].otherOwner" -}}
{{- $root := first . }}
{{- if not (include "[[ .Name ]].adopts" $root) }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" (last .) }}
{{- $release := dig "metadata" "annotations" "meta.helm.sh/release-name" "" . }}
{{- $namespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" . }}
{{- if not $release }}not installed by Helm
{{- else if or (ne $release $root.Release.Name) (ne $namespace $root.Release.Namespace) }}release {{ $release }} in {{ $namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
[[- end ]]
[[- if .Certificate ]]

{{/* Whether the install brings its own webhook certificate. */}}
{{- define "[[ .Name ]].ownCertificate" -}}
{{- if or (include "[[ .Name ]].text" [[ $.Value "webhooks.existingSecret" ]]) [[ $.Value "webhooks.caBundle" ]] }}true{{ end }}
{{- end }}
[[- end ]]
