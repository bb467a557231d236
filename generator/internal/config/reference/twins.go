package reference

var twins = Section{Title: "Twins and delete protection", Keys: []Key{
	{Path: "twins", Meaning: "Namespaced kinds that take the place of cluster-scoped ones.", Page: "twins"},
	{Path: "twins[].of", Meaning: "The cluster-scoped original, as `Kind` or `Kind.group`."},
	{
		Path:    "twins[].kind",
		Default: "the original's",
		Meaning: "The twin's kind. It or the group must differ from the original's.",
	},
	{Path: "twins[].group", Default: "the original's", Meaning: "The twin's API group."},
	{Path: "twins[].plural", Default: "formed from the kind", Meaning: "The twin's plural."},
	{Path: "twins[].shortNames", Meaning: "The twin's short names."},
	{
		Path:    "twins[].allowHiding",
		Default: "`false`",
		Meaning: "Accept a plural, singular or short name that the original has too. " +
			"`kubectl get` then shows only one of the two, unless you add the group.",
	},
	{
		Path:    "twins[].fallbackNamespaces",
		Default: "the referrer's own",
		Meaning: "The namespaces in which a reference without a namespace looks for the twin, in order.",
	},
	{
		Path:    "twins[].references",
		Meaning: "The fields that name an original. Each gets an optional namespace field beside it.",
	},
	{Path: "twins[].references[].kind", Meaning: "The kind that has the field."},
	{
		Path:    "twins[].references[].field",
		Meaning: "The string field, such as `spec.catalog`, or `spec.sources[].name` in each item of a list.",
	},
	{
		Path:    "twins[].references[].namespaceField",
		Default: "`namespace` beside a `name`, else `<field>Namespace`",
		Meaning: "The field for the twin's namespace.",
	},
	{
		Path:    "twins[].references[].fallbackNamespaces",
		Default: "the twin's",
		Meaning: "The namespaces in which this reference looks if its namespace field is empty.",
	},
	{
		Path:    "twins[].protect",
		Default: "`false`",
		Meaning: "Refuse to delete a twin or an original while a reference names it. It needs Kubernetes 1.30.",
	},
	{Path: "twins[].namespaces", Meaning: "More namespaces in which `protect` looks for referrers."},
	{
		Path:    "twins[].fields",
		Meaning: "The steps by which `migrate` turns an original's fields into the twin's, in order.",
	},
	{Path: "twins[].fields[].to", Meaning: "The field to fill, if it is absent. It needs `from` or `default`."},
	{Path: "twins[].fields[].from", Meaning: "The field to copy."},
	{Path: "twins[].fields[].default", Meaning: "The value to fill in."},
	{Path: "twins[].fields[].drop", Meaning: "The field to remove."},
	{
		Path:    "inUse",
		Meaning: "Kinds whose resources cannot be deleted while others refer to them. It needs Kubernetes 1.30.",
		Page:    "twins",
	},
	{
		Path: "inUse[].kind",
		Meaning: "The kind to protect: one of the service's, or a built-in one such as `Secret`. " +
			"For another project's, write `Kind.group` and give its scope under `resourceScopes`.",
	},
	{Path: "inUse[].namespaces", Meaning: "More namespaces in which to look for referrers."},
	{Path: "inUse[].references", Meaning: "The fields that name a resource of that kind."},
	{Path: "inUse[].references[].kind", Meaning: "The kind that has the field, which must be one of the service's."},
	{
		Path:    "inUse[].references[].field",
		Meaning: "The string field, such as `spec.issuerRef.name`, or `spec.secrets[]` for each string of a list.",
	},
	{
		Path:    "inUse[].references[].namespaceField",
		Default: "`namespace` beside a `name`, else `<field>Namespace`, if the CRD has that",
		Meaning: "The field with the namespace of the resource that is named.",
	},
	{
		Path:    "inUse[].references[].fallbackNamespaces",
		Default: "the referrer's own",
		Meaning: "The namespaces in which the reference looks if it names none.",
	},
	{
		Path: "managementPolicies",
		Meaning: "Add a CEL rule, to each CRD with `spec.managementPolicies`, that refuses unsupported combinations. " +
			"`{}` is enough. It needs Kubernetes 1.30.",
		Page: "twins",
	},
	{
		Path:    "managementPolicies.supported",
		Default: "Crossplane's",
		Meaning: "The combinations that are allowed, such as `[[\"*\"], [Observe]]`.",
	},
	{
		Path:    "managementPolicies.legacy",
		Meaning: "By a value of the older `spec.managementPolicy`, the list that `migrate` gives it.",
	},
}}
