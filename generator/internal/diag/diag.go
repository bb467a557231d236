// Package diag is what the stages and commands have to tell the user: errors,
// which stop a run, and findings, which do not. Both carry a place in the user's files.
package diag

import (
	"fmt"
	"strconv"
)

// Pos is a place in a file. Line is 0 where only the file is known.
type Pos struct {
	File string
	Line int
	// Via names what the place brings in, if the matter lies in that.
	Via string
}

func (p Pos) String() string {
	text := p.File
	if p.Line != 0 {
		text += ":" + strconv.Itoa(p.Line)
	}
	if p.Via != "" {
		text += ": " + p.Via
	}
	return text
}

// Errorf returns an error that starts with the place, if there is one.
func Errorf(pos Pos, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if pos.File == "" {
		return err
	}
	return &Placed{pos, err}
}

// Placed is an error that has a place.
type Placed struct {
	Pos   Pos
	Cause error
}

func (p *Placed) Error() string { return p.Pos.String() + ": " + p.Cause.Error() }

func (p *Placed) Unwrap() error { return p.Cause }
