// Package writer is the only code that changes the disk. It takes the files of
// every format, compares them with what is there, and prints or applies the
// difference.
package writer

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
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
}

// Compare reads the disk. The files' paths are relative to the config's folder.
func Compare(cfg *config.Config, files format.Files, report *diag.Report) *Changes {
	c := &Changes{cfg: cfg}
	var err error
	c.inventory, err = c.read(InventoryName)
	report.Add(err)
	c.listed = parseInventory(c.inventory)
	var folders []string
	for _, folder := range cfg.OutputFolders() {
		folders = append(folders, cfg.Abs(folder))
	}
	for _, input := range cfg.Inputs {
		if i := slices.IndexFunc(folders, func(folder string) bool { return config.Within(folder, input) }); i >= 0 && !cfg.Holds(input) {
			report.Errorf(cfg.Pos("sources.manifests"), "a source reads files in the output folder %s; move one of them, or list those files under output.holds", cfg.OutputFolders()[i])
		}
	}
	wanted := slices.Sorted(maps.Keys(files))
	c.wanted = wanted
	for _, path := range wanted {
		if err := CheckFolder(filepath.Dir(cfg.Path(path))); err != nil && cfg.PolicyOf(path).Allows(policy.Observe) {
			report.Add(err)
			continue
		}
		if cfg.PolicyOf(path).Allows(policy.Create) && !c.inside(folders, path) {
			report.Errorf(c.pos(filepath.Dir(path)), "a link leads this folder out of the output folder; replace it with a real folder")
			continue
		}
		if cfg.Holds(path) {
			report.Errorf(c.pos(path), "this file would be generated into a source that output.holds lists; move the source, or the file with fileNames")
		}
		c.compare(path, files[path], report)
	}
	if kind := standIn(cfg.Path(InventoryName)); kind != "" && !sameText(c.inventory, inventoryText(c.owned)) {
		report.Errorf(c.pos(InventoryName), "%s is in the place of the list of generated files; move it away", kind)
	}
	for i, entry := range cfg.Files {
		if !slices.ContainsFunc(slices.Concat(wanted, c.listed), entry.Matches) {
			report.Notef(cfg.Pos(config.Item("files", i)), "files: %s matches no generated file; paths start at the config's folder", entry.Path)
		}
	}
	folders = append(folders, c.formerFolders()...)
	for _, path := range c.listed {
		if sortedHas(wanted, path) || cfg.Holds(path) || !cfg.PolicyOf(path).Allows(policy.Delete) {
			continue
		}
		if _, err := os.Lstat(cfg.Path(path)); err != nil {
			continue
		}
		old, err := c.read(path)
		if err != nil || standIn(cfg.Path(path)) != "" || !c.inside(folders, path) {
			report.Notef(c.pos(InventoryName), "%s is listed but is no file in an output folder, so it is left alone", path)
			continue
		}
		c.files = append(c.files, change{path: path, old: old})
	}
	return c
}

// compare looks at one wanted file. Only one that we may update is listed as
// ours, so that dropping a policy never costs the user an edit unasked.
func (c *Changes) compare(path string, data []byte, report *diag.Report) {
	may := c.cfg.PolicyOf(path).Allows
	if !may(policy.Observe) {
		return
	}
	if may(policy.Update) {
		c.owned = append(c.owned, path)
	}
	old, err := c.read(path)
	report.Add(err)
	switch {
	case old != nil && sameText(old, data):
	case may(policy.Update), may(policy.Create) && old == nil:
		// We write only plain files, so anything else is the user's even at a path that is listed.
		foreign := old != nil && !sortedHas(c.listed, path) || standIn(c.cfg.Path(path)) != ""
		c.files = append(c.files, change{path: path, old: old, data: data, foreign: foreign})
	case !may(policy.Create):
		c.files = append(c.files, change{path: path, old: old, data: data, observed: true})
		report.Notef(c.pos(path), "it differs from what bundle-gen would write, and is only observed; --check shows how")
	}
}

func (c *Changes) pos(path string) diag.Pos { return diag.Pos{File: c.cfg.Path(path)} }

// inside reports whether the file lies in one of the folders, links resolved.
func (c *Changes) inside(folders []string, path string) bool {
	parent := c.cfg.Abs(filepath.Dir(path))
	return slices.ContainsFunc(folders, func(folder string) bool { return config.Within(folder, parent) })
}

func (c *Changes) read(path string) ([]byte, error) { return readOutput(c.cfg.Path(path)) }

// sameText allows for a checkout that git gave CRLF line ends.
func sameText(onDisk, wanted []byte) bool {
	return bytes.Equal(onDisk, wanted) || bytes.Equal(withLF(onDisk), wanted)
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

func sortedHas(list []string, item string) bool {
	_, found := slices.BinarySearch(list, item)
	return found
}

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
		if file.data == nil {
			removed = append(removed, file.path)
		} else if !file.observed {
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
