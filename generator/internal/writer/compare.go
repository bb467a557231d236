package writer

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

var (
	unusedFilesEntry = diag.NewNote("unused-files-entry", "An entry of `files` matches no generated file.",
		"correct the path, which starts at the config's folder, or remove the entry")
	observedFile = diag.NewNote("observed-file",
		"A file that is only observed differs from what bundle-gen would write.",
		"see the difference with `bundle-gen generate --check`, and edit the file by hand")
	strayListedFile = diag.NewNote("stray-listed-file",
		"`.bundle-gen-files` lists something that is not a file in an output folder.",
		"delete it yourself if it is left over")
)

// Compare reads the disk. The files' paths are relative to the config's folder.
func Compare(cfg *config.Config, files format.Files, report *diag.Report) *Changes {
	inventory, err := readOutput(cfg.Path(InventoryName))
	report.Add(err)
	c := &Changes{
		cfg:         cfg,
		realFolders: config.RealPaths{},
		isHeld:      cfg.Held(),
		inventory:   inventory,
		listed:      parseInventory(inventory),
		wanted:      slices.Sorted(maps.Keys(files)),
	}
	var folders []string
	for _, folder := range cfg.OutputFolders() {
		folders = append(folders, cfg.Abs(folder))
	}

	c.checkInputs(folders, report)
	writable := slices.Clone(folders)
	if cfg.KeptChart.IsFed() {
		writable = append(writable, cfg.Abs(cfg.KeptChart.Path))
	}
	for _, path := range c.wanted {
		if err := c.checkPlace(writable, path); err != nil {
			report.Add(err)
			continue
		}
		c.compare(path, files[path], report)
	}
	if kind := standIn(cfg.Path(InventoryName)); kind != "" && !sameText(c.inventory, inventoryText(c.owned)) {
		report.Errorf(c.pos(InventoryName), "%s is in the place of the list of generated files; move it away", kind)
	}
	c.noteUnusedEntries(report)
	c.findStale(append(folders, c.formerFolders()...), report)
	return c
}

// checkInputs refuses sources that a run would overwrite, or read back.
func (c *Changes) checkInputs(folders []string, report *diag.Report) {
	for _, input := range c.cfg.Inputs {
		i := slices.IndexFunc(folders, func(folder string) bool { return config.Within(folder, input) })
		if i >= 0 && !c.isHeld(input) {
			report.Errorf(c.cfg.Pos("sources.manifests"),
				"a source reads files in the output folder %s; move one of them, or list those files under output.holds",
				c.cfg.OutputFolders()[i])
		}
	}
}

// checkPlace returns why a file cannot be at its path, or nil.
func (c *Changes) checkPlace(folders []string, path string) error {
	may := c.cfg.PolicyOf(path).Allows
	if err := CheckFolder(filepath.Dir(c.cfg.Path(path))); err != nil && may(policy.Observe) {
		return err
	}
	if may(policy.Create) && !c.isInside(folders, path) {
		return diag.Errorf(c.pos(filepath.Dir(path)),
			"a link leads this folder out of the output folder; replace it with a real folder")
	}
	if c.isHeld(path) {
		return diag.Errorf(c.pos(path), "this file would be generated into a source that output.holds lists; "+
			"move the source, or the file with fileNames")
	}
	return nil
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
		foreign := old != nil && !c.isListed(path) || standIn(c.cfg.Path(path)) != ""
		c.files = append(c.files, change{path: path, old: old, data: data, foreign: foreign})
	case !may(policy.Create):
		c.files = append(c.files, change{path: path, old: old, data: data, observed: true})
		report.Note(observedFile.At(c.pos(path), "it differs from what bundle-gen would write, and is only observed").
			Advise("--check shows how"))
	}
}

func (c *Changes) noteUnusedEntries(report *diag.Report) {
	for i, entry := range c.cfg.Files {
		if !slices.ContainsFunc(c.wanted, entry.Matches) && !slices.ContainsFunc(c.listed, entry.Matches) {
			pos := c.cfg.Pos(config.Item("files", i))
			report.Note(unusedFilesEntry.At(pos, "files: %s matches no generated file", entry.Path).
				Advise("paths start at the config's folder"))
		}
	}
}

// findStale finds the listed files that are no longer generated. Anyone can edit
// the list, so only a plain file counts that lies in one of the folders, or that says it was fed to a kept chart.
func (c *Changes) findStale(folders []string, report *diag.Report) {
	for _, path := range c.listed {
		if c.isWanted(path) || c.isHeld(path) || !c.cfg.PolicyOf(path).Allows(policy.Delete) {
			continue
		}
		if _, err := os.Lstat(c.cfg.Path(path)); err != nil {
			continue
		}
		old, err := c.read(path)
		if err != nil || standIn(c.cfg.Path(path)) != "" || !c.isInside(folders, path) && !format.IsFed(old) {
			report.Note(strayListedFile.At(c.pos(InventoryName),
				"%s is listed but is not a file in an output folder, so it is left alone", path))
			continue
		}
		c.files = append(c.files, change{path: path, old: old})
	}
}

// isInside reports whether the file lies in one of the folders, links resolved.
func (c *Changes) isInside(folders []string, path string) bool {
	dir := c.realFolders.OfFolder(c.cfg.Path(filepath.Dir(path)))
	return slices.ContainsFunc(folders, func(folder string) bool { return config.Within(folder, dir) })
}
