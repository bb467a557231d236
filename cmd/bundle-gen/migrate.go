package main

import (
	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newMigrate() *cobra.Command {
	var options generator.MigrateOptions
	cmd := &cobra.Command{
		Use:   "migrate [DIR] -f FILE",
		Short: "Print the namespaced twins of stored resources",
		Long: `Read resources as kubectl prints them, and print their twins and the updated
referrers, for kubectl apply. It talks to no cluster, and deletes nothing.`,
		Example: `  kubectl get appcatalogs,catalogs,apps -A -o yaml | bundle-gen migrate -f - -n platform
  bundle-gen migrate -f stored.yaml -n platform --only patches | sh
  kubectl get appcatalogs,catalogs,apps -A -o yaml | bundle-gen migrate -f - --report`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Stdin = cmd.InOrStdin()
			result, err := generator.Migrate(cmd.Context(), dirOf(args), options)
			return printResult(cmd, result, err)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&options.Files, "filename", "f", nil,
		"a `file` with resources, in YAML or JSON; - reads standard input")
	flags.StringVar(&options.NamespaceMap, "namespace-map", "",
		"a `file` that maps an original's name, or Kind/name, to its twin's namespace")
	flags.StringVar(&options.NamespaceLabel, "namespace-label", "",
		"the `label` whose value is the namespace, for originals that are not in the map")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "the namespace for all others")
	flags.StringVar(&options.Only, "only", "",
		"print only the `twins`, or only patches: kubectl commands that change just the referrers' fields")
	flags.BoolVar(&options.Status, "status", false, "copy each original's status to its twin")
	flags.BoolVar(&options.Report, "report", false,
		"list who refers to what, and exit with 1 while a referrer depends on an original")
	return cmd
}
