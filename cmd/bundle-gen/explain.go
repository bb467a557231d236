package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newExplain() *cobra.Command {
	var options generator.ExplainOptions
	cmd := &cobra.Command{
		Use:   "explain [DIR]",
		Short: "Show what an install may do, and where",
		Long: `Show the permissions of one install of the service in DIR, each with the marker
or file that it came from, and what keeps a tenant from installing it.`,
		Example: `  bundle-gen explain --install-scope namespace -n ops --watch-namespace a,b
  bundle-gen explain -f charts/widget --values production.yaml
  bundle-gen explain -o mermaid`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := generator.Explain(cmd.Context(), strings.Join(args, ""), options)
			return printResult(cmd, result, err)
		},
	}
	addInstallFlags(cmd, &options.RenderOptions)
	addFileFlag(cmd, &options.Files)
	addValuesFlag(cmd, &options.Values)
	addOutputFlag(cmd, &options.Output, "text", "markdown", "json", "mermaid")
	return cmd
}
