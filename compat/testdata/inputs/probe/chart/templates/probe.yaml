# Name: [[ .Name ]]
# Version: [[ .Version ]]
# CRDs: [[ range .CRDs ]][[ . ]];[[ end ]]
# Modes: [[ range .Offer.Modes ]][[ . ]];[[ end ]]
[[- range .Values ]][[ if eq .Path "log.level" ]]
# Value: [[ .Path ]];[[ .Default ]];[[ .Description ]]
[[- end ]][[ end ]]
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "[[ .Name ]].name" (list $ "[[ .Name ]]-probe") }}
  namespace: {{ include "[[ .Name ]].namespace" $ }}
data:
  replicas: {{ [[ .Value "replicaCount" ]] | quote }}
  watchList: {{ include "[[ .Name ]].watchList" . | quote }}
  fullname: {{ include "[[ .Name ]].fullname" . | quote }}
  appName: {{ include "[[ .Name ]].appName" . | quote }}
