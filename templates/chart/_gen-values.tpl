{{/* [[ .Notice ]] */}}
{{/* These helpers complete the values before any template reads them. */}}

{{/* Every template starts with this. It renders nothing, and works only the first time. */}}
{{- define "[[ .Name ]].values.prepare" -}}
{{- if not (hasKey $ "bundleGenPrepared") }}
{{- $_ := set $ "bundleGenPrepared" true }}
{{- $records := $.Values.[[ .Record.Key ]] | default dict }}
{{- range $checksum, $record := $records }}
{{- if ne $checksum (print "sha-" (sha256sum $record | trunc 8)) }}
{{- fail "[[ .Record.Key ]] is the chart's own record of its defaults; take it out of your values" }}
{{- end }}
{{- end }}
{{- if not (hasKey $records [[ quote .Record.Checksum ]]) }}
{{- /* --reuse-values has put an earlier chart's values.yaml in the place of this one's. */}}
{{- $earlier := values $records | join " " | splitList " " | compact }}
{{- include "[[ .Name ]].values.complete" (list $ $earlier) }}
[[- range .Record.OwnImages ]]
{{- [[ . ]] }}
[[- end ]]
[[- range .Record.Carries ]]
{{- [[ . ]] }}
[[- end ]]
{{- end }}
{{- if $.Release.IsUpgrade }}
[[- if .Record.NullsKept ]]
{{- $given := toJson $.Values | fromJson }}
[[- end ]]
{{- include "[[ .Name ]].values.dropNulls" $.Values }}
[[- range .Record.NullsKept ]]
{{- [[ . ]] }}
[[- end ]]
{{- end }}
[[- range .Preparations ]]
{{- [[ . ]] }}
[[- end ]]
{{- end }}
{{- end }}

{{/* Gives its default to each value that the earlier chart lacked. One that it had is missing because it was set to null. Takes (list $ RECORD). */}}
{{- define "[[ .Name ]].values.complete" -}}
{{- $values := (first .).Values }}
{{- $earlier := last . }}
{{- if and (not $earlier) (hasKey $values "clusterResources") }}
{{- /* A chart of bundle-gen's without a record had the standard values. */}}
{{- $earlier = splitList " " [[ quote .Record.Standard ]] }}
{{- end }}
{{- $made := dict }}
{{- range $path, $default := include "[[ .Name ]].values.defaults" . | fromJson }}
{{- $keys := splitList "." $path }}
{{- $group := $values }}
{{- $groupPath := "" }}
{{- range initial $keys }}
{{- $groupPath = print $groupPath "." . }}
{{- if not (kindIs "map" (get $group .)) }}
{{- $_ := set $group . dict }}
{{- $_ := set $made $groupPath true }}
{{- end }}
{{- $group = get $group . }}
{{- end }}
{{- if and (not (hasKey $group (last $keys))) (or (hasKey $made $groupPath) (not (has $path $earlier))) }}
{{- $_ := set $group (last $keys) $default }}
{{- end }}
{{- end }}
{{- end }}

{{/* Removes the keys that are null. Helm does that itself, but not under --reuse-values. */}}
{{- define "[[ .Name ]].values.dropNulls" -}}
{{- range $key, $value := . }}
{{- if kindIs "invalid" $value }}
{{- $_ := unset $ $key }}
{{- else if kindIs "map" $value }}
{{- include "[[ .Name ]].values.dropNulls" $value }}
{{- end }}
{{- end }}
{{- end }}
[[- if .HasController ]]

{{/* Puts this chart's image setting in the place of an earlier chart's default. Takes (list $ PATH GROUP KEY OWN EARLIER), where EARLIER lists such defaults as PATH=VALUE. */}}
{{- define "[[ .Name ]].values.ownImage" -}}
{{- $root := first . }}
{{- $value := include "[[ .Name ]].text" (get (index . 2) (index . 3)) }}
{{- $setting := print (index . 1) "=" $value }}
{{- if and (has $setting (last .)) (ne $value (index . 4)) }}
{{- $_ := set (index . 2) (index . 3) (index . 4) }}
{{- $_ := set $root "bundleGenCarried" (append ($root.bundleGenCarried | default list) $setting) }}
{{- end }}
{{- end }}

{{/* Records for the notes an image setting that may be the user's, or the default of a chart without a record. Takes (list $ PATH GROUP KEY OWN). */}}
{{- define "[[ .Name ]].values.noteOtherImage" -}}
{{- $root := first . }}
{{- $value := include "[[ .Name ]].text" (get (index . 2) (index . 3)) }}
{{- if and $value (ne $value (last .)) }}
{{- $_ := set $root "bundleGenOtherImages" (append ($root.bundleGenOtherImages | default list) (print (index . 1) "=" $value)) }}
{{- end }}
{{- end }}

{{/* The image settings that were carried over and so are ignored, each as PATH=VALUE, or nothing. */}}
{{- define "[[ .Name ]].values.ignoredImageSettings" -}}
{{- $.bundleGenCarried | default list | join " " }}
{{- end }}

{{/*
The same after a chart without a record, whose default only the running workload shows. Takes (list $ PATH GROUP KEY OWN KIND NAMESPACE NAME).
A tag that follows the version was a default if it is that chart's version, and the workload remembers that for later upgrades.
Of any other setting nobody can tell, so the upgrade is refused.
*/}}
{{- define "[[ .Name ]].values.ownRunningImage" -}}
{{- $root := first . }}
{{- $path := index . 1 }}
{{- $value := include "[[ .Name ]].text" (get (index . 2) (index . 3)) }}
{{- $own := index . 4 }}
{{- if and $root.Release.IsUpgrade $value (ne $value $own) }}
{{- with lookup (dir (index . 5)) (base (index . 5)) (index . 6) (index . 7) }}
{{- $runs := regexMatch (print "[:@]" (regexQuoteMeta $value) "[@\"]") (toJson .spec) }}
{{- if eq (trimPrefix "v" $own) (replace "+" "_" $root.Chart.Version) }}
{{- $earlier := dig "metadata" "annotations" "bundle-gen/carried-over" "" . | splitList " " }}
{{- if and $runs (hasSuffix (print "-" (trimPrefix "v" $value)) (dig "metadata" "labels" "helm.sh/chart" "" .)) }}
{{- $earlier = append $earlier (print $path "=" $value) }}
{{- end }}
{{- include "[[ .Name ]].values.ownImage" (append (slice $ 0 5) $earlier) }}
{{- else if $runs }}
{{- fail (printf "%s is %s, which --reuse-values may have carried over from the earlier chart, so this chart's image would not run; upgrade with --reset-then-reuse-values, which keeps only the values that you set" $path $value) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/*
Lets the rollingUpdate that Kubernetes fills in go when the strategy's type changes. Takes (list $ GROUP KEY FIELD KIND NAMESPACE NAME).
A client-side patch removes it with a null. Server-side apply removes only what Helm has applied, so Helm 4 applies an empty one.
*/}}
{{- define "[[ .Name ]].values.ownStrategy" -}}
{{- $root := first . }}
{{- $field := index . 3 }}
{{- $strategy := get (index . 1) (index . 2) | default dict }}
{{- if has ($strategy.type | default "") (list "" "RollingUpdate") }}
{{- if and (include "[[ .Name ]].data.connected" $root) (not (hasPrefix "v3." $root.Capabilities.HelmVersion.Version)) }}
{{- $_ := set (index . 1) (index . 2) (merge $strategy (dict "rollingUpdate" dict)) }}
{{- end }}
{{- else if $root.Release.IsUpgrade }}
{{- $live := lookup (dir (index . 4)) (base (index . 4)) (index . 5) (index . 6) }}
{{- if hasKey (dig "spec" $field dict $live) "rollingUpdate" }}
{{- $applied := dict }}
{{- range dig "metadata" "managedFields" list $live }}
{{- if and (eq .manager "helm") (eq .operation "Apply") }}{{ $applied = .fieldsV1 }}{{ end }}
{{- end }}
{{- if or (not $applied) (hasPrefix "v3." $root.Capabilities.HelmVersion.Version) }}
{{- $_ := set $strategy "rollingUpdate" nil }}
{{- else if not (hasKey (dig "f:spec" (print "f:" $field) dict $applied) "f:rollingUpdate") }}
{{- fail (printf "%s %s has a rollingUpdate that Kubernetes filled in, which server-side apply cannot remove for the type %s; upgrade once with %s.type=RollingUpdate, then change it" $live.kind (index . 6) $strategy.type (index . 2)) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Creates a ServiceAccount only once, with the annotations of all who name it. Takes (list ACCOUNTS NAME GROUP CREATE-KEY ANNOTATIONS). */}}
{{- define "[[ .Name ]].values.shareAccount" -}}
{{- $accounts := first . }}
{{- $name := index . 1 }}
{{- if get (index . 2) (index . 3) }}
{{- if hasKey $accounts $name }}
{{- $_ := set (index . 2) (index . 3) false }}
{{- $_ := merge (get $accounts $name) (last . | default dict) }}
{{- else }}
{{- $_ := set $accounts $name (ternary (last .) dict (kindIs "map" (last .))) }}
{{- end }}
{{- end }}
{{- end }}

{{/* Puts items in front of a list value's. Takes (list GROUP KEY JSON). */}}
{{- define "[[ .Name ]].values.prepend" -}}
{{- $given := get (first .) (index . 1) | default list }}
{{- $_ := set (first .) (index . 1) (concat (fromJsonArray (last .)) $given) }}
{{- end }}
[[- end ]]
[[- if .HasWebhookPort ]]

{{/* Changes each field "port" that has one number to another, however deep it lies. Takes (list FROM TO VALUE). */}}
{{- define "[[ .Name ]].values.movePort" -}}
{{- $value := last . }}
{{- if or (kindIs "map" $value) (kindIs "slice" $value) }}
{{- range $key, $member := $value }}
{{- if and (eq (toString $key) "port") (eq (toJson $member) (toJson (first $))) }}
{{- $_ := set $value "port" (index $ 1) }}
{{- else }}
{{- include "[[ .Name ]].values.movePort" (append (initial $) $member) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
[[- end ]]

{{/* Helm merges a map with its default. Where only one of some keys may be set, this removes the default's if another is. Takes (list MAP DEFAULT-KEY OTHER-KEY...). */}}
{{- define "[[ .Name ]].values.oneOf" -}}
{{- $map := first . | default dict }}
{{- range slice . 2 }}
{{- if not (kindIs "invalid" (index $map .)) }}{{ $_ := unset $map (index $ 1) }}{{ end }}
{{- end }}
{{- end }}

{{/* The same for a key that goes only with one type. Of the type and the key, the one that is not the default's wins. Takes (list MAP KEY ITS-TYPE DEFAULT-TYPE). */}}
{{- define "[[ .Name ]].values.onlyWithType" -}}
{{- $map := first . | default dict }}
{{- if and (get $map (index . 1)) $map.type (ne $map.type (index . 2)) }}
{{- if eq $map.type (last .) }}
{{- $_ := set $map "type" (index . 2) }}
{{- else }}
{{- $_ := unset $map (index . 1) }}
{{- end }}
{{- end }}
{{- end }}

{{/* The defaults by their paths, since a template cannot read values.yaml. */}}
{{- define "[[ .Name ]].values.defaults" }}
[[ .Record.Defaults ]]
{{- end }}
