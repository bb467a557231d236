package reference

var scopes = Section{Title: "Scopes and permissions", Keys: []Key{
	{Path: "watch", Meaning: "How the controller is told which namespaces to watch.", Page: "scopes"},
	{
		Path:    "watch.env",
		Meaning: "The environment variable that takes the namespaces, separated by commas. Not with `flag`.",
	},
	{
		Path:    "watch.flag",
		Meaning: "The flag that takes them, with its dashes, such as `--watch-namespace`. Not with `env`.",
	},
	{Path: "watch.annotation", Meaning: "A pod annotation that takes them, alone or beside `env` or `flag`."},
	{
		Path:    "watch.ownNamespace",
		Default: "`false`",
		Meaning: "The controller always watches its own namespace too, and so gets its permissions there.",
	},
	{
		Path: "installModes",
		Default: "all four with `watch`, else `[AllNamespaces]`; " +
			"`[OwnNamespace]` if the sources grant the custom resources by Role only",
		Meaning: "The modes that the service offers: `AllNamespaces`, `OwnNamespace`, " +
			"`SingleNamespace` and `MultiNamespace`. The last two need `watch`.",
		Page: "scopes",
	},
	{Path: "namespaceScope", Meaning: "What else changes in namespace scope.", Page: "scopes"},
	{Path: "namespaceScope.args", Meaning: "Arguments for the controller's container in namespace scope."},
	{
		Path:    "namespaceScope.env",
		Meaning: "Environment variables for the controller's container in namespace scope, by name.",
	},
	{
		Path: "namespaceScope.drop",
		Meaning: "Cluster-wide permissions to leave out in namespace scope, such as `nodes`, `nodes/proxy`, " +
			"`clusterwidgets.acme.io` or `/metrics`. Subresources go with their resource. " +
			"A bare plural means the core group's if there is one, else any group's.",
	},
	{
		Path:    "namespaceScope.limitClusterWrites",
		Default: "`true`",
		Meaning: "Limit writes on webhook configurations, APIServices and CRDs to the bundle's own.",
	},
	{
		Path:    "tiers",
		Default: "`split` for each role",
		Meaning: "By a ClusterRole's name, where its rules apply in namespace scope. " +
			"`split` grants those for namespaced resources in the watched namespaces, and the rest cluster-wide. " +
			"`cluster` grants all cluster-wide, `namespaced` only those for namespaced resources, and `none` nothing.",
		Page: "scopes",
	},
	{
		Path: "resourceScopes",
		Meaning: "`Cluster` or `Namespaced` by `plural.group`, for kinds that are neither the bundle's nor built in. " +
			"`\"*.acme.io\"` covers that group and those below it.",
	},
	{
		Path: "grants",
		Meaning: "More roles for the controller, whose rules can depend on values and on the number of watched " +
			"namespaces.",
		Page: "customising",
	},
	{Path: "grants[].name", Meaning: "The name of the role and of its binding."},
	{
		Path:    "grants[].in",
		Default: "`watched`",
		Meaning: "Where the rules apply: in the `watched` namespaces, in the `install` namespace, or `cluster`-wide.",
	},
	{Path: "grants[].rules", Meaning: "RBAC rules. The role exists only while at least one of them applies."},
	{
		Path:    "grants[].rules[].when",
		Default: "always",
		Meaning: "The condition under which the rule applies, such as `values.nodeAware && watched != 1`.",
	},
	{Path: "grants[].rules[].apiGroups", Meaning: "The rule's API groups; `\"\"` is the core group."},
	{Path: "grants[].rules[].resources", Meaning: "The rule's resources, as lower-case plurals."},
	{
		Path:    "grants[].rules[].resourceNames",
		Meaning: "The names to which the rule is limited. No scope or prefix changes them.",
	},
	{
		Path:    "grants[].rules[].nonResourceURLs",
		Meaning: "URL paths, in place of `apiGroups` and `resources`. They need `in: cluster`.",
	},
	{Path: "grants[].rules[].verbs", Meaning: "The rule's verbs."},
}}

var names = Section{Title: "Names and references", Keys: []Key{
	{
		Path: "keepNames",
		Meaning: "Objects, as `Kind/name`, whose names no scope, override or prefix may change. " +
			"List those whose names are hard-coded in the controller.",
		Page: "adopting",
	},
	{
		Path: "references",
		Meaning: "Whether an environment variable or an argument that equals an object's name, " +
			"or the install namespace, changes with it.",
		Page: "adopting",
	},
	{Path: "references.guess", Default: "`true`", Meaning: "Treat such values as references, with a note for each."},
	{Path: "references.ignore", Meaning: "Environment variables and flags that are never references."},
	{
		Path:    "references.confirm",
		Meaning: "Environment variables and flags for which the guess is right, and needs no note.",
	},
}}
