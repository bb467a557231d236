{{- /* [[ .Notice ]] */}}
{{- include "[[ .Name ]].values.prepare" $ }}
{{- /* Renders nothing. It refuses the installs that `bundle-gen render` refuses. */}}
{{- $label := "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" }}
{{- $namespace := include "[[ .Name ]].namespace" . }}
{{- $asked := include "[[ .Name ]].asked" . }}
{{- $mode := include "[[ .Name ]].mode" . }}
{{- if not (has [[ $.Value "installScope" ]] (list "cluster" "namespace")) }}
{{- fail (printf [[ quote .Reasons.BadScope ]] (include "[[ .Name ]].text" [[ $.Value "installScope" ]])) }}
{{- end }}
{{- if not (regexMatch $label $namespace) }}
{{- fail (printf [[ quote .Reasons.BadNamespace ]] $namespace) }}
{{- end }}
{{- range splitList "," $asked | compact }}
{{- if not (regexMatch $label .) }}
{{- fail (printf [[ quote .Reasons.BadWatched ]] .) }}
{{- end }}
{{- end }}
{{- if and $asked (eq [[ $.Value "installScope" ]] "cluster") }}
{{- fail [[ quote .Reasons.WatchInCluster ]] }}
{{- end }}
[[- if and .Profiles.Offered (not (.Offer.Has "AllNamespaces" "OwnNamespace")) ]]
{{- if has [[ $.Value "profile" ]] (list "crds" "admin") }}
{{- /* It installs no controller, so it needs no watch list. */}}
{{- $mode = [[ quote (first .Offer.Modes) ]] }}
{{- end }}
[[- end ]]
{{- if not (has $mode (list[[ range .Offer.Modes ]] [[ quote . ]][[ end ]])) }}
{{- fail (printf [[ quote .Reasons.ModeNotOffered ]] $mode [[ quote .Offer.ModeList ]]) }}
{{- end }}
{{- with include "[[ .Name ]].override" . }}
{{- if not (regexMatch "^[a-z0-9]([-[[ if .FollowsRelease ]].[[ end ]]a-z0-9]*[a-z0-9])?$" .) }}
{{- fail (printf [[ quote .Reasons.BadOverride ]] .) }}
{{- end }}
{{- end }}
[[- range .Accounts ]]
{{- with include "[[ $.Name ]].text" [[ .Value ]] }}
{{- if not (regexMatch "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$" .) }}
{{- fail (printf "invalid [[ .Key ]] %q: it must be lower-case letters, digits, \"-\" and \".\"" .) }}
{{- end }}
{{- end }}
[[- end ]]
[[- if .Installer ]]
{{- if and [[ $.Value "rbac.installerRole" ]] (eq [[ $.Value "installScope" ]] "cluster") }}
{{- fail [[ quote .Reasons.InstallerScope ]] }}
{{- end }}
[[- end ]]
[[- if .Certificate ]]
{{- if include "[[ .Name ]].ownCertificate" . }}
{{- if and [[ $.Value "controller.enabled" ]] (not (include "[[ .Name ]].text" [[ $.Value "webhooks.existingSecret" ]])) }}
{{- fail "webhooks.caBundle is set without webhooks.existingSecret; name the Secret with the serving certificate, or clear both to use cert-manager" }}
{{- end }}
{{- if and (or[[ if .CAInCRDs ]] [[ $.Value "crds.enabled" ]][[ end ]][[ if .CAInCluster ]] [[ $.Value "clusterResources.enabled" ]][[ end ]]) (not [[ $.Value "webhooks.caBundle" ]]) }}
{{- fail "webhooks.existingSecret is set without webhooks.caBundle; add --set-file webhooks.caBundle=ca.crt, or clear both to use cert-manager" }}
{{- end }}
{{- if and [[ $.Value "webhooks.caBundle" ]] (not (contains "-----BEGIN CERTIFICATE-----" [[ $.Value "webhooks.caBundle" ]])) }}
{{- fail "webhooks.caBundle is not a PEM certificate; give the text of the CA's file, not its base64" }}
{{- end }}
{{- end }}
[[- end ]]
