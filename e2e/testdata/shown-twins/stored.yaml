---
{apiVersion: example.com/v1, kind: AppCatalog, metadata: {name: stable}, spec: {url: "https://example.com/charts"}}
---
{apiVersion: example.com/v1, kind: App, metadata: {name: web, namespace: org-a}, spec: {catalog: stable}}
