package config

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/templates"
)

// presetPrefix starts the path of a file that is embedded with a preset.
const presetPrefix = "preset:"

// Presets lists the presets.
func Presets() []string {
	entries, _ := fs.ReadDir(templates.Files, "presets") // it is embedded
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func embedded(file string) (string, bool) {
	inside, ok := strings.CutPrefix(filepath.ToSlash(file), presetPrefix)
	return path.Join("presets", inside), ok
}

func readFile(file string) ([]byte, error) {
	if name, ok := embedded(file); ok {
		return fs.ReadFile(templates.Files, name)
	}
	return object.ReadFile(file)
}

// folder opens a folder that the config names, on disk or in a preset.
func (c *Config) folder(folder string) fs.FS {
	if name, ok := embedded(folder); ok {
		if files, err := fs.Sub(templates.Files, name); err == nil {
			return files
		}
	}
	return os.DirFS(c.Path(folder))
}
