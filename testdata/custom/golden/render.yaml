---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: loaves.oven.example.com
spec:
  group: oven.example.com
  names:
    kind: Loaf
    plural: loaves
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: true
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: oven
  namespace: ops
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: oven
  namespace: ops
data:
  heat: "0.5"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: oven
  namespace: ops
spec:
  replicas: 2
  selector:
    matchLabels:
      app: oven
  strategy:
    rollingUpdate:
      maxSurge: 1
    type: RollingUpdate
  template:
    metadata:
      annotations:
        example.com/scrape: "true"
      labels:
        app: oven
    spec:
      containers:
      - name: manager
        args:
        - --log-level=info
        - --preheat=true
        - --tray=top
        - --tray=2
        - --gates=Grill=false,Steam=true
        - serve
        env:
        - name: FIRST
          value: one
        - name: SECOND
          value: $(FIRST)
        - name: MOTTO
          value: ""
        - name: LIMIT
          value: "20240101"
        - name: WATCH_NAMESPACE
          value: a,b
        envFrom:
        - configMapRef:
            name: oven
        image: example.com/oven@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
        resources:
          limits:
            memory: 128Mi
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
      serviceAccountName: oven
      terminationGracePeriodSeconds: 30
