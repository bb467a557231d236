// Package writer is the only code that changes the disk. It takes the files of
// every format, compares them with what is there, and prints or applies the
// difference.
package writer

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// change is a file that differs. old is nil for a missing file, and data for a
// stale one.
type change struct {
	path      string
	old, data []byte
	// foreign is set for a file that exists and that we did not write.
	foreign bool
	// observed is set if its policies let us report the difference, but not mend it.
	observed bool
}

func (c change) isStale() bool { return c.data == nil }

func (c change) isWritten() bool { return !c.isStale() && !c.observed }

// Changes is the difference between a service's bundles and the disk.
type Changes struct {
	cfg *config.Config
	// listed is the inventory on disk, and owned is what it should be.
	listed, owned []string
	// wanted are the paths of all generated files, sorted.
	wanted []string
	// inventory is the inventory's own text on disk, or nil.
	inventory []byte
	files     []change
	// realFolders has the folders whose links were resolved.
	realFolders config.RealPaths
	// isHeld tells the user's files in an output folder.
	isHeld func(path string) bool
}

func (c *Changes) pos(path string) diag.Pos { return diag.Pos{File: c.cfg.Path(path)} }

func (c *Changes) read(path string) ([]byte, error) { return readOutput(c.cfg.Path(path)) }

func (c *Changes) isWanted(path string) bool {
	_, found := slices.BinarySearch(c.wanted, path)
	return found
}

func (c *Changes) isListed(path string) bool {
	_, found := slices.BinarySearch(c.listed, path)
	return found
}

// sameText allows for a checkout that git gave CRLF line ends.
func sameText(onDisk, wanted []byte) bool {
	return bytes.Equal(onDisk, wanted) || bytes.Equal(withLF(onDisk), wanted)
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// all returns the changes, the inventory's included.
func (c *Changes) all() []change {
	if text := inventoryText(c.owned); !sameText(c.inventory, text) {
		return append(slices.Clip(c.files), change{path: InventoryName, old: c.inventory, data: text})
	}
	return c.files
}

// Paths returns the files that are to be written, and those to be removed.
func (c *Changes) Paths() (written, removed []string) {
	for _, file := range c.all() {
		switch {
		case file.isStale():
			removed = append(removed, file.path)
		case file.isWritten():
			written = append(written, file.path)
		}
	}
	return written, removed
}

// Diff returns a unified diff from the disk to the bundles.
func (c *Changes) Diff() string {
	var out strings.Builder
	for _, file := range c.all() {
		label := func(side string, content []byte) string {
			if content == nil {
				return "/dev/null"
			}
			return side + strings.TrimPrefix(filepath.ToSlash(c.cfg.Path(file.path)), "/")
		}
		from, to := label("a/", file.old), label("b/", file.data)
		diff := udiff.Unified(from, to, string(withLF(file.old)), string(file.data))
		if diff == "" { // an empty file
			diff = fmt.Sprintf("--- %s\n+++ %s\n", from, to)
		}
		out.WriteString(diff)
	}
	return out.String()
}

var outOfDate = diag.Define(diag.Kind{
	ID:       "out-of-date",
	Family:   diag.Failures,
	Severity: diag.Error,
	Summary:  "Under `--check`, a generated file is changed, missing or stale.",
	Remedy:   "run `bundle-gen generate`",
})

// Findings returns an error for each file in the Diff.
func (c *Changes) Findings() []diag.Finding {
	var findings []diag.Finding
	for _, file := range c.all() {
		state := "differs from what bundle-gen would write"
		switch {
		case file.isStale():
			state = "is no longer generated"
		case file.old == nil:
			state = "is missing"
		}
		f := outOfDate.At(c.pos(file.path), "%s %s", file.path, state)
		switch {
		case file.observed:
			f = f.Advise("edit it by hand; its managementPolicies keep bundle-gen from writing it")
		case file.foreign:
			f = f.Advise("bundle-gen did not write it; move it away, or run `bundle-gen generate --force`")
		}
		findings = append(findings, f)
	}
	return findings
}
