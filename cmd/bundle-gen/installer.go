package main

import (
	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newInstallerRBAC() *cobra.Command {
	var options generator.InstallerOptions
	cmd := &cobra.Command{
		Use:   "installer-rbac [DIR] --service-account NAME",
		Short: "Print the least RBAC with which a ServiceAccount can install a service",
		Long: `Print the roles and bindings with which a ServiceAccount can install, upgrade
and remove one install of the service in DIR.`,
		Example: `  bundle-gen installer-rbac --service-account ci/deployer --tool helm | kubectl apply -f -
  bundle-gen installer-rbac --service-account ci/deployer --values production.yaml
  bundle-gen installer-rbac --service-account installer --tool olm --config extension.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := generator.InstallerRBAC(cmd.Context(), dirOf(args), options)
			return printResult(cmd, result, err)
		},
	}
	addInstallFlags(cmd, &options.RenderOptions)
	addValuesFlag(cmd, &options.Values)
	cmd.Flags().StringVar(&options.ServiceAccount, "service-account", "",
		"the ServiceAccount: NAME in the install namespace, or NAMESPACE/NAME")
	cmd.Flags().StringSliceVar(&options.Tools, "tool", nil,
		"the `tools` that it uses: kubectl, helm, helm-wait or olm (default kubectl,helm, or helm with --values)")
	_ = cmd.MarkFlagRequired("service-account") // it exists
	return cmd
}
