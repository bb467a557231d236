package reference

var service = Section{Title: "The service", Keys: []Key{
	{Path: "apiVersion", Meaning: "The format of this file: `bundle-gen/v1`."},
	{
		Path: "name",
		Meaning: "The service's name, a DNS label. It names the chart, " +
			"and starts the names of the objects that bundle-gen adds.",
	},
	{
		Path:    "version",
		Default: "`0.0.0`",
		Meaning: "A semantic version; a leading `v` is allowed. The chart's version drops the `v`, " +
			"and the image's tag keeps it.",
	},
	{
		Path:    "namespace",
		Default: "the controller's in the sources, else `<name>-system`",
		Meaning: "The default install namespace.",
	},
	{
		Path:    "image",
		Default: "the controller's in the sources",
		Meaning: "The controller's image. Without a tag or digest it takes the version. " +
			"Other containers and environment variables with the controller's image change with it; " +
			"a patch changes only the field that it names.",
	},
	{
		Path:    "controller",
		Default: "the only workload, or the only one with `image`, the watch setting or `name`",
		Meaning: "The main workload, as `name` or `Kind/name`.",
	},
	{Path: "preset", Meaning: "A built-in config to start from.", Page: "ack"},
	{Path: "extends", Meaning: "Config files to start from. This file is merged over them.", Page: "fleets"},
	{
		Path:    "data",
		Meaning: "YAML or JSON files, as `NAME: PATH`, that the strings of an extended file read as `.Data.NAME`.",
		Page:    "fleets",
	},
}}

var sources = Section{Title: "Sources", Keys: []Key{
	{Path: "sources", Meaning: "Where the install is read from. At least one source is required."},
	{
		Path: "sources.go",
		Meaning: "Go packages with kubebuilder markers: folders, `folder/...`, or import paths. " +
			"`...` includes nested modules.",
	},
	{Path: "sources.manifests", Meaning: "YAML or JSON files, patterns, folders or kustomizations."},
	{
		Path:    "sources.chart",
		Meaning: "A Helm chart to read the install from: its path, or `{path, values}`.",
		Page:    "keeping-a-chart",
	},
	{Path: "sources.chart.path", Meaning: "The chart's folder or `.tgz`."},
	{Path: "sources.chart.values", Meaning: "The values to render it with: a map, or the path of a file."},
	{
		Path: "sources.olm",
		Meaning: "The folder of an OLM bundle to read the install from. It also gives `name`, `version`, " +
			"`installModes` and `watch`.",
		Page: "olm",
	},
	{
		Path:    "sources.ignoreDependencies",
		Default: "`false`",
		Meaning: "Accept an OLM bundle that depends on others, which you then install yourself.",
	},
	{Path: "markers", Meaning: "Options for the Go markers, as controller-gen takes them."},
	{
		Path:    "markers.roleName",
		Default: "found by its name or its rules",
		Meaning: "The ClusterRole that the RBAC markers describe.",
	},
	{
		Path:    "markers.generateEmbeddedObjectMeta",
		Default: "`false`",
		Meaning: "Give embedded `ObjectMeta` fields a schema in the CRDs.",
	},
	{
		Path:    "markers.ignoreUnexportedFields",
		Default: "`false`",
		Meaning: "Leave unexported struct fields out of the CRDs.",
	},
	{
		Path:    "markers.maxDescLen",
		Default: "no limit",
		Meaning: "The longest description in a CRD's schema. `0` drops them all.",
	},
}}

var output = Section{Title: "Output", Keys: []Key{
	{Path: "output", Meaning: "The folder of each format. No two may overlap."},
	{
		Path:    "output.kustomize",
		Default: "`deploy/kustomize`",
		Meaning: "The folder of the kustomize bundle, or `false` for none.",
		Page:    "kustomize",
	},
	{
		Path:    "output.helm",
		Default: "`deploy/helm`; `false` with `sources.chart` or `keptChart`",
		Meaning: "The folder of the generated chart, or `false` for none.",
		Page:    "helm",
	},
	{
		Path:    "output.olm",
		Default: "`deploy/olm`, if there is an `olm` section",
		Meaning: "The folder of the OLM bundle, or `false` for none.",
	},
	{
		Path:    "output.kyma",
		Default: "`deploy/kyma`, if there is a `kyma` section",
		Meaning: "The folder of the Kyma module, or `false` for none.",
	},
	{
		Path:    "files",
		Meaning: "Which generated files bundle-gen may create, update and delete. The last entry that matches wins.",
		Page:    "customising",
	},
	{Path: "files[].path", Meaning: "A generated file, a folder, or a pattern with `*`, `?` and `**`."},
	{
		Path:    "files[].managementPolicies",
		Default: "`[\"*\"]` for a file without an entry",
		Meaning: "`[\"*\"]` manages the file fully. `[Observe, Create, Update]` never deletes it, `[Observe, " +
			"Create]` only writes it if it is missing, `[Observe]` only reports a difference, and `[]` ignores it.",
	},
}}
