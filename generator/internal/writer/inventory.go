package writer

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

// InventoryName is the file, beside the config, that lists the paths we wrote.
const InventoryName = ".bundle-gen-files"

func parseInventory(text []byte) []string {
	var paths []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" {
			paths = append(paths, path.Clean(line))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func inventoryText(paths []string) []byte {
	text := []byte{}
	for _, p := range paths {
		text = append(text, p+"\n"...)
	}
	return text
}

// signposts are files that each format always writes at the same place.
var signposts = []string{"/Chart.yaml", "/follow/kustomization.yaml", "/bundle.Dockerfile", "/module-config.yaml"}

// formerFolders finds the output folders of an earlier config, after a format was
// moved or turned off. Anyone can edit the inventory, so a folder counts only if
// it lies below the config, holds no source, and its signpost still carries our notice.
func (c *Changes) formerFolders() []string {
	var folders []string
	for _, listed := range c.listed {
		for _, signpost := range signposts {
			folder, ok := strings.CutSuffix(listed, signpost)
			if !ok || !c.mayBeOutput(folder) {
				continue
			}
			if text, _ := c.read(listed); bytes.Contains(text, []byte(format.Notice)) {
				folders = append(folders, c.cfg.Abs(folder))
			}
		}
	}
	return folders
}

func (c *Changes) mayBeOutput(folder string) bool {
	abs := c.cfg.Abs(folder)
	return filepath.IsLocal(folder) && config.Within(c.cfg.Abs("."), abs) && !c.cfg.ReadsFrom(abs)
}
