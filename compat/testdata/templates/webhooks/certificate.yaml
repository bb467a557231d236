[[- /* The serving certificate of webhooks whose sources have no handling for one. */ -]]
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: [[ toJson .Issuer ]]
  labels:
    app.kubernetes.io/name: [[ toJson .App ]]
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: [[ toJson .Name ]]
  labels:
    app.kubernetes.io/name: [[ toJson .App ]]
spec:
  secretName: [[ toJson .Secret ]]
  dnsNames: [[ toJson .DNSNames ]]
  issuerRef:
    kind: Issuer
    name: [[ toJson .Issuer ]]
