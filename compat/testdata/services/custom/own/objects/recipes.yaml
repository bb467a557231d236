apiVersion: v1
kind: ConfigMap
metadata:
  name: [[ .Name ]]-recipes
data:
  [[- range .CRDs ]]
  [[ .Plural ]]: [[ printf "%s of %s" .Kind $.Version | toJson ]]
  [[- end ]]
