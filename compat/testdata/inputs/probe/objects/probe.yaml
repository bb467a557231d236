apiVersion: v1
kind: ConfigMap
metadata:
  name: [[ .Name ]]-data
data:
  version: [[ toJson .Version ]]
  owner: [[ toJson .Data.team.owner ]]
  forChart: "[[ .ForChart ]]"
  crds: "[[ range .CRDs ]][[ .Group ]]/[[ .Plural ]]/[[ .Kind ]]/[[ .Scope ]];[[ end ]]"
