package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

// findingFormats are the choices of -o for a command whose results are files.
var findingFormats = []string{"text", "json", "github"}

// findingsOutput prints what such a command has to tell. Text goes to standard
// error at once. The other formats are one document, on standard output at the end.
type findingsOutput struct {
	cmd      *cobra.Command
	format   string
	verbose  bool
	gathered []generator.Finding
}

// newFindingsOutput refuses an unknown format, before the command writes anything.
func newFindingsOutput(cmd *cobra.Command, format string) (*findingsOutput, error) {
	_, err := generator.FormatFindings(format, nil)
	return &findingsOutput{cmd: cmd, format: format}, err
}

func (o *findingsOutput) isText() bool { return o.format == "text" || o.format == "" }

// isBrief reports whether notes may be counted instead of printed. A program always gets them all.
func (o *findingsOutput) isBrief() bool { return o.isText() && !o.verbose }

// add takes the findings and the error of one service. A finding without a place
// gets the config as its place, which tells a program whose it is.
func (o *findingsOutput) add(config string, findings []generator.Finding, err error) {
	if o.isText() {
		printNotes(o.cmd.ErrOrStderr(), findings)
		printError(o.cmd.ErrOrStderr(), err)
		return
	}
	for _, f := range append(findings, generator.FindingsOf(err)...) {
		if f.Pos.File == "" {
			f.Pos.File = config
		}
		o.gathered = append(o.gathered, f)
	}
}

// forText returns where a result for people goes, such as a diff.
func (o *findingsOutput) forText() io.Writer {
	if o.isText() {
		return o.cmd.OutOrStdout()
	}
	return o.cmd.ErrOrStderr()
}

// close prints what was gathered, and returns the error that ends the command with the code.
func (o *findingsOutput) close(code exitCode) error {
	if !o.isText() {
		document, err := generator.FormatFindings(o.format, o.gathered)
		if err != nil {
			return err
		}
		if _, err := o.cmd.OutOrStdout().Write(document); err != nil {
			return err
		}
	}
	if code == exitFine {
		return nil
	}
	return code
}
