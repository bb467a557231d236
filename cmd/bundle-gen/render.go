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
			result, err := generator.Render(cmd.Context(), dirOf(args), options)
			return printResult(cmd, generator.Result{Output: result.YAML, Findings: result.Findings}, err)
		},
	}
	addInstallFlags(cmd, &options)
	return cmd
}
