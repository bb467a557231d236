package reference

var overlays = Section{Title: "Kustomize overlays", Keys: []Key{
	{Path: "overlays", Meaning: "More overlays to generate, by name. Each is one install.", Page: "kustomize"},
	{
		Path:    "overlays.*.installScope",
		Default: "`namespace` with `watchNamespace`, else the service's default",
		Meaning: "`cluster` or `namespace`.",
	},
	{Path: "overlays.*.namespace", Default: "`namespace`", Meaning: "The install namespace."},
	{
		Path:    "overlays.*.watchNamespace",
		Default: "the install namespace",
		Meaning: "The namespaces to watch in namespace scope.",
	},
	{Path: "overlays.*.parts", Default: "all", Meaning: "The parts to include: `crds`, `cluster` and `controller`."},
	{
		Path:    "overlays.*.createNamespace",
		Default: "`false`",
		Meaning: "Include the Namespace object of the install namespace.",
	},
	{
		Path:    "overlays.*.aggregatedRoles",
		Default: "`false`",
		Meaning: "Extend the built-in view, edit and admin roles to the service's resources.",
	},
	{
		Path:    "overlays.*.installerRole",
		Default: "`false`",
		Meaning: "Add a ClusterRole with what the built-in admin role lacks to install the controller part.",
	},
}}

var olm = Section{Title: "OLM", Keys: []Key{
	{Path: "olm", Meaning: "Generate an OLM bundle; `olm: {}` is enough.", Page: "olm"},
	{Path: "olm.package", Default: "`name`", Meaning: "The name of the package."},
	{
		Path:    "olm.channels",
		Default: "`defaultChannel`, else `[stable]`",
		Meaning: "The channels that have this release.",
	},
	{Path: "olm.defaultChannel", Default: "the first channel", Meaning: "The package's default channel."},
	{Path: "olm.replaces", Meaning: "The release that this one upgrades from, as a version or a CSV's name."},
	{Path: "olm.skips", Meaning: "Releases that this one skips, as versions or CSV names."},
	{
		Path:    "olm.skipRange",
		Meaning: "A range of versions that can upgrade straight to this one, such as `>=1.0.0 <1.2.0`.",
	},
	{
		Path:    "olm.bundleImage",
		Default: "the controller's repository, with `-bundle`",
		Meaning: "The bundle image that the catalog names. Without a tag it takes the version.",
	},
	{
		Path:    "olm.bundleAnnotations",
		Meaning: "More entries in `metadata/annotations.yaml`, and labels in `bundle.Dockerfile`.",
	},
	{Path: "olm.installModes", Default: "`installModes`", Meaning: "Fewer modes, for this bundle alone."},
	{
		Path: "olm.base",
		Meaning: "A ClusterServiceVersion (CSV) to start from. Its listing, descriptors and examples stay; " +
			"its install, modes, webhooks and `createdAt` do not. The other keys win over it.",
	},
	{
		Path: "olm.samples",
		Meaning: "Files, patterns, folders or kustomizations for `alm-examples`. " +
			"A kind without one gets the least that its schema accepts.",
	},
	{
		Path:    "olm.omit",
		Meaning: "Objects, as `Kind/name`, to leave out of this bundle. A role takes its bindings with it.",
	},
	{Path: "olm.patches", Meaning: "Patches for this bundle alone."},
	{
		Path:    "olm.patches[].target",
		Default: "the kind and name in a strategic merge patch",
		Meaning: "The objects to patch, as `Kind/name`, where either may contain `*`.",
	},
	{Path: "olm.patches[].scope", Meaning: "Not allowed here, since an OLM bundle is the same in every scope."},
	{
		Path:    "olm.patches[].patch",
		Meaning: "The patch itself: a list is a JSON patch, and a map a strategic merge patch. Not with `path`.",
	},
	{Path: "olm.patches[].path", Meaning: "A file with the patch. Not with `patch`."},
	{Path: "olm.displayName", Default: "`name`", Meaning: "The operator's name in a catalog."},
	{
		Path:    "olm.description",
		Default: "`chart.description`, else `Installs <name>.`",
		Meaning: "The operator's description in a catalog.",
	},
	{Path: "olm.provider", Meaning: "Who publishes the operator."},
	{Path: "olm.provider.name", Default: "`name`", Meaning: "The provider's name."},
	{Path: "olm.provider.url", Meaning: "The provider's URL."},
	{Path: "olm.icon", Meaning: "The path of an SVG, PNG, JPEG or GIF file."},
	{Path: "olm.keywords", Default: "`chart.keywords`", Meaning: "The keywords in the CSV."},
	{Path: "olm.links", Default: "`chart.home`", Meaning: "The links in the CSV."},
	{Path: "olm.links[].name", Meaning: "The link's text."},
	{Path: "olm.links[].url", Meaning: "The link's URL."},
	{
		Path:    "olm.maintainers",
		Default: "those of `chart.maintainers` with an email address",
		Meaning: "The maintainers in the CSV.",
	},
	{Path: "olm.maintainers[].name", Meaning: "The maintainer's name."},
	{Path: "olm.maintainers[].email", Meaning: "The maintainer's email address."},
	{Path: "olm.maintainers[].url", Meaning: "Left out of the CSV, which has no such field."},
	{Path: "olm.maturity", Meaning: "The CSV's maturity, such as `alpha` or `stable`."},
	{
		Path:    "olm.minKubeVersion",
		Meaning: "The oldest Kubernetes version that the operator supports, such as `1.30.0`.",
	},
	{Path: "olm.capabilities", Default: "`Basic Install`", Meaning: "The operator's capability level."},
	{Path: "olm.categories", Meaning: "The operator's categories on OperatorHub."},
	{Path: "olm.annotations", Meaning: "More annotations on the CSV."},
	{Path: "olm.labels", Meaning: "More labels on the CSV."},
}}

var kyma = Section{Title: "Kyma", Keys: []Key{
	{Path: "kyma", Meaning: "Generate a Kyma module.", Page: "kyma"},
	{
		Path:    "kyma.name",
		Default: "`kyma-project.io/module/<name>`",
		Meaning: "The module's name. A bare name takes that prefix.",
	},
	{
		Path:    "kyma.repository",
		Default: "the first of `chart.sources`",
		Meaning: "The https URL of the source repository. Required.",
	},
	{Path: "kyma.documentation", Default: "`chart.home`", Meaning: "The https URL of the documentation. Required."},
	{Path: "kyma.icons", Default: "`chart.icon`", Meaning: "The module's icons. Required."},
	{Path: "kyma.icons[].name", Meaning: "The icon's name, such as `module-icon`."},
	{Path: "kyma.icons[].link", Meaning: "The icon's https URL."},
	{Path: "kyma.team", Meaning: "The team that owns the module. Required unless `securityScanEnabled` is `false`."},
	{
		Path:    "kyma.securityScanEnabled",
		Default: "`true`",
		Meaning: "Whether Kyma scans the module, as in `module-config.yaml`.",
	},
	{Path: "kyma.security", Meaning: "The path of the security scanners' config file."},
	{
		Path:    "kyma.channels",
		Default: "`[regular]`",
		Meaning: "The channels that get this version. Not with `mandatory`.",
	},
	{Path: "kyma.mandatory", Default: "`false`", Meaning: "Have Kyma install the module on every cluster."},
	{Path: "kyma.resources", Meaning: "More links for the ModuleTemplate."},
	{Path: "kyma.resources[].name", Meaning: "The link's name."},
	{Path: "kyma.resources[].link", Meaning: "The link's https URL."},
	{
		Path:    "kyma.associatedResources",
		Default: "the bundle's CRDs",
		Meaning: "The kinds of resource that belong to the module.",
	},
	{Path: "kyma.associatedResources[].group", Meaning: "The API group, which cannot be the core group."},
	{Path: "kyma.associatedResources[].version", Meaning: "The API version."},
	{Path: "kyma.associatedResources[].kind", Meaning: "The kind."},
	{Path: "kyma.labels", Meaning: "More labels on the ModuleTemplate."},
	{Path: "kyma.annotations", Meaning: "More annotations on the ModuleTemplate."},
	{Path: "kyma.requiresDowntime", Default: "`false`", Meaning: "An upgrade to this version needs downtime."},
	{Path: "kyma.internal", Default: "`false`", Meaning: "Mark the module as internal."},
	{Path: "kyma.beta", Default: "`false`", Meaning: "Mark the module as beta."},
	{
		Path:    "kyma.installScope",
		Default: "`namespace` with `watchNamespace`, else the service's default",
		Meaning: "The scope of the module's install: `cluster` or `namespace`.",
	},
	{Path: "kyma.namespace", Default: "`namespace`", Meaning: "The module's install namespace."},
	{
		Path:    "kyma.watchNamespace",
		Default: "the install namespace",
		Meaning: "The namespaces that the module watches in namespace scope.",
	},
}}
