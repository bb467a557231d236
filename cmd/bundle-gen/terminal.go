package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// ANSI colours.
const (
	red    = 31
	yellow = 33
)

// coloured leaves the text plain, but on a terminal that is known to take colours.
func coloured(w io.Writer, colour int, text string) string {
	if !isTerminal(w) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "" {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", colour, text)
}

// progress is a line at the bottom of a terminal. Elsewhere it prints nothing.
type progress struct {
	terminal io.Writer
	width    int
}

func newProgress(w io.Writer) *progress {
	if isTerminal(w) {
		return &progress{terminal: w}
	}
	return &progress{terminal: io.Discard}
}

func (p *progress) show(done, total int) {
	if done < total {
		p.width, _ = fmt.Fprintf(p.terminal, "%d of %d services done", done, total)
	}
}

// say replaces the line. It is cut to the terminal's width, since one that wraps cannot be cleared.
func (p *progress) say(line string) {
	p.clear()
	if file, ok := p.terminal.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			line = line[:min(len(line), columns-1)]
		}
	}
	p.width, _ = fmt.Fprint(p.terminal, line)
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
	}
	p.width = 0
}
