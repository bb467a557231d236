namespace: lamp-system
namePrefix: lamp-
resources: [../crd, ../rbac, ../manager, ../webhook]
images:
- {name: controller, newName: example.com/lamp-controller, newTag: 0.3.0}
