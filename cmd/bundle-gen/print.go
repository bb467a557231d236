package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

// printResult ends a command whose result is one text.
func printResult(cmd *cobra.Command, result generator.Result, err error) error {
	if printNotes(cmd.ErrOrStderr(), result.Notes); err == nil {
		_, err = cmd.OutOrStdout().Write(result.Output)
	}
	if err == nil && result.Failed {
		return exitFinding
	}
	return err
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, coloured(w, yellow, "note:"), note)
	}
}

// printError prints joined errors one a line.
func printError(w io.Writer, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			printError(w, each)
		}
	} else if !errors.Is(err, context.Canceled) {
		fmt.Fprintln(w, coloured(w, red, "error:"), strings.TrimSpace(err.Error()))
	}
}
