package writer

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

var ownFilesReleased = diag.NewNote("own-files-released",
	"A release's archive contains files that bundle-gen did not write.",
	"move what is not to be shipped out of the folder")

// Folders returns what each output folder would hold after Apply: our files, and
// the user's own and their edits. It leaves out hidden files, and what a chart's
// .helmignore names.
func (c *Changes) Folders(generated format.Files, report *diag.Report) map[string]format.Files {
	folders := map[string]format.Files{}
	for _, folder := range c.cfg.OutputFolders() {
		files, own := c.contents(folder, generated)
		folders[folder] = files
		if len(own) > 0 {
			report.Note(ownFilesReleased.At(c.pos(folder),
				"the archive of this folder also contains your own %s", strings.Join(own, ", ")))
		}
	}
	return folders
}

// contents returns a folder's files, and the names of those that are the user's.
func (c *Changes) contents(folder string, generated format.Files) (files format.Files, own []string) {
	files = format.Files{}
	prefix := path.Clean(filepath.ToSlash(folder)) + "/"
	helmignore, _ := c.read(prefix + ".helmignore")
	for file, text := range c.others(config.Folder(folder), ".") {
		if name := strings.TrimPrefix(file, prefix); !isIgnored(name, helmignore) {
			files[name] = text
			own = append(own, name)
		}
	}
	for _, file := range c.wanted {
		name, isInside := strings.CutPrefix(file, prefix)
		if !isInside {
			continue
		}
		may := c.cfg.PolicyOf(file).Allows
		if text, _ := c.read(file); text != nil && !may(policy.Update) {
			files[name] = text
			own = append(own, name)
		} else if may(policy.Create) {
			files[name] = generated[file]
		}
	}
	return files, own
}

func isIgnored(file string, helmignore []byte) bool {
	patterns := []string{"**/.*"}
	for line := range strings.Lines(string(helmignore)) {
		line = strings.TrimSuffix(strings.TrimSpace(line), "/")
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case strings.Contains(line, "/"):
			patterns = append(patterns, strings.TrimPrefix(line, "/"))
		default:
			patterns = append(patterns, "**/"+line)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return config.File{Path: pattern}.Matches(file) })
}
