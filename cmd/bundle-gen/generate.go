package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newGenerate() *cobra.Command {
	var options generator.GenerateOptions
	cmd := &cobra.Command{
		Use:   "generate [DIR...]",
		Short: "Write every bundle of each service",
		Long: `Write every bundle of the service in each DIR, which holds a bundle-gen.yaml.
DIR defaults to the current folder.`,
		Example: `  bundle-gen generate
  bundle-gen generate --version v1.2.3 --image example.com/acme/widget
  bundle-gen generate --check services/widget services/gadget`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			var worst exitCode
			for _, dir := range dirs {
				worst = max(worst, generate(cmd, dir, options))
			}
			if worst == 0 {
				return nil
			}
			return worst
		},
	}
	cmd.Flags().BoolVar(&options.Check, "check", false, "write nothing; print a diff and exit 1 if a file is changed, missing or stale")
	cmd.Flags().BoolVar(&options.Force, "force", false, "overwrite files that bundle-gen did not write")
	addReleaseFlags(cmd, &options.Version, &options.Image)
	return cmd
}

func addReleaseFlags(cmd *cobra.Command, version, image *string) {
	cmd.Flags().StringVar(version, "version", "", "the version, in place of the config's")
	cmd.Flags().StringVar(image, "image", "", "the controller's image, in place of the config's; without a tag it takes the version")
}

func generate(cmd *cobra.Command, dir string, options generator.GenerateOptions) exitCode {
	result, err := generator.Generate(cmd.Context(), dir, options)
	stderr := cmd.ErrOrStderr()
	printNotes(stderr, result.Notes)
	switch changed := len(result.Written) + len(result.Removed); {
	case err != nil:
		printError(stderr, err)
		return exitBadInput
	case result.Diff != "":
		fmt.Fprint(cmd.OutOrStdout(), result.Diff)
		fmt.Fprintf(stderr, "%s: out of date; run `bundle-gen generate`\n", dir)
		return exitFinding
	case changed == 0:
		fmt.Fprintf(stderr, "%s: up to date\n", dir)
	default:
		fmt.Fprintf(stderr, "%s: wrote %s, removed %d\n", dir, files(len(result.Written)), len(result.Removed))
	}
	return 0
}

func files(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", n)
}
