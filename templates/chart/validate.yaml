{{- /* [[ .Notice ]] */}}
{{- /* Renders nothing. It refuses the installs that `bundle-gen render` refuses. */}}
{{- $label := "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" }}
{{- $namespace := include "[[ .Name ]].namespace" . }}
{{- $asked := include "[[ .Name ]].asked" . }}
{{- $mode := include "[[ .Name ]].mode" . }}
{{- if not (has .Values.installScope (list "cluster" "namespace")) }}
{{- fail (printf [[ quote .Reasons.BadScope ]] (include "[[ .Name ]].text" .Values.installScope)) }}
{{- end }}
{{- if not (regexMatch $label $namespace) }}
{{- fail (printf [[ quote .Reasons.BadNamespace ]] $namespace) }}
{{- end }}
{{- range splitList "," $asked | compact }}
{{- if not (regexMatch $label .) }}
{{- fail (printf [[ quote .Reasons.BadWatched ]] .) }}
{{- end }}
{{- end }}
{{- if and $asked (eq .Values.installScope "cluster") }}
{{- fail [[ quote .Reasons.WatchInCluster ]] }}
{{- end }}
{{- if not (has $mode (list[[ range .Offer.Modes ]] [[ quote . ]][[ end ]])) }}
{{- fail (printf [[ quote .Reasons.ModeNotOffered ]] $mode [[ quote .Offer.ModeList ]]) }}
{{- end }}
{{- with include "[[ .Name ]].override" . }}
{{- if not (regexMatch "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$" .) }}
{{- fail (printf [[ quote .Reasons.BadOverride ]] .) }}
{{- end }}
{{- end }}
[[- if .Installer ]]
{{- if and .Values.rbac.installerRole (eq .Values.installScope "cluster") }}
{{- fail [[ quote .Reasons.InstallerScope ]] }}
{{- end }}
[[- end ]]
[[- if .Certificate ]]
{{- if include "[[ .Name ]].ownCertificate" . }}
{{- if and .Values.controller.enabled (not (include "[[ .Name ]].text" .Values.webhooks.existingSecret)) }}
{{- fail "webhooks.caBundle is set without webhooks.existingSecret; name the Secret with the serving certificate, or clear both to use cert-manager" }}
{{- end }}
{{- if and (or[[ if .CAInCRDs ]] .Values.crds.enabled[[ end ]][[ if .CAInCluster ]] .Values.clusterResources.enabled[[ end ]]) (not .Values.webhooks.caBundle) }}
{{- fail "webhooks.existingSecret is set without webhooks.caBundle; add --set-file webhooks.caBundle=ca.crt, or clear both to use cert-manager" }}
{{- end }}
{{- if and .Values.webhooks.caBundle (not (contains "-----BEGIN CERTIFICATE-----" .Values.webhooks.caBundle)) }}
{{- fail "webhooks.caBundle is not a PEM certificate; give the text of the CA's file, not its base64" }}
{{- end }}
{{- end }}
[[- end ]]
