package initialize

import (
	"errors"
	"fmt"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// oneError returns the first of a report's errors, on one line. The others mostly have the same cause.
func oneError(report *diag.Report) error {
	all := leavesOf(report.Err())
	if len(all) == 1 {
		return reworded(all[0], "")
	}
	return reworded(all[0], fmt.Sprintf(" (the first of %d errors)", len(all)))
}

func leavesOf(err error) []error {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return []error{err}
	}
	var leaves []error
	for _, each := range joined.Unwrap() {
		leaves = append(leaves, leavesOf(each)...)
	}
	return leaves
}

func withAdvice(err error, advice string) error { return reworded(err, "; "+advice) }

// reworded adds to an error's text, and keeps its place.
func reworded(err error, more string) error {
	if placed, isPlaced := err.(*diag.Placed); isPlaced { //nolint:errorlint // only this one's place starts the text
		return &diag.Placed{Pos: placed.Pos, Cause: reworded(placed.Cause, more)}
	}
	text := oneLine(err.Error()) + more
	if text == err.Error() {
		return err
	}
	return errors.New(text)
}
