package main

import (
	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newDiff() *cobra.Command {
	var options generator.DiffOptions
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Find what breaks an upgrade, and the permissions gained and lost",
		Long: `Compare two installs. Each is a service's folder, a chart, a YAML file, or
git:REVISION with an optional :PATH. Two services are compared in every mode,
unless the flags choose one. What breaks an upgrade exits with 1.`,
		Example: `  bundle-gen diff git:v1.2.0 . --fail-on widening -o markdown
  bundle-gen diff git:v1.2.0 charts/widget --values production.yaml
  bundle-gen diff . . --old-install-scope cluster --install-scope namespace --removed`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := generator.Diff(cmd.Context(), args[0], args[1], options)
			return printResult(cmd, result, err)
		},
	}
	addInstallFlags(cmd, &options.RenderOptions)
	addOutputFlag(cmd, &options.Output, "text", "markdown", "json", "github")
	addValuesFlag(cmd, &options.Values)
	flags := cmd.Flags()
	flags.StringArrayVar(&options.OldValues, "old-values", nil, "a `file` of values for OLD, if they are not NEW's")
	flags.StringSliceVar(&options.FailOn, "fail-on", nil, "`widening`: also exit with 1 on a gained permission")
	flags.BoolVar(&options.Removed, "removed", false, "print the objects to delete afterwards, for kubectl delete -f")
	flags.StringVar(&options.OldInstallScope, "old-install-scope", "", "OLD's scope, if it is not NEW's")
	flags.StringVar(&options.OldNamespace, "old-namespace", "", "OLD's install namespace, if it is not NEW's")
	flags.StringArrayVar(&options.OldWatchNamespaces, "old-watch-namespace", nil,
		"the `namespaces` that OLD watches, if they are not NEW's")
	return cmd
}
