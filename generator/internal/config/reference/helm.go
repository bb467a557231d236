package reference

var chart = Section{Title: "The generated chart", Keys: []Key{
	{Path: "chart", Meaning: "The generated chart's `Chart.yaml` and conventions.", Page: "helm"},
	{
		Path:    "chart.version",
		Default: "`version`",
		Meaning: "The chart's own version, also in its archive's name. `appVersion` and the image stay at `version`.",
	},
	{Path: "chart.description", Default: "`Installs <chart>.`", Meaning: "The description in `Chart.yaml`."},
	{Path: "chart.home", Meaning: "The URL of the project's home page."},
	{Path: "chart.icon", Meaning: "The URL of the chart's icon."},
	{Path: "chart.kubeVersion", Meaning: "The Kubernetes versions that the chart supports, such as `>=1.30.0-0`."},
	{Path: "chart.keywords", Meaning: "The keywords in `Chart.yaml`."},
	{Path: "chart.sources", Meaning: "The URLs of the project's source code."},
	{Path: "chart.maintainers", Meaning: "The maintainers in `Chart.yaml`."},
	{Path: "chart.maintainers[].name", Meaning: "The maintainer's name. Required."},
	{Path: "chart.maintainers[].email", Meaning: "The maintainer's email address."},
	{Path: "chart.maintainers[].url", Meaning: "The maintainer's URL."},
	{Path: "chart.annotations", Meaning: "The annotations in `Chart.yaml`."},
}}

var keptChart = Section{Title: "A chart that you keep", Keys: []Key{
	{
		Path:    "keptChart",
		Meaning: "A hand-written chart, which bundle-gen checks and can generate partials for.",
		Page:    "keeping-a-chart",
	},
	{Path: "keptChart.path", Meaning: "The chart's folder."},
	{Path: "keptChart.values", Meaning: "The values for every install that is checked: a map, or the path of a file."},
	{
		Path: "keptChart.namespaceValues",
		Meaning: "The values that go on top in namespace scope: a map, or the path of a file. " +
			"Its strings can use `[[ .Namespace ]]`, `[[ .WatchList ]]` and `[[ .Watched ]]`.",
	},
	{
		Path:    "keptChart.partials",
		Default: "`false`",
		Meaning: "Write named templates for the roles, CRDs, webhooks and watch setting into the chart.",
	},
	{
		Path: "keptChart.crds",
		Meaning: "A folder of the chart, usually `crds`, that gets the CRDs as plain files in place of a partial. " +
			"`false` writes them nowhere, so the chart keeps its own.",
	},
}}

var imitation = Section{Title: "Replacing a chart", Keys: []Key{
	{Path: "chart.name", Default: "`name`", Meaning: "The name of the chart and of its helpers."},
	{
		Path:    "chart.names",
		Default: "`fixed`",
		Meaning: "`release` derives the objects' names from the release's name, as `helm create` does.",
		Page:    "fleets",
	},
	{
		Path:    "chart.openSchema",
		Default: "`false`",
		Meaning: "Make the values' schema accept unknown keys, and strings of any form.",
	},
	{
		Path:    "chart.ignoreWatchInCluster",
		Default: "`false`",
		Meaning: "In cluster scope, `watchNamespace` gives a warning in the release's notes in place of an error.",
	},
	{Path: "chart.notes", Meaning: "More paragraphs for the release's notes."},
	{Path: "chart.notes[].text", Meaning: "The paragraph."},
	{Path: "chart.notes[].when", Default: "always", Meaning: "The condition under which it is printed."},
	{
		Path:    "chart.patches",
		Meaning: "Patches for the chart alone, whose strings may contain Helm's `{{ }}` actions.",
		Page:    "fleets",
	},
	{
		Path:    "chart.patches[].target",
		Meaning: "The objects to patch, as `Kind/name` in the sources, where either may contain `*`.",
	},
	{
		Path:    "chart.patches[].scope",
		Default: "both",
		Meaning: "Apply the patch only in `cluster` or only in `namespace` scope.",
	},
	{Path: "chart.patches[].when", Default: "always", Meaning: "The condition under which the patch applies."},
	{Path: "chart.patches[].patch", Meaning: "A part of an object, to merge into the target."},
	{
		Path: "chartOnly",
		Meaning: "Keys that are merged over this file's for the chart alone: `chart`, `controller`, `fileNames`, " +
			"`grants`, `keepNames`, `namespaceScope`, `patches`, `references`, `splitRoles`, `templates` and `values`.",
		Page: "fleets",
	},
	{
		Path:    "splitRoles",
		Default: "`true`",
		Meaning: "`false` keeps each ClusterRole whole in cluster scope, and does not split it into tiers.",
	},
	{
		Path:    "namespaceScope.suffix",
		Default: "`true`",
		Meaning: "`false` leaves `.<namespace>` off the names in the cluster part, " +
			"so two installs need different names.",
	},
	{
		Path:    "bareVersion",
		Default: "`false`",
		Meaning: "Drop the version's leading `v` from the image's tag and `appVersion` too.",
	},
	{
		Path: "fileNames",
		Meaning: "By `Kind/name` with `*`, an object's file name without `.yaml`, or a `folder/`. " +
			"The longest pattern wins. Only roles and bindings can share a file.",
	},
	{
		Path:    "output.holds",
		Meaning: "Sources that are inside an output folder on purpose. Nothing is written or deleted there.",
	},
}}
