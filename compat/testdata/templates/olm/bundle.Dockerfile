# [[ .Notice ]]
FROM scratch
[[ range $key, $value := .Labels ]]
LABEL [[ $key ]]=[[ $value ]]
[[- end ]]

COPY manifests /manifests/
COPY metadata /metadata/
