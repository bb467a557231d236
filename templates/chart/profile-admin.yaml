{{- /* [[ .Notice ]] */}}
{{- include "[[ .Name ]].values.prepare" $ }}
{{- /* For each tenant, this renders the chart's other templates as a release for that tenant alone would. */}}
{{- if [[ $.Value "tenants" ]] }}
{{- $own := include "[[ .Name ]].profile.clusterPart" $ | fromJson }}
{{- $written := dict }}
{{- $installs := dict }}
{{- $watchers := dict }}
{{- range $entry := [[ $.Value "tenants" ]] }}
{{- $each := dict "root" $ "entry" $entry "installs" $installs "watchers" $watchers }}
{{- include "[[ .Name ]].profile.tenant" $each }}
{{- include "[[ .Name ]].profile.checkTenant" $each }}
{{- $tenant := $each.tenant }}
{{- range $name, $text := include "[[ .Name ]].profile.clusterPart" $tenant | fromJson }}
{{- if hasKey $own $name }}
{{- /* The release holds it anyway. */}}
{{- else if not (hasKey $written $name) }}
{{- $_ := set $written $name $text }}
---
{{ trimPrefix "\n" $text }}
{{- else if ne (get $written $name) $text }}
{{- fail (printf "%s keeps its name, so it serves one install in a cluster, and the tenant %v needs it as well as an earlier one; keep one of them in [[ .Key "tenants" ]]" $name $entry.namespace) }}
{{- end }}
{{- end }}
[[- if .Installer ]]
{{- if and $entry.installers [[ .ValueOf "$tenant" "clusterResources.enabled" ]] }}
{{- include "[[ .Name ]].profile.installerBindings" $each }}
{{- end }}
[[- end ]]
{{- end }}
{{- end }}
