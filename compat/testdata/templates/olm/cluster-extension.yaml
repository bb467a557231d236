# [[ .Notice ]]
#
# Install mode [[ .Mode ]]. The namespace[[ if and .Watch (ne .Watch .Namespace) ]]s[[ end ]] must exist.
[[- if .Watch ]]
# spec.config needs OLM's experimental CRD, and its feature gate
# SingleOwnNamespaceInstallSupport.
[[- end ]]
# Before OLM v1.11, add spec.serviceAccount.name: the account that installs it.
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata:
  name: [[ toJson .Package ]]
spec:
  namespace: [[ toJson .Namespace ]]
  [[- with .Watch ]]
  config:
    configType: Inline
    inline:
      watchNamespace: [[ toJson . ]]
  [[- end ]]
  source:
    sourceType: Catalog
    catalog:
      packageName: [[ toJson .Package ]]
      version: [[ toJson .Version ]]
