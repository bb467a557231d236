{{- $name := include "lamp.fullname" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "lamp.labels" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "lamp.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "lamp.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "lamp.selectorLabels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ $name | quote }}
      containers:
      - name: controller
        image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
        args:
        - --leader-elect
        - --health-probe-bind-address=:8081
        readinessProbe:
          httpGet: {path: /readyz, port: 8081}
        resources:
          {{- toYaml .Values.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          runAsNonRoot: true
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - name: certificate
          mountPath: /tmp/k8s-webhook-server/serving-certs
          readOnly: true
      volumes:
      - name: certificate
        secret:
          secretName: {{ $name }}-webhook-cert
