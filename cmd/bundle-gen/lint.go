package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newLint() *cobra.Command {
	var options generator.LintOptions
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Find broken objects and excessive permissions in a service's installs",
		Long: `Check the service in DIR in every mode that it offers, or the one install that
the flags choose, or any chart or rendered YAML. An error exits with 1.`,
		Example: `  bundle-gen lint --strict
  bundle-gen lint --install-scope namespace -o github
  bundle-gen lint -f charts/widget --values production.yaml
  kustomize build config/default | bundle-gen lint -f -`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := generator.Lint(cmd.Context(), strings.Join(args, ""), options)
			if err == nil && len(result.Output) == 0 {
				defer fmt.Fprintln(cmd.ErrOrStderr(), "no findings")
			}
			return printResult(cmd, result, err)
		},
	}
	addInstallFlags(cmd, &options.RenderOptions)
	addFileFlag(cmd, &options.Files)
	addValuesFlag(cmd, &options.Values)
	addOutputFlag(cmd, &options.Output, "text", "json", "sarif", "github")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "exit with 1 on a warning too")
	cmd.Flags().StringSliceVar(&options.Ignore, "ignore", nil,
		"`rules` and notes to leave out, by id, separated by commas")
	return cmd
}
