{{- $name := include "lamp.fullname" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-webhook
  labels:
    {{- include "lamp.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "lamp.selectorLabels" . | nindent 4 }}
  ports:
  - port: 443
    targetPort: 9443
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-selfsigned
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-webhook
spec:
  secretName: {{ $name }}-webhook-cert
  dnsNames:
  - {{ $name }}-webhook.{{ .Release.Namespace }}.svc
  issuerRef:
    name: {{ $name }}-selfsigned
