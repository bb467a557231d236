{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: stores.example.com}, spec: {group: example.com, scope: Cluster,
  names: {kind: Store, plural: stores}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: orders.example.com}, spec: {group: example.com, scope: Namespaced,
  names: {kind: Order, plural: orders}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
  properties: {spec: {type: object, properties: {store: {type: string}}}}}}}]}}
