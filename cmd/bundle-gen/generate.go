package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func newGenerate() *cobra.Command {
	var options generator.GenerateOptions
	var output string
	var verbose bool
	cmd := &cobra.Command{
		Use:   "generate [DIR...]",
		Short: "Write every bundle of each service",
		Long: `Write every bundle of the service in each DIR, a folder with a bundle-gen.yaml.
DIR defaults to the current folder. DIR/... stands for every service in and below it.

The notes of a service that is up to date are only counted; --verbose prints them.
-o json and -o github always include them.`,
		Example: `  bundle-gen generate
  bundle-gen generate --version v1.2.3 --image example.com/acme/widget
  bundle-gen generate --check services/widget services/gadget
  bundle-gen generate ./... -o json`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			out, err := newFindingsOutput(cmd, output)
			if err != nil {
				return err
			}
			out.verbose = verbose
			return generateAll(cmd, dirs, options, out)
		},
	}
	cmd.Flags().BoolVar(&options.Check, "check", false,
		"write nothing; print a diff and exit 1 if a file is changed, missing or stale")
	cmd.Flags().BoolVar(&options.Force, "force", false, "overwrite files that bundle-gen did not write")
	cmd.Flags().BoolVar(&verbose, "verbose", false, "print the notes even if nothing changed")
	addReleaseFlags(cmd, &options.Version, &options.Image)
	addOutputFlag(cmd, &output, findingFormats...)
	return cmd
}

func generateAll(cmd *cobra.Command, dirs []string, options generator.GenerateOptions, out *findingsOutput) error {
	stderr := cmd.ErrOrStderr()
	progress := newProgress(stderr)
	var counted tally
	err := generator.GenerateAll(cmd.Context(), dirs, options, func(o generator.Outcome) {
		progress.clear()
		printOutcome(cmd, o, out)
		counted.add(o)
		progress.show(o.Number, o.Total)
	})
	if counted.total > 1 {
		fmt.Fprintln(stderr, counted.summary(options.Check))
	}
	if err != nil {
		out.add("", nil, err)
		return out.close(exitBadInput)
	}
	return out.close(counted.exitCode())
}

func printOutcome(cmd *cobra.Command, o generator.Outcome, out *findingsOutput) {
	stderr := cmd.ErrOrStderr()
	// The run that wrote the files has printed these notes already.
	if isUpToDate(o) && len(o.Notes) > 0 && out.isBrief() {
		fmt.Fprintf(stderr, "%s: up to date (%s; see --verbose)\n", o.Dir, count(len(o.Notes), "note"))
		return
	}
	out.add(filepath.Join(o.Dir, "bundle-gen.yaml"), o.Findings, o.Err)
	switch {
	case o.Err != nil:
		if o.Total > 1 {
			fmt.Fprintf(stderr, "%s: failed\n", o.Dir)
		}
	case o.Diff != "":
		fmt.Fprint(out.forText(), o.Diff)
		fmt.Fprintf(stderr, "%s: out of date; run `bundle-gen generate`\n", o.Dir)
	case isUpToDate(o):
		fmt.Fprintf(stderr, "%s: up to date\n", o.Dir)
	default:
		fmt.Fprintf(stderr, "%s: wrote %s, removed %d\n", o.Dir, count(len(o.Written), "file"), len(o.Removed))
	}
}

func isUpToDate(o generator.Outcome) bool {
	return o.Err == nil && o.Diff == "" && len(o.Written)+len(o.Removed) == 0
}

// tally counts the services of a run by how they ended.
type tally struct {
	total, upToDate, written int
	outOfDate, failed        []string
}

func (t *tally) add(o generator.Outcome) {
	t.total = o.Total
	switch {
	case o.Err != nil:
		t.failed = append(t.failed, o.Dir)
	case o.Diff != "":
		t.outOfDate = append(t.outOfDate, o.Dir)
	case isUpToDate(o):
		t.upToDate++
	default:
		t.written++
	}
}

func (t *tally) exitCode() exitCode {
	switch {
	case len(t.failed) > 0:
		return exitBadInput
	case len(t.outOfDate) > 0:
		return exitFinding
	}
	return exitFine
}

func (t *tally) summary(onlyChecked bool) string {
	text := fmt.Sprintf("%d services: %d up to date", t.total, t.upToDate)
	if !onlyChecked {
		text += fmt.Sprintf(", %d written", t.written)
	}
	return text + naming("out of date", t.outOfDate) + naming("failed", t.failed)
}

func naming(state string, dirs []string) string {
	if len(dirs) == 0 {
		return ""
	}
	return fmt.Sprintf(", %d %s (%s)", len(dirs), state, strings.Join(dirs, ", "))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
