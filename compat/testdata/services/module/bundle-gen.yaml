apiVersion: bundle-gen/v1
name: stove
version: 2.1.0
image: example.com/stove
sources: {manifests: [install.yaml]}
watch: {env: WATCH_NAMESPACE, ownNamespace: true}
chart:
  home: https://example.com/stove
  icon: https://example.com/stove.svg
  sources: [https://example.com/stove.git]
defaultConfig: {kind: Stove, spec: {heat: 3}, singleton: true}
olm: {replaces: 2.0.0, channels: [stable, fast]}
kyma: {team: kyma/kitchen, channels: [regular, fast], beta: true}
