{{/* [[ .Notice ]] */}}
{{/* These helpers give the value [[ .Key "profile" ]] its meaning. */}}

{{/* Sets the switches that the profile stands for. It only ever turns a part off. */}}
{{- define "[[ .Name ]].profile.apply" -}}
{{- $profile := [[ $.Value "profile" ]] | default "full" }}
{{- include "[[ .Name ]].profile.check" $ }}
[[- if .Profiles.Tenants ]]
{{- if eq $profile "admin" }}
{{- /* Each tenant's objects start from the values as they were given. */}}
{{- $_ := set $ "bundleGenAdminValues" (deepCopy $.Values) }}
{{- else if eq $profile "tenant" }}
{{- $_ := [[ .Set "$" "installScope" ]] "namespace" }}
{{- $_ := [[ .Set "$" "crds.enabled" ]] false }}
{{- $_ := [[ .Set "$" "clusterResources.enabled" ]] false }}
{{- end }}
[[- end ]]
{{- if has $profile (list "crds" "admin") }}
{{- $_ := [[ .Set "$" "clusterResources.enabled" ]] false }}
{{- $_ := [[ .Set "$" "controller.enabled" ]] false }}
[[- if .Installer ]]
{{- $_ := [[ .Set "$" "rbac.installerRole" ]] false }}
[[- end ]]
{{- end }}
{{- end }}

{{/* Refuses the values that ask for another install than the profile's. */}}
{{- define "[[ .Name ]].profile.check" -}}
{{- $profile := [[ $.Value "profile" ]] | default "full" }}
{{- if and (has $profile (list "crds" "admin")) [[ $.Value "extraObjects" ]] }}
{{- fail (printf "[[ .Key "extraObjects" ]] go with the controller, which the profile %s does not install; set them in the release that has the controller" $profile) }}
{{- end }}
[[- if .Profiles.Tenants ]]
{{- if and [[ $.Value "tenants" ]] (ne $profile "admin") }}
{{- fail (printf "[[ .Key "tenants" ]] is for a cluster admin's release, but [[ .Key "profile" ]] is %q; an admin sets it to \"admin\", and anyone else leaves the list out" $profile) }}
{{- end }}
{{- if eq $profile "admin" }}
{{- if [[ $.Value "watchNamespace" ]] }}
{{- fail "[[ .Key "watchNamespace" ]] is set, but the profile admin installs no controller; move it into that tenant's entry in [[ .Key "tenants" ]]" }}
{{- end }}
[[- if and .Conversion .Templated ]]
{{- if and [[ $.Value "crds.enabled" ]] [[ $.Value "tenants" ]] (not [[ $.Value "namespaceOverride" ]]) }}
{{- fail "the CRDs have a conversion webhook, which one install serves for the whole cluster; set [[ .Key "namespaceOverride" ]] to that install's namespace" }}
{{- end }}
[[- else ]]
{{- if [[ $.Value "namespaceOverride" ]] }}
{{- fail "[[ .Key "namespaceOverride" ]] is set, but the profile admin installs no controller; list that namespace in [[ .Key "tenants" ]], as {namespace: NAME}" }}
{{- end }}
[[- end ]]
{{- else if eq $profile "tenant" }}
[[- if not (.Offer.Has "AllNamespaces") ]]
{{- if eq [[ $.Value "installScope" ]] "cluster" }}
{{- fail "[[ .Key "installScope" ]] is \"cluster\", but a tenant installs in namespace scope; leave it out" }}
{{- end }}
[[- end ]]
[[- if .Templated ]]
{{- if [[ $.Value "crds.adopt" ]] }}
{{- fail "[[ .Key "crds.adopt" ]] is set, but the profile tenant installs no CRDs; set it in the cluster admin's release" }}
{{- end }}
[[- end ]]
{{- end }}
[[- end ]]
{{- end }}
[[- if .Profiles.Tenants ]]

{{/*
The annotation by which a CRD remembers that its release is an admin's. Takes "root", and "crd" as the cluster has it.
An upgrade that leaves out the admin's values would remove every tenant's objects, and start a controller for the whole cluster.
*/}}
{{- define "[[ .Name ]].profile.remember" -}}
{{- $profile := [[ .ValueOf ".root" "profile" ]] | default "full" }}
{{- $earlier := dig "metadata" "annotations" "bundle-gen/profile" "" .crd }}
{{- if and .root.Release.IsUpgrade (eq $earlier "admin") (eq $profile "full") [[ .ValueOf ".root" "controller.enabled" ]] }}
{{- if eq (include "[[ .Name ]].data.owner" .crd) (print .root.Release.Namespace "/" .root.Release.Name) }}
{{- fail "this is a cluster admin's release, and these values would remove its tenants and install a controller; pass its values file again. To mean that, first upgrade with [[ .Key "profile" ]]=crds" }}
{{- end }}
{{- end }}
{{- if or $earlier (and (eq $profile "admin") (include "[[ .Name ]].data.connected" .root)) }}
bundle-gen/profile: {{ $profile }}
{{- end }}
{{- end }}

{{/* Puts into "tenant" the root context of a release that holds just one entry's cluster part. Takes (dict "root" $ "entry" ENTRY). */}}
{{- define "[[ .Name ]].profile.tenant" -}}
{{- $entry := .entry }}
{{- $tenant := pick .root "Release" "Chart" "Capabilities" "Template" "Files" "Subcharts" }}
{{- $_ := set $tenant "Values" (deepCopy .root.bundleGenAdminValues) }}
{{- $_ := [[ .Set "$tenant" "profile" ]] "full" }}
{{- $_ := [[ .Set "$tenant" "tenants" ]] list }}
{{- $_ := [[ .Set "$tenant" "controller.enabled" ]] false }}
{{- $_ := [[ .Set "$tenant" "installScope" ]] "namespace" }}
{{- $_ := [[ .Set "$tenant" "namespaceOverride" ]] (include "[[ .Name ]].text" $entry.namespace | required "an entry of [[ .Key "tenants" ]] has an empty namespace; name the tenant's") }}
{{- $_ := [[ .Set "$tenant" "watchNamespace" ]] ($entry.watchNamespace | default "") }}
[[- if .Installer ]]
{{- $_ := [[ .Set "$tenant" "rbac.installerRole" ]] true }}
[[- end ]]
{{- if hasKey $entry "fullnameOverride" }}
{{- $_ := [[ .Set "$tenant" "fullnameOverride" ]] $entry.fullnameOverride }}
{{- end }}
[[- if .FollowsRelease ]]
{{- if not [[ .ValueOf "$tenant" "fullnameOverride" ]] }}
{{- fail (printf "the tenant %v needs a fullnameOverride in [[ .Key "tenants" ]], and the same in their own release, since names would follow each release's name" $entry.namespace) }}
{{- end }}
[[- end ]]
{{- if hasKey $entry "serviceAccountName" }}
[[- if .Has "serviceAccount.name" ]]
{{- $_ := [[ .Set "$tenant" "serviceAccount.name" ]] $entry.serviceAccountName }}
[[- else ]]
{{- fail (printf "the tenant %v has a serviceAccountName, but this controller's account cannot be named; take it out of [[ .Key "tenants" ]]" $entry.namespace) }}
[[- end ]]
{{- end }}
{{- include "[[ .Name ]].values.prepare" $tenant }}
{{- $_ := set . "tenant" $tenant }}
{{- end }}

{{/* Refuses a tenant who would be in another's way. Takes (dict "tenant" CONTEXT "entry" ENTRY "installs" MAP "watchers" MAP), and adds to the maps. */}}
{{- define "[[ .Name ]].profile.checkTenant" -}}
{{- $namespace := include "[[ .Name ]].namespace" .tenant }}
{{- $install := print $namespace "/" (include "[[ .Name ]].override" .tenant) }}
{{- if hasKey .installs $install }}
{{- fail (printf "[[ .Key "tenants" ]] lists the namespace %s twice; keep one entry, with all that it watches in its watchNamespace" $namespace) }}
{{- end }}
{{- $_ := set .installs $install true }}
{{- range $watched := include "[[ .Name ]].watched" .tenant | splitList "," }}
{{- with get $.watchers $watched }}
{{- fail (printf "[[ .Key "tenants" ]] has the namespace %s watched twice, by the tenants %s and %s, whose controllers would fight; take it from one" $watched . $namespace) }}
{{- end }}
{{- $_ := set $.watchers $watched $namespace }}
{{- end }}
{{- range .entry.installers }}
{{- $name := include "[[ .Name ]].text" .name }}
{{- if or (not $name) (and (eq .kind "ServiceAccount") (not (regexMatch "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$" $name))) }}
{{- fail (printf "the tenant %s has an installer with the invalid name %q; write one like {kind: ServiceAccount, namespace: ci, name: deployer}" $namespace $name) }}
{{- end }}
{{- end }}
{{- if and .entry.installers (has .tenant.Release.Namespace (include "[[ .Name ]].profile.namespacesOf" .tenant | splitList ",")) }}
{{- fail (printf "this release lies in %s, where the tenant %s could change what Helm applies with an admin's rights; install it in a namespace of your own" .tenant.Release.Namespace $namespace) }}
{{- end }}
[[- range .Profiles.Checks ]]
{{- $_ := include (print .tenant.Template.BasePath [[ quote (print "/" .) ]]) .tenant }}
[[- end ]]
{{- end }}

{{/* The namespaces that a tenant's controller part lies in, joined by commas. */}}
{{- define "[[ .Name ]].profile.namespacesOf" -}}
{{- prepend (include "[[ .Name ]].watched" . | splitList ",") (include "[[ .Name ]].namespace" .) | uniq | join "," }}
{{- end }}

{{/* What the templates that can hold a cluster part render: a JSON map from each object's name to its text. */}}
{{- define "[[ .Name ]].profile.clusterPart" -}}
{{- $objects := dict }}
{{- range $file := list[[ range .Profiles.Files ]] [[ quote . ]][[ end ]] }}
{{- range $text := regexSplit "(?m)^---" (include (print $.Template.BasePath "/" $file) $) -1 }}
{{- with fromYaml $text }}
{{- $metadata := .metadata | default dict }}
{{- $_ := set $objects (list .kind $metadata.namespace $metadata.name | compact | join "/" | printf "%[2]s (%[1]s)" .apiVersion) $text }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $objects }}
{{- end }}
[[- if .Installer ]]

{{/* The RoleBindings that give a tenant's installers the installer role. Takes (dict "tenant" CONTEXT "entry" ENTRY). */}}
{{- define "[[ .Name ]].profile.installerBindings" -}}
{{- $tenant := .tenant }}
{{- $role := include "[[ .Name ]].profile.installerRole" $tenant }}
{{- range $namespace := include "[[ .Name ]].profile.namespacesOf" $tenant | splitList "," }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $role | quote }}
  namespace: {{ $namespace | quote }}
  labels:
    {{- include "[[ .Name ]].objectLabels" (dict "root" $tenant) | nindent 4 }}
  {{- with include "[[ .Name ]].stringMap" [[ .ValueOf "$tenant" "commonAnnotations" ]] }}
  annotations:
    {{- . | nindent 4 }}
  {{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $role | quote }}
subjects:
{{- range $.entry.installers }}
- kind: {{ .kind }}
  name: {{ include "[[ .Name ]].text" .name | toJson }}
  {{- if eq .kind "ServiceAccount" }}
  namespace: {{ include "[[ .Name ]].text" (.namespace | default $.entry.namespace) | toJson }}
  {{- else }}
  apiGroup: rbac.authorization.k8s.io
  {{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "[[ .Name ]].profile.installerRole" -}}
{{- [[ .Installer ]] }}
{{- end }}
[[- end ]]

{{/* The values that a tenant's release and its entry in the admin's must agree on, as flags of Helm's. */}}
{{- define "[[ .Name ]].profile.tenantFlags" -}}
--namespace {{ include "[[ .Name ]].namespace" . }} --set [[ .Key "profile" ]]=tenant
{{- with include "[[ .Name ]].asked" . }} --set-string '[[ .Key "watchNamespace" ]]={{ replace "," "\\," . }}'{{ end }}
{{- with include "[[ .Name ]].override" . }} --set-string [[ .Key "fullnameOverride" ]]={{ . }}{{ end }}
[[- if .Has "serviceAccount.name" ]]
{{- with include "[[ .Name ]].text" [[ $.Value "serviceAccount.name" ]] }} --set-string [[ .Key "serviceAccount.name" ]]={{ . }}{{ end }}
[[- end ]]
{{- end }}

{{/* The same, as that entry. */}}
{{- define "[[ .Name ]].profile.tenantEntry" -}}
- namespace: {{ include "[[ .Name ]].namespace" . | quote }}
{{- with include "[[ .Name ]].asked" . }}
  watchNamespace: {{ splitList "," . | toJson }}
{{- end }}
{{- with include "[[ .Name ]].override" . }}
  fullnameOverride: {{ quote . }}
{{- end }}
[[- if .Has "serviceAccount.name" ]]
{{- with include "[[ .Name ]].text" [[ $.Value "serviceAccount.name" ]] }}
  serviceAccountName: {{ quote . }}
{{- end }}
[[- end ]]
{{- end }}
[[- end ]]
