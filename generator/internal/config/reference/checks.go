package reference

var checks = Section{Title: "Lint and verify", Keys: []Key{
	{Path: "lint", Meaning: "Settings for `lint`, and the findings that every command ignores.", Page: "lint"},
	{
		Path:    "lint.samples",
		Default: "the files that the kustomization in `config/samples` lists, or else all there",
		Meaning: "Custom resources to check against their CRDs. `olm.samples` are checked too.",
	},
	{Path: "lint.ignore", Meaning: "Findings not to report.", Page: "findings"},
	{Path: "lint.ignore[].rule", Meaning: "The id of a lint rule, a note or a finding of `verify`. Required."},
	{
		Path:    "lint.ignore[].object",
		Default: "any",
		Meaning: "Ignore it only for these objects, as `Kind/name` with `*`.",
	},
	{Path: "lint.ignore[].reason", Meaning: "Why the finding is acceptable. Required."},
	{Path: "verify", Meaning: "Settings for `verify`. None of them changes a bundle.", Page: "verify"},
	{
		Path:    "verify.main",
		Meaning: "The controller's main package, such as `./cmd`. Without it or `--binary`, `verify` only installs.",
	},
	{Path: "verify.args", Meaning: "Arguments after the container's own."},
	{Path: "verify.env", Meaning: "Environment variables that win over the container's, by name."},
	{Path: "verify.files", Meaning: "By a path in the container, a file or folder to copy there."},
	{
		Path: "verify.manifests",
		Meaning: "Files, patterns, folders or kustomizations with what the cluster must have first, " +
			"such as other projects' CRDs.",
	},
	{
		Path:    "verify.samples",
		Default: "`lint.samples`",
		Meaning: "Custom resources to create, to which the controller must react.",
	},
}}
