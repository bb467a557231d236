resources: [../crd, ../rbac, ../controller]
