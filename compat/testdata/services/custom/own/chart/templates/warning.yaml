{{- if and .Values.recipes.enabled (not .Values.preheat) }}
{{- fail "[[ .Name ]] needs preheat for its recipes" }}
{{- end }}
