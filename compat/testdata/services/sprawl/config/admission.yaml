apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: selfsigned, namespace: mill}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving, namespace: mill}
spec:
  secretName: mill-cert
  issuerRef: {name: selfsigned}
  dnsNames: [mill-webhook.mill.svc, mill-webhook.mill.svc.cluster.local]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: mill-checks
  annotations: {cert-manager.io/inject-ca-from: mill/serving}
webhooks:
- name: rivers.mill.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 1
  clientConfig: {service: {name: mill-webhook, namespace: mill, path: /rivers}}
  rules: [{apiGroups: [mill.example.com], apiVersions: [v1], operations: [CREATE], resources: [rivers]}]
- name: stones.mill.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 1
  clientConfig: {service: {name: mill-webhook, namespace: mill, path: /stones}}
  namespaceSelector: {matchExpressions: [{key: quiet, operator: DoesNotExist}]}
  rules: [{apiGroups: [mill.example.com], apiVersions: [v1], operations: [DELETE], resources: [stones, rivers]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mill-defaults
  annotations: {cert-manager.io/inject-ca-from: mill/serving}
webhooks:
- name: defaults.mill.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 1
  clientConfig: {service: {name: mill-webhook, namespace: mill, path: /defaults}}
  rules: [{apiGroups: [mill.example.com], apiVersions: [v1], operations: [CONNECT], resources: [stones]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: mill-names}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [mill.example.com], apiVersions: [v1], operations: [CREATE], resources: [stones, rivers]}]
  validations: [{expression: "object.metadata.name != 'refused'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: mill-names}
spec: {policyName: mill-names, validationActions: [Deny]}
