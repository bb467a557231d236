{{/* [[ .Notice ]] */}}
{{/* In namespace scope, these helpers keep the install to the watched namespaces, whatever the values say. */}}
[[- if or .Scope.Watchers .Scope.Limited ]]

{{/* The objects that a template renders, as a JSON list. Takes (list $ FILE). */}}
{{- define "[[ .Name ]].scope.objects" -}}
{{- $root := first . }}
{{- $objects := list }}
{{- range regexSplit "(?m)^---" (include (print $root.Template.BasePath "/" (last .)) $root) -1 }}
{{- with fromYaml . }}{{ $objects = append $objects . }}{{ end }}
{{- end }}
{{- toJson $objects }}
{{- end }}
[[- end ]]
[[- if .Scope.Watchers ]]

{{/* Refuses a container that is told to watch other namespaces than those in which it has rights. */}}
{{- define "[[ .Name ]].scope.checkWatch" -}}
{{- range $object := include "[[ .Name ]].scope.objects" (list .root .file) | fromJsonArray }}
{{- if eq (toString $object.kind) $.kind }}
{{- $pod := $object }}
{{- range $.pod }}{{ $pod = get $pod . | default dict }}{{ end }}
{{- $spec := $pod.spec | default dict }}
{{- $containers := concat ($spec.containers | default list) ($spec.initContainers | default list) }}
{{- $container := first $containers | default dict }}
{{- range $containers }}{{ if eq (toString .name) $.container }}{{ $container = . }}{{ end }}{{ end }}
{{- $annotations := ($pod.metadata | default dict).annotations | default dict }}
{{- $namespace := $object.metadata.namespace | default $.root.Release.Namespace }}
{{- $env := include "[[ .Name ]].scope.environment" (list $container $namespace $annotations) | fromJson }}
{{- $words := concat ($container.command | default list) ($container.args | default list) | toStrings }}
{{- $where := print $.kind "/" $object.metadata.name }}
{{- $line := join " " $words }}
{{- if and $.flags (not $.variables) (regexMatch "^(\\S*/)?(ba|a|da|z)?sh -[a-z]*c" $line) (not (regexMatch "\\$\\{?@" $line)) }}
{{- fail (printf "in namespace scope, %s must reach the program of %s, but a shell line would swallow it; run the program directly" (first $.flags) $where) }}
{{- end }}
{{- with $.annotation }}
{{- include "[[ .Name ]].scope.checkTold" (list $.root $where (print "the annotation " .) (get $annotations .)) }}
{{- end }}
{{- range $.variables }}
{{- include "[[ .Name ]].scope.checkTold" (list $.root $where . (get $env .)) }}
{{- end }}
{{- range $flag := concat ($.flags | default list) ($.optionalFlags | default list) }}
{{- $given := include "[[ .Name ]].scope.flagValues" (list $words $flag $env) | fromJsonArray }}
{{- if or $given (has $flag ($.flags | default list)) }}
{{- include "[[ .Name ]].scope.checkTold" (list $.root $where $flag (join "," $given)) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list $ OBJECT SETTING VALUE). */}}
{{- define "[[ .Name ]].scope.checkTold" -}}
{{- $wanted := include "[[ .Name ]].watchList" (first .) }}
{{- $told := last . | toString }}
{{- if ne (splitList "," $told | uniq | sortAlpha | join ",") (splitList "," $wanted | sortAlpha | join ",") }}
{{- fail (printf "in namespace scope, %s of %s must be %q, where the controller has its rights, but it would be %q; take it out of [[ .Key "extraEnv" ]], [[ .Key "extraArgs" ]] or whatever else sets it, and name the namespaces in [[ .Key "watchNamespace" ]]" (index . 2) (index . 1) $wanted $told) }}
{{- end }}
{{- end }}

{{/* A container's variables as its kubelet would set them, as JSON. Takes (list CONTAINER NAMESPACE ANNOTATIONS). */}}
{{- define "[[ .Name ]].scope.environment" -}}
{{- $fields := dict "metadata.namespace" (index . 1) }}
{{- range $key, $value := last . }}{{ $_ := set $fields (print "metadata.annotations['" $key "']") $value }}{{ end }}
{{- $env := dict }}
{{- range (first .).env }}
{{- $value := include "[[ .Name ]].scope.expand" (list (.value | default "" | toString) $env) }}
{{- with .valueFrom }}{{ $value = get $fields (.fieldRef | default dict | dig "fieldPath" "") | default "(from elsewhere)" }}{{ end }}
{{- $_ := set $env (toString .name) $value }}
{{- end }}
{{- toJson $env }}
{{- end }}

{{/* A text with each $(NAME) filled in. Takes (list TEXT VARIABLES). */}}
{{- define "[[ .Name ]].scope.expand" -}}
{{- $text := first . }}
{{- range regexFindAll "\\$\\([^)]+\\)" $text -1 }}
{{- $text = replace . (get (last $) (trimPrefix "$(" . | trimSuffix ")") | default . | toString) $text }}
{{- end }}
{{- $text }}
{{- end }}

{{/* The values of a flag, with one dash or two, as a JSON list. Takes (list WORDS FLAG VARIABLES). */}}
{{- define "[[ .Name ]].scope.flagValues" -}}
{{- $flag := print "^--?" (regexReplaceAll "^-+" (index . 1) "" | regexQuoteMeta) }}
{{- $values := list }}
{{- $previous := "" }}
{{- range $word := first . }}
{{- if or (regexMatch (print $flag "=") $word) (regexMatch (print $flag "$") $previous) }}
{{- $values = append $values (include "[[ .Name ]].scope.expand" (list (regexReplaceAll (print $flag "=") $word "") (last $))) }}
{{- end }}
{{- $previous = $word }}
{{- end }}
{{- toJson $values }}
{{- end }}
[[- end ]]
[[- if .Scope.Limited ]]

{{/* Refuses a webhook or an admission policy binding that would see more than the watched namespaces. Takes (list $ FILE). */}}
{{- define "[[ .Name ]].scope.checkLimits" -}}
{{- $watched := include "[[ .Name ]].watched" (first .) | splitList "," }}
{{- range $object := include "[[ .Name ]].scope.objects" . | fromJsonArray }}
{{- $matchers := $object.webhooks | default list }}
{{- if hasSuffix "PolicyBinding" (toString $object.kind) }}{{ $matchers = list ($object.spec.matchResources | default dict) }}{{ end }}
{{- range $matchers }}
{{- $where := print $object.kind "/" $object.metadata.name }}
{{- $limited := false }}
{{- range (.namespaceSelector | default dict).matchExpressions }}
{{- $others := .values | default list | toStrings }}
{{- range $watched }}{{ $others = without $others . }}{{ end }}
{{- if and (eq (print .key " " .operator) "kubernetes.io/metadata.name In") (not $others) }}{{ $limited = true }}{{ end }}
{{- end }}
{{- if not $limited }}
{{- fail (printf "in namespace scope, %s must see only %s, but its namespaceSelector would lose that limit; give the value that sets the selector only your own terms, and the chart adds the limit" $where (join ", " $watched)) }}
{{- end }}
{{- range .rules | default .resourceRules | default (list dict) }}
{{- if ne (toString .scope) "Namespaced" }}
{{- fail (printf "in namespace scope, each rule of %s needs `scope: Namespaced`, since no selector keeps cluster-scoped resources out; add that in the value that sets the rules" $where) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
[[- end ]]
[[- if .Scope.VerbsInRole ]]

{{/* Takes out of a value's rules what a Role cannot grant, and records that for the notes. Takes (list $ GROUP KEY). */}}
{{- define "[[ .Name ]].scope.keepLiveRules" -}}
{{- with get (index . 1) (last .) }}
{{- $verbsInRole := include "[[ .Name ]].scope.verbsInRole" $ | fromYaml }}
{{- $live := list }}
{{- $dead := list }}
{{- range $rule := . }}
{{- $parts := list }}
{{- $lost := $rule.nonResourceURLs | default list }}
{{- range $group := $rule.apiGroups }}
{{- range $resource := $rule.resources }}
{{- $name := print $resource "." $group | trimSuffix "." }}
{{- $key := ternary $name (print (splitList "/" $resource | first) "." $group | trimSuffix ".") (hasKey $verbsInRole $name) }}
{{- $verbs := $rule.verbs }}
{{- if hasKey $verbsInRole $key }}
{{- $held := get $verbsInRole $key | default list }}
{{- if and (has "*" $verbs) (not $held) }}{{ $verbs = without $verbs "*" }}{{ end }}
{{- range list "get" "list" "watch" "create" "update" "patch" "delete" "deletecollection" }}
{{- if not (has . $held) }}{{ $verbs = without $verbs . }}{{ end }}
{{- end }}
{{- end }}
{{- if ne (len $verbs) (len $rule.verbs) }}{{ $lost = append $lost $name }}{{ end }}
{{- if $verbs }}
{{- $parts = append $parts (merge (dict "apiGroups" (list $group) "resources" (list $resource) "verbs" $verbs) (pick $rule "resourceNames")) }}
{{- end }}
{{- end }}
{{- end }}
{{- $live = concat $live (ternary $parts (list $rule) (not (empty $lost))) }}
{{- $dead = concat $dead $lost }}
{{- end }}
{{- $_ := set (index $ 1) (last $) $live }}
{{- $_ := set (first $) "bundleGenDeadRules" (uniq $dead) }}
{{- end }}
{{- end }}

{{/* The cluster-scoped resources, each with the verbs that hold in a Role all the same. */}}
{{- define "[[ .Name ]].scope.verbsInRole" -}}
[[- range $resource, $verbs := .Scope.VerbsInRole ]]
[[ $resource ]]: [[ print "[" (join ", " $verbs) "]" ]]
[[- end ]]
{{- end }}
[[- end ]]
