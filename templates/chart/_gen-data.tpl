{{/* [[ .Notice ]] */}}
{{/* These helpers keep users' data safe: CRDs, Namespaces and custom resources. */}}

{{/* Whether Helm itself installs this render. Without a cluster, as in `helm template` and Argo CD, Helm assumes API versions that no cluster serves. */}}
{{- define "[[ .Name ]].data.connected" -}}
{{- if not (.Capabilities.APIVersions.Has "apps/v1beta1") }}true{{ end }}
{{- end }}

{{/* Whether the render is for Argo CD, which has no cluster but names the cluster's kinds. */}}
{{- define "[[ .Name ]].data.synced" -}}
{{- if not (include "[[ .Name ]].data.connected" .) }}
{{- if regexMatch "/[A-Z]" (join " " .Capabilities.APIVersions) }}true{{ end }}
{{- end }}
{{- end }}

{{/* An object's sync options. Argo CD prunes an object in spite of helm.sh/resource-policy. Takes (list $ OWN-OPTIONS KEEP). */}}
{{- define "[[ .Name ]].data.syncOptions" -}}
{{- $root := first . }}
{{- $options := index . 1 | default (get (default dict [[ .ValueOf "$root" "commonAnnotations" ]]) "argocd.argoproj.io/sync-options") | toString }}
{{- if and (last .) (include "[[ .Name ]].data.synced" $root) (not (contains "Prune=" $options)) }}
{{- $options = list $options "Prune=false" | compact | join "," }}
{{- end }}
{{- $options }}
{{- end }}

{{/* The release that a live object names as its owner, as NAMESPACE/NAME, or nothing. */}}
{{- define "[[ .Name ]].data.owner" -}}
{{- $annotations := .metadata.annotations | default dict }}
{{- with get $annotations "meta.helm.sh/release-name" }}{{ get $annotations "meta.helm.sh/release-namespace" }}/{{ . }}{{ end }}
{{- end }}

{{/* Whether a live object has the annotation that stops Helm from deleting it. */}}
{{- define "[[ .Name ]].data.kept" -}}
{{- if eq (get (.metadata.annotations | default dict) "helm.sh/resource-policy") "keep" }}true{{ end }}
{{- end }}

{{/* A resource as the cluster has it, in JSON, or nothing. An upgrade may bring its API version, so any other will do. Takes (list $ APIVERSION KIND NAMESPACE NAME). */}}
{{- define "[[ .Name ]].data.live" -}}
{{- $served := (first .).Capabilities.APIVersions }}
{{- $version := index . 1 }}
{{- $kind := index . 2 }}
{{- if not ($served.Has (print $version "/" $kind)) }}
{{- range $served }}
{{- if and (eq (base .) $kind) (eq (dir (dir .)) (dir $version)) }}{{ $version = dir . }}{{ end }}
{{- end }}
{{- end }}
{{- if $served.Has (print $version "/" $kind) }}
{{- with lookup $version $kind (index . 3) (index . 4) }}{{ toJson . }}{{ end }}
{{- end }}
{{- end }}

{{/* The annotations of a custom resource that is created once. Helm makes it a hook, which runs after the CRDs. Argo CD would delete a hook at each sync, so there it comes in a later wave. */}}
{{- define "[[ .Name ]].data.createdOnce" -}}
{{- if include "[[ .Name ]].data.connected" . -}}
helm.sh/hook: post-install,post-upgrade
{{- /* Without a policy, Helm first deletes what has the hook's name. It ignores this one. */}}
helm.sh/hook-delete-policy: never
{{- else if include "[[ .Name ]].data.synced" . -}}
argocd.argoproj.io/sync-wave: "1"
{{- end }}
{{- end }}

{{/* A resource that an earlier revision holds as an ordinary object would be deleted on leaving the release. This renders it once more, as it is and marked to be kept. Takes what data.live does. */}}
{{- define "[[ .Name ]].data.letGo" -}}
{{- $release := (first .).Release }}
{{- with include "[[ .Name ]].data.live" . | fromYaml }}
{{- $ours := eq (include "[[ .Name ]].data.owner" .) (print $release.Namespace "/" $release.Name) }}
{{- if and $ours (not (include "[[ .Name ]].data.kept" .)) }}
{{- $_ := set .metadata.annotations "helm.sh/resource-policy" "keep" }}
{{- $metadata := pick .metadata "name" "namespace" "labels" "annotations" }}
---
{{ set (omit . "status") "metadata" $metadata | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* Whether a Namespace exists that another release, or a hook, left behind. Helm would refuse to install over it. Takes (list $ NAME). */}}
{{- define "[[ .Name ]].data.leftBehind" -}}
{{- $release := (first .).Release }}
{{- with lookup "v1" "Namespace" "" (last .) }}
{{- if ne (include "[[ .Name ]].data.owner" .) (print $release.Namespace "/" $release.Name) }}
{{- if or (include "[[ .Name ]].data.kept" .) (hasKey (.metadata.annotations | default dict) "helm.sh/hook") }}true{{ end }}
{{- end }}
{{- end }}
{{- end }}
[[- if .Templated ]]
[[- if and (not .ForCRDs) (.Offer.Has "OwnNamespace" "SingleNamespace" "MultiNamespace") ]]

{{/*
Stops a tenant who may not read CRDs, before another lookup does. Takes (list NAME).
A template cannot catch a lookup's error. But that error quotes the action, and Helm prints only what stands between these two marks.
*/}}
{{- define "[[ .Name ]].data.needCRDAccess" -}}
{{- $_ := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" (first . | default "HELM_ERR_STARTthis release holds CRDs, and Helm cannot read those of the cluster; a tenant sets [[ if .Profiles.Tenants ]][[ .Key "profile" ]]=tenant, or [[ end ]][[ .Key "crds.enabled" ]]=false, and leaves the CRDs to a cluster adminHELM_ERR_END") }}
{{- end }}
[[- end ]]

{{/* Whether the release NAMESPACE/NAME is installed. */}}
{{- define "[[ .Name ]].data.installed" -}}
{{- $name := base . }}
{{- range concat (default list (lookup "v1" "Secret" (dir .) "").items) (default list (lookup "v1" "ConfigMap" (dir .) "").items) }}
{{- $labels := .metadata.labels | default dict }}
{{- $current := not (has (get $labels "status") (list "superseded" "uninstalled")) }}
{{- if and $current (eq (get $labels "owner") "helm") (eq (get $labels "name") $name) }}true{{ end }}
{{- end }}
{{- end }}

{{/*
The annotations with which a CRD remembers its owners. Takes (list $ NAME).
A former owner still has the CRD in its manifest. Its uninstall deletes the CRD unless that manifest says keep,
and its upgrade does unless the live CRD says so. This refuses the step that would open either way.
*/}}
{{- define "[[ .Name ]].data.ownership" -}}
{{- $root := first . }}
{{- $name := last . }}
{{- $keep := [[ .ValueOf "$root" "crds.keep" ]] }}
{{- $self := print $root.Release.Namespace "/" $root.Release.Name }}
{{- $live := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name }}
[[- if .Profiles.Tenants ]]
{{- include "[[ .Name ]].profile.remember" (dict "root" $root "crd" $live) }}
[[- end ]]
{{- with $live }}
{{- $annotations := .metadata.annotations | default dict }}
{{- $owner := include "[[ .Name ]].data.owner" . }}
{{- $kept := and (include "[[ .Name ]].data.kept" .) (ne (get $annotations "bundle-gen/keep") "false") }}
{{- if and $owner (ne $owner $self) (not $kept) }}
{{- if include "[[ .Name ]].data.installed" $owner }}
{{- fail (printf "[[ .Key "crds.adopt" ]]: the release %s in %s does not keep the CRD %s, so uninstalling it would still delete that CRD and all its resources; first upgrade that release with [[ .Key "crds.keep" ]]=true" (base $owner) (dir $owner) $name) }}
{{- end }}
{{- end }}
{{- $former := without (append (get $annotations "bundle-gen/former-owners" | splitList ",") $owner) "" $self | uniq }}
{{- if not $keep }}
{{- range $former }}
{{- if include "[[ .Name ]].data.installed" . }}
{{- fail (printf "[[ .Key "crds.keep" ]] is false, but the release %s in %s has held the CRD %s, so its next upgrade could delete that CRD and all its resources; set [[ .Key "crds.keep" ]]=true, or uninstall that release first" (base .) (dir .) $name) }}
{{- end }}
{{- end }}
{{- end }}
{{- with $former }}
bundle-gen/former-owners: {{ join "," . | quote }}
{{- end }}
{{- /* Helm 3 leaves an earlier release's resource-policy on the CRD, so its absence cannot be relied on. */}}
{{- if or (not $keep) (hasKey $annotations "bundle-gen/keep") }}
bundle-gen/keep: {{ $keep | quote }}
{{- end }}
{{- end }}
{{- end }}
[[- end ]]
