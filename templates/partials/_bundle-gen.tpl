{{- /* [[ .Notice ]] */}}

{{/*
The controller's roles and bindings.
Needs name, namespace and serviceAccount. Also takes installScope, watchNamespace, labels and annotations.
*/}}
{{- define "[[ .Name ]].gen.rbac" }}
[[ .RBAC -]]
{{- end }}

{{/*
The controller's rules, as list items, for a role that the chart keeps.
Needs tier: namespaced, cluster or all. Also takes installScope.
*/}}
{{- define "[[ .Name ]].gen.rules" }}
{{- include "[[ .Name ]].gen.rules.items" . | trim }}
{{- end }}

{{- define "[[ .Name ]].gen.rules.items" }}
[[ .Rules -]]
{{- end }}

{{/*
The webhook configurations, limited to the watched namespaces.
Needs name, namespace and service. Also takes installScope, watchNamespace, labels, annotations and caBundle.
*/}}
{{- define "[[ .Name ]].gen.webhooks" }}
[[ .Webhooks -]]
{{- end }}

{{/*
What tells the controller what to watch, as items of its container's [[ .WatchList ]].
Needs namespace. Also takes installScope, watchNamespace, and list: env or args.
*/}}
{{- define "[[ .Name ]].gen.watch" }}
{{- include "[[ .Name ]].gen.watch.items" . | trim }}
{{- end }}

{{- define "[[ .Name ]].gen.watch.items" }}
[[ .Watch -]]
{{- end }}

{{/* A value as text. --set and unquoted YAML make numbers and booleans of some names. */}}
{{- define "[[ .Name ]].gen.text" -}}
{{- if kindIs "float64" . }}{{ toJson . }}{{ else if not (kindIs "invalid" .) }}{{ . }}{{ end }}
{{- end }}

{{/* Own labels or annotations and the given ones, or nothing. A given null removes one. Takes (list OWN GIVEN). */}}
{{- define "[[ .Name ]].gen.pairs" -}}
{{- $pairs := first . }}
{{- range $key, $value := last . }}
{{- if kindIs "invalid" $value }}
{{- $_ := unset $pairs $key }}
{{- else }}
{{- $_ := set $pairs $key (include "[[ .Name ]].gen.text" $value) }}
{{- end }}
{{- end }}
{{- with $pairs }}{{ toYaml . }}{{ end }}
{{- end }}

{{/* Checks the dict of a partial, and gives the install that it asks for, as JSON. Takes (list PARTIAL DICT NEEDED-KEY...). */}}
{{- define "[[ .Name ]].gen.install" -}}
{{- $partial := print "[[ .Name ]].gen." (first .) }}
{{- $given := index . 1 | default dict }}
{{- if not (kindIs "map" $given) }}
{{- fail (printf "%s takes a dict; make one with dict, or of a template's YAML with fromYaml" $partial) }}
{{- end }}
{{- with get $given "Error" }}
{{- fail (printf "%s got what fromYaml makes of broken YAML (%v); correct the template that it came from" $partial .) }}
{{- end }}
{{- if hasKey $given "Release" }}
{{- with rest (rest .) }}
{{- fail (printf "%s takes a dict, not the chart's context; give it one with the keys %s" $partial (join ", " .)) }}
{{- end }}
{{- $given = dict }}
{{- end }}

{{- $texts := list "name" "namespace" "serviceAccount" "service" "installScope" "tier" "list" "keep" "caBundle" }}
{{- $known := concat $texts (list "watchNamespace" "labels" "annotations") }}
{{- range keys $given | sortAlpha }}
{{- if not (has . $known) }}
{{- fail (printf "%s does not know the key %q; use one of: %s" $partial . (join ", " $known)) }}
{{- end }}
{{- end }}
{{- $in := dict }}
{{- range $texts }}
{{- $_ := set $in . (include "[[ .Name ]].gen.text" (get $given .) | trim) }}
{{- end }}
{{- range rest (rest .) }}
{{- if not (get $in .) }}
{{- fail (printf "%s needs the key %q, and it is missing or empty; add it to the dict" $partial .) }}
{{- end }}
{{- end }}

{{- $choices := dict "tier" (list "namespaced" "cluster" "all") "list" (list "env" "args") "keep" (list "true" "false") }}
{{- range $key, $words := $choices }}
{{- if and (get $in $key) (not (has (get $in $key) $words)) }}
{{- fail (printf "%s has no %s %q; use one of: %s" $partial $key (get $in $key) (join ", " $words)) }}
{{- end }}
{{- end }}
{{- $label := "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" }}
{{- if and $in.namespace (not (regexMatch $label $in.namespace)) }}
{{- fail (print $partial ": " (printf [[ quote .BadNamespace ]] $in.namespace)) }}
{{- end }}

{{- range list "labels" "annotations" }}
{{- $pairs := get $given . | default dict }}
{{- if kindIs "string" $pairs }}{{ $pairs = fromYaml $pairs }}{{ end }}
{{- if or (not (kindIs "map" $pairs)) (hasKey $pairs "Error") }}
{{- fail (printf "%s takes its %s as a map, or as the YAML of one; correct them" $partial .) }}
{{- end }}
{{- $_ := set $in . (deepCopy $pairs) }}
{{- end }}
{{- if $in.caBundle }}{{ $_ := set $in.annotations [[ quote .InjectCA ]] nil }}{{ end }}

{{- $scope := $in.installScope | default [[ quote .DefaultScope ]] }}
{{- if not (has $scope (list "cluster" "namespace")) }}
{{- fail (print $partial ": " (printf [[ quote .BadScope ]] $scope)) }}
{{- end }}
{{- $asked := get $given "watchNamespace" }}
{{- $watch := list }}
{{- range ternary $asked (list $asked) (kindIs "slice" $asked) }}
{{- range include "[[ .Name ]].gen.text" . | splitList "," }}
{{- $watch = append $watch (trim .) }}
{{- end }}
{{- end }}
{{- $watch = $watch | compact | uniq }}
{{- range $watch }}
{{- if not (regexMatch $label .) }}
{{- fail (print $partial ": " (printf [[ quote .BadWatched ]] .)) }}
{{- end }}
{{- end }}

{{- $mode := "OwnNamespace" }}
{{- if eq $scope "cluster" }}
{{- if $watch }}
{{- fail (printf "%s: watchNamespace is set, but installScope is \"cluster\", which watches every namespace; set the scope to \"namespace\" or clear the list" $partial) }}
{{- end }}
{{- $mode = "AllNamespaces" }}
{{- else if gt (len $watch) 1 }}
{{- $mode = "MultiNamespace" }}
{{- else if without $watch $in.namespace }}
{{- $mode = "SingleNamespace" }}
{{- else if eq (first .) "rules" }}
{{- $mode = [[ quote .AnyNamespaceMode ]] }}
{{- end }}
{{- if not (or (eq (first .) "crds") (has $mode (splitList ", " [[ quote .Modes ]]))) }}
{{- fail (print $partial ": " (printf [[ quote .ModeNotOffered ]] $mode [[ quote .Modes ]])) }}
{{- end }}

{{- $namespaced := ne $mode "AllNamespaces" }}
{{- /* In cluster scope the list is one empty string, which gives one copy of what lies in each watched namespace. */}}
{{- $watch = $watch | default (list (ternary $in.namespace "" $namespaced)) }}
{{- $watched := $watch }}
[[- if .WatchesOwn ]]
{{- if $namespaced }}{{ $watched = append $watch $in.namespace | uniq }}{{ end }}
[[- end ]]
{{- $name := $in.name | default [[ quote .Service ]] }}
{{- $_ := set $in "name" $name }}
{{- $_ := set $in "prefix" (ternary "" (print $name "-") (eq $name [[ quote .Service ]])) }}
{{- $_ := set $in "suffix" (ternary (print "." $in.namespace) "" $namespaced) }}
{{- $_ := set $in "mode" $mode }}
{{- $_ := set $in "watchList" (join "," $watch) }}
{{- $_ := set $in "watched" $watched }}
{{- toJson $in }}
{{- end }}
