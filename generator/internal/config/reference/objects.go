package reference

var webhooksAndCRDs = Section{Title: "Webhooks and CRDs", Keys: []Key{
	{
		Path:    "certificates",
		Default: "`auto`",
		Meaning: "Who provides the webhooks' serving certificate. `cert-manager` adds an Issuer and a Certificate, " +
			"`none` adds nothing, and `auto` uses cert-manager unless the sources handle the certificate.",
		Page: "webhooks",
	},
	{
		Path:    "withoutWebhooks",
		Default: "`env: {ENABLE_WEBHOOKS: \"false\"}`",
		Meaning: "How the chart tells the controller that its webhooks are off.",
		Page:    "webhooks",
	},
	{Path: "withoutWebhooks.args", Meaning: "Arguments that turn the controller's webhooks off."},
	{Path: "withoutWebhooks.env", Meaning: "Environment variables that turn them off, by name."},
	{Path: "crds", Meaning: "How the CRDs are shipped.", Page: "crds"},
	{
		Path:    "crds.placement",
		Default: "`templates`",
		Meaning: "Where the chart has them: in its `templates`, in Helm's `crds/` `folder`, " +
			"or in a `chart` of their own.",
	},
	{
		Path:    "crds.keep",
		Default: "`true`",
		Meaning: "The default of the chart's value `crds.keep`, which keeps the CRDs when the release is uninstalled.",
	},
	{
		Path:    "crds.stripDescriptions",
		Default: "`false`",
		Meaning: "Remove the descriptions from the CRDs' schemas. That makes them smaller, " +
			"and empties `kubectl explain`.",
	},
	{
		Path: "defaultConfig",
		Meaning: "A custom resource that configures the controller, and ships with every install. Give `file`, " +
			"or `kind` and `spec`.",
	},
	{Path: "defaultConfig.file", Meaning: "A file with the one resource."},
	{Path: "defaultConfig.kind", Meaning: "The resource's kind, whose CRD must be in the bundle."},
	{Path: "defaultConfig.apiVersion", Default: "the CRD's stored version", Meaning: "The resource's apiVersion."},
	{Path: "defaultConfig.spec", Meaning: "The resource's spec."},
	{
		Path:    "defaultConfig.name",
		Default: "the file's, else `default`",
		Meaning: "The resource's name. No override or prefix changes it.",
	},
	{
		Path:    "defaultConfig.namespace",
		Default: "the file's, else the install namespace",
		Meaning: "The resource's namespace, if its kind is namespaced.",
	},
	{
		Path:    "defaultConfig.singleton",
		Default: "`false`",
		Meaning: "Make the CRD refuse to create a resource of any other name. It needs Kubernetes 1.30.",
	},
}}

var customising = Section{Title: "Values, patches and templates", Keys: []Key{
	{
		Path:    "values",
		Meaning: "Chart values of your own. Each one's default applies in every format.",
		Page:    "customising",
	},
	{Path: "values[].path", Meaning: "The value's keys, separated by dots, such as `log.level`."},
	{
		Path:    "values[].default",
		Meaning: "The default, which replaces what the sources have. Required, except with `renames`.",
	},
	{
		Path:    "values[].type",
		Default: "that of the default",
		Meaning: "`string`, `integer`, `number`, `boolean`, `list` or `map`.",
	},
	{Path: "values[].enum", Meaning: "The strings that are allowed."},
	{Path: "values[].description", Meaning: "The value's comment in `values.yaml`, its schema and the chart's README."},
	{Path: "values[].flag", Meaning: "The flag that the value sets, with its dashes."},
	{Path: "values[].env", Meaning: "The environment variable that the value sets."},
	{
		Path:    "values[].join",
		Default: "a flag is repeated, and a variable has commas",
		Meaning: "The separator that joins a list or a map into one string.",
	},
	{
		Path:    "values[].explicit",
		Default: "`false`",
		Meaning: "Always pass a boolean flag, as `--flag=true` or `--flag=false`.",
	},
	{
		Path:    "values[].viaEnv",
		Default: "`false`",
		Meaning: "With both `flag` and `env`, pass the flag `$(VARIABLE)`. Not for a boolean.",
	},
	{
		Path:    "values[].when",
		Default: "always",
		Meaning: "A condition over values. The flag, and an environment variable that the sources lack, " +
			"exist only while it is true.",
	},
	{
		Path:    "values[].workload",
		Default: "the controller",
		Meaning: "The workload that gets `flag` and `env`, as `name` or `Kind/name`.",
	},
	{
		Path:    "values[].container",
		Default: "the workload's main container",
		Meaning: "The container that gets `flag` and `env`.",
	},
	{Path: "values[].field", Meaning: "A field of an object that the value sets."},
	{Path: "values[].field.object", Meaning: "The object, as `Kind/name`."},
	{
		Path:    "values[].field.path",
		Meaning: "A JSON pointer to the field, such as `/spec/type`. The map around the field must exist.",
	},
	{
		Path: "values[].enables",
		Meaning: "Objects, as `Kind/name`, that exist only while this boolean is true. Not the controller, " +
			"a ServiceAccount, a CRD, or a ClusterRole or its bindings.",
	},
	{Path: "values[].renames", Meaning: "A standard value, or a group such as `image`, that moves to `path`."},
	{Path: "patches", Meaning: "Changes to objects, in every format.", Page: "customising"},
	{
		Path:    "patches[].target",
		Default: "the kind and name in a strategic merge patch",
		Meaning: "The objects to patch, as `Kind/name`, where either may contain `*`.",
	},
	{
		Path:    "patches[].scope",
		Default: "both",
		Meaning: "Apply the patch only in `cluster` or only in `namespace` scope.",
	},
	{
		Path:    "patches[].patch",
		Meaning: "The patch itself: a list is a JSON patch, and a map a strategic merge patch. Not with `path`.",
	},
	{Path: "patches[].path", Meaning: "A file with the patch. Not with `patch`."},
	{
		Path: "templates",
		Meaning: "Folders of Go templates that add objects, or replace bundle-gen's own templates. " +
			"A later folder wins.",
		Page: "customising",
	},
}}
