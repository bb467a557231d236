apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validating-webhook}
webhooks:
- name: colour.lamps.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service:
      name: webhook
      namespace: system
      path: /validate-lamps-example-com-v1-lamp
  rules:
  - {apiGroups: [lamps.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [lamps]}
