# yaml-language-server: $schema=.bundle-gen.schema.json
apiVersion: bundle-gen/v1
name: [[ .Name ]]
[[- with .Preset ]]
preset: [[ . ]]
[[- end ]]
[[- if .Version ]]
version: [[ .Version ]]
[[- else if not .OLM ]]
# version: 0.1.0   # the chart's version; a pipeline can pass --version instead
[[- end ]]
[[- with .Image ]]
image: [[ . ]]   # without a tag, it takes the version
[[- end ]]

[[- if not .Preset ]]
sources:
[[- end ]]
[[- if and .Go .GoLeftOut ]]
  # Left out: [[ .GoLeftOut ]].
  # go: [[ .Go ]]
[[- else if .Go ]]
  go: [[ .Go ]]
[[- end ]]
[[- with .OLM ]]
  olm: [[ . ]]
[[- end ]]
[[- with .Chart ]]
  chart: [[ . ]]
[[- end ]]
[[- with .Manifests ]]
  manifests: [[ . ]]
[[- end ]]
[[- if and .Markers (not .GoLeftOut) ]]
markers: [[ .Markers ]]   # controller-gen's options, from the Makefile
[[- end ]]
[[- with .Controller ]]
controller: [[ . ]]   # the main workload
[[- end ]]
[[- with .KeptChart ]]

# The chart that you keep by hand. `lint` and `verify` check it, and none is generated.
keptChart:
  path: [[ . ]]
[[- if $.Partials ]]
  partials: true   # write templates/_bundle-gen*.tpl there, for its templates to include
[[- end ]]
[[- if $.LeavesCRDs ]]
  crds: false   # the chart keeps its own CRDs[[ with $.CRDFolder ]]; `crds: [[ . ]]` writes them into that folder instead[[ end ]]
[[- end ]]
[[- if $.NamespaceValues ]]
  namespaceValues: [[ $.NamespaceValues ]]   # these put it into namespace scope
[[- else if $.OffersNamespaces ]]
  # Its values that put it into namespace scope, so that this is checked too. For example:
  # namespaceValues: {installScope: namespace, watchNamespace: "[[ "[[ .WatchList ]]" ]]"}
[[- end ]]
[[- end ]]
[[- if .Switch ]]

# The binary watches all namespaces, or with this switch only its own.
namespaceScope:
  [[ .Switch ]]
[[- else if and .HasController (not .Preset) (not .OLM) ]]

# How the binary is told which namespaces to watch. Namespace scope needs it.
[[- if .WatchKey ]]
watch:
  [[ .WatchKey ]]: [[ .WatchValue ]]
  # ownNamespace: true   # if it always watches its own namespace as well
[[- else ]]
# watch:
#   env: WATCH_NAMESPACE   # or  flag: --watch-namespace
[[- end ]]
[[- end ]]
[[- with .InstallModes ]]
[[- if not $.Switch ]]

# No MultiNamespace: init saw no sign that the binary splits a list of namespaces.
[[- end ]]
installModes: [[ . ]]
[[- end ]]
[[- if .Main ]]

# The controller's Go package, which `bundle-gen verify` builds and runs.
verify:
  main: [[ .Main ]]
[[- else if .HasController ]]

# `bundle-gen verify` builds and runs the controller. init found no Go package for it.
# verify:
#   main: ./cmd
[[- end ]]
[[- with .ClusterNeeds ]]

# The controller has cluster-wide access to [[ . ]].
# In namespace scope, a cluster admin must grant that to each tenant.
# `bundle-gen verify` shows which of these permissions your samples use.
[[- end ]]
[[- with .KeepNames ]]

# The Go source mentions these names, so no install may change them.
keepNames: [[ . ]]
[[- end ]]
[[- with .Certificates ]]

# The chart generates a certificate on each run, which no other format can.
certificates: [[ . ]]
[[- end ]]
[[- with .Patches ]]

# What no bundle could hold as the sources have it.
patches:
[[- range . ]]
- [[ . ]]
[[- end ]]
[[- end ]]
[[- with .CRDs ]]

# Without this, a release of the chart is too large for Helm to store.
crds: [[ . ]]
[[- end ]]
[[- with .Output ]]

# The default folders hold other files.
output: [[ . ]]
[[- end ]]
