apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stores.market.example.com}
spec:
  group: market.example.com
  scope: Cluster
  names: {kind: Store, plural: stores}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              parent-store: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: orders.market.example.com}
spec:
  group: market.example.com
  scope: Namespaced
  names: {kind: Order, plural: orders}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              store: {type: string}
              storeNamespace: {type: string, nullable: true}
              keys: {type: array, items: {type: string}}
              keyRef:
                type: object
                properties:
                  kind: {type: string}
                  name: {type: string}
              routes:
                type: array
                nullable: true
                items:
                  type: object
                  properties:
                    stops:
                      type: array
                      nullable: true
                      items:
                        type: object
                        properties:
                          name: {type: string}
