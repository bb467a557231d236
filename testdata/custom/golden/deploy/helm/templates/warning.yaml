{{- if and .Values.recipes.enabled (not .Values.preheat) }}
{{- fail "oven needs preheat for its recipes" }}
{{- end }}
