resources: [cluster-role-controller.yaml]
