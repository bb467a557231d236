{{- /* [[ .Notice ]] */}}
{{- include "[[ .Name ]].values.prepare" $ }}
{{- if [[ $.Value "controller.enabled" ]] }}
{{- $namespace := include "[[ .Name ]].namespace" $ }}
{{- /* Helm installs a List's items, so each needs the same care as an entry. */}}
{{- $entries := list }}
{{- range [[ $.Value "extraObjects" ]] }}
{{- if and (hasSuffix "List" .kind) (kindIs "slice" .items) }}
{{- $entries = concat $entries .items }}
{{- else }}
{{- $entries = append $entries . }}
{{- end }}
{{- end }}
{{- /* Of two entries for one object, the later wins. */}}
{{- $keys := list }}
{{- $objects := dict }}
{{- range $entries }}
{{- $key := print (dir .apiVersion) "/" .kind "/" (.metadata.namespace | default $namespace) "/" (.metadata.name | default (len $keys)) }}
{{- $keys = append $keys $key }}
{{- $_ := set $objects $key (deepCopy .) }}
{{- end }}
{{- range uniq $keys }}
{{- $object := get $objects . }}
{{- $metadata := $object.metadata }}
{{- if not (or $metadata.namespace (eq $namespace $.Release.Namespace)) }}
{{- $_ := set $metadata "namespace" $namespace }}
{{- end }}
{{- $kind := print (dir $object.apiVersion) "/" $object.kind }}
{{- $own := has $kind (list[[ range .Kinds ]] [[ quote . ]][[ end ]]) }}
{{- if or $own (has $kind (list "./Namespace" "apiextensions.k8s.io/CustomResourceDefinition")) }}
{{- /* It holds users' data, so it outlives the release. */}}
{{- $annotations := merge ($metadata.annotations | default dict) (dict "helm.sh/resource-policy" "keep") }}
{{- $_ := set $metadata "annotations" $annotations }}
{{- if include "[[ .Name ]].data.synced" $ }}
{{- $_ := set $annotations "argocd.argoproj.io/sync-options" (include "[[ .Name ]].data.syncOptions" (list $ (get $annotations "argocd.argoproj.io/sync-options") true)) }}
{{- end }}
[[- if .Templated ]]
{{- if and $own [[ $.Value "crds.enabled" ]] (include "[[ .Name ]].data.connected" $) }}
{{- $title := print $object.kind "/" $metadata.name }}
{{- $checksum := toJson $object | sha256sum | trunc 8 }}
{{- $live := include "[[ .Name ]].data.live" (list $ $object.apiVersion $object.kind ($metadata.namespace | default $namespace | toString) (toString $metadata.name)) | fromYaml }}
{{- if $.Capabilities.APIVersions.Has (print $object.apiVersion "/" $object.kind) }}
{{- $created := dig "metadata" "annotations" "bundle-gen/created" "" $live | splitList " " }}
{{- if and (hasPrefix "v3." $.Capabilities.HelmVersion.Version) (eq (first $created) (sub $.Release.Revision 1 | toString)) (ne (last $created) $checksum) }}
{{- fail (printf "[[ .Key "extraObjects" ]]: Helm 3 takes %s into the release in this upgrade, and would ignore a change to it; upgrade once with it as it was, then change it" $title) }}
{{- end }}
{{- else if $live }}
{{- fail (printf "[[ .Key "extraObjects" ]]: %s exists, and the cluster does not serve %s yet; upgrade once with its former apiVersion, then change it" $title $object.apiVersion) }}
{{- else }}
{{- /* Its CRD comes with this revision, so a hook creates it. With Helm's marks on it, the next upgrade takes it into the release. */}}
{{- $_ := merge $annotations (include "[[ .Name ]].data.createdOnce" $ | fromYaml) }}
{{- /* A hook of the user's own must not run before the CRD either. */}}
{{- $_ := set $annotations "helm.sh/hook" (regexReplaceAll "pre-(install|upgrade)" (get $annotations "helm.sh/hook") "post-${1}") }}
{{- $_ := set $annotations "bundle-gen/created" (print $.Release.Revision " " $checksum) }}
{{- $_ := set $annotations "meta.helm.sh/release-name" $.Release.Name }}
{{- $_ := set $annotations "meta.helm.sh/release-namespace" $.Release.Namespace }}
{{- $_ := set $metadata "labels" (set ($metadata.labels | default dict) "app.kubernetes.io/managed-by" "Helm") }}
{{- end }}
{{- end }}
[[- end ]]
{{- end }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
