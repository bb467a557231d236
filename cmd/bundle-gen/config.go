package main

import (
	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newConfig() *cobra.Command {
	var options generator.ConfigOptions
	cmd := &cobra.Command{
		Use:   "config [DIR]",
		Short: "Print a service's merged config",
		Long:  "Print the config of the service in DIR, merged with its preset and the files that it extends.",
		Example: `  bundle-gen config services/widget
  bundle-gen config --chart`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := generator.Config(cmd.Context(), dirOf(args), options)
			return printResult(cmd, generator.Result{Output: result.YAML, Findings: result.Findings}, err)
		},
	}
	cmd.Flags().BoolVar(&options.Chart, "chart", false, "print the chart's config, with chartOnly merged in")
	addReleaseFlags(cmd, &options.Version, &options.Image)
	return cmd
}
