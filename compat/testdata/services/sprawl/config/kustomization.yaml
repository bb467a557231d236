apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, rbac.yaml, workloads.yaml, admission.yaml]
images: [{name: mill, newName: example.com/mill/mill, newTag: "20240101"}]
