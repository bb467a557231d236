package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// progress is a line at the bottom of a terminal. Elsewhere it prints nothing.
type progress struct {
	terminal io.Writer
	width    int
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return &progress{terminal: w}
	}
	return &progress{terminal: io.Discard}
}

func (p *progress) show(done, total int) {
	if done < total {
		p.width, _ = fmt.Fprintf(p.terminal, "%d of %d services done", done, total)
	}
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
	}
	p.width = 0
}
