{{- $name := include "lamp.fullname" . }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}-validating-webhook
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}-webhook
webhooks:
- name: colour.lamps.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service:
      name: {{ $name }}-webhook
      namespace: {{ .Release.Namespace }}
      path: /validate-lamps-example-com-v1-lamp
  rules:
  - {apiGroups: [lamps.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [lamps]}
