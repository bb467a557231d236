package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newGenerate() *cobra.Command {
	var options generator.GenerateOptions
	cmd := &cobra.Command{
		Use:   "generate [DIR...]",
		Short: "Write every bundle of each service",
		Long: `Write every bundle of the service in each DIR, which holds a bundle-gen.yaml.
DIR defaults to the current folder. DIR/... stands for every service in and below it.`,
		Example: `  bundle-gen generate
  bundle-gen generate --version v1.2.3 --image example.com/acme/widget
  bundle-gen generate --check services/widget services/gadget
  bundle-gen generate ./...`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			return generateAll(cmd, dirs, options)
		},
	}
	cmd.Flags().BoolVar(&options.Check, "check", false, "write nothing; print a diff and exit 1 if a file is changed, missing or stale")
	cmd.Flags().BoolVar(&options.Force, "force", false, "overwrite files that bundle-gen did not write")
	addReleaseFlags(cmd, &options.Version, &options.Image)
	return cmd
}

func generateAll(cmd *cobra.Command, dirs []string, options generator.GenerateOptions) error {
	stderr := cmd.ErrOrStderr()
	progress := newProgress(stderr)
	byCode := map[exitCode][]string{}
	var worst exitCode
	total, changed := 0, 0
	err := generator.GenerateAll(cmd.Context(), dirs, options, func(o generator.Outcome) {
		progress.clear()
		code := printOutcome(cmd, o)
		byCode[code], worst, total = append(byCode[code], o.Dir), max(worst, code), o.Total
		if code == 0 && len(o.Written)+len(o.Removed) > 0 {
			changed++
		}
		progress.show(o.Number, o.Total)
	})
	if total > 1 {
		summary := fmt.Sprintf("%d services: %d up to date", total, len(byCode[0])-changed)
		if !options.Check {
			summary += fmt.Sprintf(", %d written", changed)
		}
		fmt.Fprintln(stderr, summary+naming("out of date", byCode[exitFinding])+naming("failed", byCode[exitBadInput]))
	}
	if err != nil || worst == 0 {
		return err
	}
	return worst
}

func naming(state string, dirs []string) string {
	if len(dirs) == 0 {
		return ""
	}
	return fmt.Sprintf(", %d %s (%s)", len(dirs), state, strings.Join(dirs, ", "))
}

func printOutcome(cmd *cobra.Command, o generator.Outcome) exitCode {
	stderr := cmd.ErrOrStderr()
	printNotes(stderr, o.Notes)
	switch {
	case o.Err != nil:
		if printError(stderr, o.Err); o.Total > 1 {
			fmt.Fprintf(stderr, "%s: failed\n", o.Dir)
		}
		return exitBadInput
	case o.Diff != "":
		fmt.Fprint(cmd.OutOrStdout(), o.Diff)
		fmt.Fprintf(stderr, "%s: out of date; run `bundle-gen generate`\n", o.Dir)
		return exitFinding
	case len(o.Written)+len(o.Removed) == 0:
		fmt.Fprintf(stderr, "%s: up to date\n", o.Dir)
	default:
		fmt.Fprintf(stderr, "%s: wrote %s, removed %d\n", o.Dir, files(len(o.Written)), len(o.Removed))
	}
	return 0
}

func files(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", n)
}
