package generator

import (
	"context"
	"io"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/initialize"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// InitOptions are the flags of `bundle-gen init`.
type InitOptions struct {
	// From is a repository, a kustomization, a chart, a folder or a file. It defaults to
	// the service's folder. "-" reads Stdin, and saves it beside the config.
	From  string
	Stdin io.Reader
	// Controller names the main workload, where Init cannot tell.
	Controller string
	// Progress, if set, is told each step that may take long, as it begins.
	Progress func(step string)
}

// InitResult says what Init wrote, and what it guessed.
type InitResult struct {
	// Path is the config's.
	Path  string
	Notes []string
	// Findings are the notes with their ids.
	Findings []Finding
}

// Init writes the config of an existing operator into dir. It never overwrites one.
func Init(ctx context.Context, dir string, options InitOptions) (InitResult, error) {
	var report diag.Report
	request := initialize.Request{
		Dir:        dir,
		From:       options.From,
		Controller: options.Controller,
		Stdin:      options.Stdin,
		Progress:   options.Progress,
	}
	result := InitResult{Path: initialize.Run(ctx, request, &report)}
	result.Notes, result.Findings = notesOf(&report)
	return result, report.Err()
}
