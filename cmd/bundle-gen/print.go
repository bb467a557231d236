package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

// printResult ends a command whose result is one text.
func printResult(cmd *cobra.Command, result generator.Result, err error) error {
	printNotes(cmd.ErrOrStderr(), result.Findings)
	if err != nil {
		return err
	}
	if _, err := cmd.OutOrStdout().Write(result.Output); err != nil {
		return err
	}
	if result.Failed {
		return exitFinding
	}
	return nil
}

// printNotes prints the notes among the findings, each with the id by which it can be ignored.
func printNotes(w io.Writer, findings []generator.Finding) {
	for _, f := range findings {
		if f.Severity == "note" {
			fmt.Fprintf(w, "%s %s [%s]\n", coloured(w, yellow, "note:"), f, f.ID)
		}
	}
}

// printError prints joined errors one a line.
func printError(w io.Writer, err error) {
	for _, f := range generator.FindingsOf(err) {
		fmt.Fprintln(w, coloured(w, red, "error:"), f)
	}
}
