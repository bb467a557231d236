{{- /* [[ .Notice ]] */}}
{{- include "[[ .Name ]].values.prepare" . }}
{{- /* Renders nothing. It refuses a cluster that has no admission policies. */}}
{{- $version := .Capabilities.KubeVersion.Version }}
{{- /* Some builds of Helm assume v1.20.0 where they have no cluster to ask. */}}
{{- $isKnown := or (ne $version "v1.20.0") (include "[[ .Name ]].data.connected" .) }}
{{- if and $isKnown (semverCompare "<1.30.0-0" $version) (include "[[ .Name ]].inUse.summary" .) }}
{{- fail (printf "refusing to delete what is in use takes a ValidatingAdmissionPolicy, which needs Kubernetes 1.30, and the cluster has %s; upgrade it, or set [[ .Key "inUse.enabled" ]]=false" $version) }}
{{- end }}
