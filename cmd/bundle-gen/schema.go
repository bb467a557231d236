package main

import (
	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of bundle-gen.yaml",
		Example: "  bundle-gen schema > .bundle-gen.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			text, err := generator.Schema()
			return printResult(cmd, generator.Result{Output: text}, err)
		},
	}
}
