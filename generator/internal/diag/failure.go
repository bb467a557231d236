package diag

import (
	"context"
	"errors"
	"strings"
)

var failed = Define(Kind{
	ID:       "failed",
	Family:   Failures,
	Severity: Error,
	Summary:  "The input is bad, or the command could not do its work.",
	Remedy:   "correct what the message names, and run the command again",
})

// FindingsOf returns a finding for each of the errors that are joined in err.
// An interruption is none: the user knows of it.
func FindingsOf(err error) []Finding {
	// Only the outermost error's place stands at the start of its text.
	switch outermost := err.(type) { //nolint:errorlint
	case nil:
		return nil
	case interface{ Unwrap() []error }:
		var findings []Finding
		for _, each := range outermost.Unwrap() {
			findings = append(findings, FindingsOf(each)...)
		}
		return findings
	case *Placed:
		return failure(outermost.Pos, outermost.Cause)
	}
	return failure(Pos{}, err)
}

func failure(pos Pos, err error) []Finding {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	message := joined(pos.Via, strings.TrimSpace(err.Error()))
	return []Finding{failed.At(Pos{File: pos.File, Line: pos.Line}, "%s", message)}
}
