package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newInit() *cobra.Command {
	var options generator.InitOptions
	var output string
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write bundle-gen.yaml for an existing operator",
		Long: `Write bundle-gen.yaml in DIR, from an operator's repository. It finds the
install there, as a kustomization, a chart or plain files, and a hand-written
chart. It says what it guessed and what it could not find, and never
overwrites a config.`,
		Example: `  bundle-gen init
  bundle-gen init --from config/overlays/release
  bundle-gen init --from charts/widget
  kustomize build config/default | bundle-gen init packaging --from -`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out, err := newFindingsOutput(cmd, output)
			if err != nil {
				return err
			}
			options.Stdin = cmd.InOrStdin()
			steps := newSteps(cmd.ErrOrStderr(), slowStep)
			options.Progress = steps.begin
			result, err := generator.Init(cmd.Context(), dirOf(args), options)
			steps.end()
			out.add("", result.Findings, err)
			if err != nil {
				return out.close(exitBadInput)
			}
			fmt.Fprintf(cmd.ErrOrStderr(),
				"wrote %s; read it, then run `bundle-gen generate`, `bundle-gen lint` and `bundle-gen verify`\n", result.Path)
			return out.close(exitFine)
		},
	}
	cmd.Flags().StringVar(&options.From, "from", "",
		"the repository, kustomization, chart, folder or YAML file to read, or - for standard input (default DIR)")
	cmd.Flags().StringVar(&options.Controller, "controller", "", "the name of the main workload, if there are several")
	addOutputFlag(cmd, &output, findingFormats...)
	return cmd
}
