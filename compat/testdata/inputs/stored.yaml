{apiVersion: example.com/v1, kind: Store, metadata: {name: main}}
---
{apiVersion: example.com/v1, kind: Order, metadata: {name: o, namespace: team}, spec: {store: main}}
