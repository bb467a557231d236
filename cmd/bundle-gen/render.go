package main

import (
	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newRender() *cobra.Command {
	var options generator.RenderOptions
	cmd := &cobra.Command{
		Use:   "render [DIR]",
		Short: "Print one install as plain YAML",
		Long:  "Print one install of the service in DIR as plain YAML, in an order that applies.",
		Example: `  bundle-gen render --create-namespace | kubectl apply --server-side -f -
  bundle-gen render --install-scope namespace -n ops --watch-namespace team-a,team-b
  bundle-gen render --install-scope namespace -n team-a --parts controller
  bundle-gen render --config extension.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Stdin = cmd.InOrStdin()
			result, err := generator.Render(cmd.Context(), dirOf(args), options)
			return printResult(cmd, result.YAML, result.Notes, err)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.InstallScope, "install-scope", "", "cluster or namespace (default cluster, if the service offers it)")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "the install namespace (default the service's)")
	flags.StringArrayVar(&options.WatchNamespaces, "watch-namespace", nil, "in namespace scope, the `namespaces` to watch, separated by commas (default the install namespace)")
	flags.StringArrayVar(&options.Parts, "parts", nil, "the `parts` to print, separated by commas (default crds,cluster,controller)")
	flags.BoolVar(&options.CreateNamespace, "create-namespace", false, "also print the install namespace's Namespace")
	flags.BoolVar(&options.AggregatedRoles, "aggregated-roles", false, "extend the built-in view, edit and admin roles to the service's resources")
	flags.BoolVar(&options.InstallerRole, "installer-role", false, "add a ClusterRole with what the built-in admin role lacks to install the controller part")
	flags.StringVar(&options.Config, "config", "", "a `file` with a ClusterExtension or its inline config, which chooses the install as OLM v1 would; - reads standard input")
	addReleaseFlags(cmd, &options.Version, &options.Image)
	return cmd
}
