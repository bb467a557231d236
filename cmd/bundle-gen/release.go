package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newRelease() *cobra.Command {
	var options generator.ReleaseOptions
	cmd := &cobra.Command{
		Use:   "release [DIR] --version V --out FOLDER",
		Short: "Lint a service, and write the files of a release",
		Long: `Lint the service in DIR, then write its install YAMLs, its packaged chart, the
other formats' archives, its images and the checksums. Only FOLDER changes.`,
		Example: `  bundle-gen release --version v1.2.3 --image example.com/acme/widget --out dist`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := generator.Release(cmd.Context(), dirOf(args), options)
			if result.Failed {
				defer fmt.Fprintln(cmd.ErrOrStderr(), "lint stopped the release, and nothing was written")
			}
			return printResult(cmd, result, err)
		},
	}
	addReleaseFlags(cmd, &options.Version, &options.Image)
	cmd.Flags().StringVar(&options.Out, "out", "", "the `folder` to write")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "stop at a lint warning too")
	return cmd
}
