// Package fleet finds the services of one run. It takes folders and patterns,
// and gives each service once, or the reason why they cannot run together.
package fleet

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

type service struct {
	dir string
	// found is set if only a pattern named it.
	found bool
	// broken is set if its config has an error, which its own run will report.
	broken bool
}

// output is a service's folder for one format.
type output struct {
	abs, folder string
	pos         diag.Pos
	dir         string
}

// Find returns the folders of the services, in the order given.
func Find(patterns []string, overrides config.Overrides) ([]string, error) {
	var report diag.Report
	services := expand(patterns, &report)
	var outputs []output
	bases := map[string]bool{}
	for i := 0; i < len(services) && len(services) > 1; i++ {
		cfg, err := config.Load(services[i].dir, overrides)
		if services[i].broken = err != nil; cfg == nil {
			continue
		}
		for _, file := range cfg.Bases() {
			bases[config.RealPath(file)] = true
		}
		for _, folder := range cfg.OutputFolders() {
			if err == nil {
				outputs = append(outputs, output{cfg.Abs(folder) + string(filepath.Separator), folder, cfg.Pos("output"), cfg.Dir})
			}
		}
	}
	refuseShared(outputs, &report)
	var dirs []string
	for _, s := range services {
		// A fleet's common settings are no service, even under a service's file name.
		if !s.found || !s.broken || !bases[config.RealPath(filepath.Join(s.dir, config.FileName))] {
			dirs = append(dirs, s.dir)
		}
	}
	return dirs, report.Err()
}

func expand(patterns []string, report *diag.Report) []service {
	var services []service
	seen := map[string]bool{}
	for _, pattern := range patterns {
		dirs := []string{pattern}
		root, recursive := strings.CutSuffix("/"+filepath.ToSlash(pattern), "/...")
		if recursive {
			dirs = below(filepath.Clean(strings.TrimPrefix(root, "/")), report)
		}
		if len(dirs) == 0 && !report.Failed() {
			report.Errorf(diag.Pos{File: pattern}, "no %s in or below this folder; write one with `bundle-gen init`", config.FileName)
		}
		for _, dir := range dirs {
			if resolved := config.RealPath(dir); !seen[resolved] {
				seen[resolved] = true
				services = append(services, service{dir: dir, found: recursive})
			}
		}
	}
	return services
}

// below finds the configs in a tree. It follows no link, and passes over hidden
// folders and other projects' code.
func below(root string, report *diag.Report) []string {
	var dirs []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "vendor" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() == config.FileName:
			dirs = append(dirs, filepath.Join(root, filepath.Dir(name)))
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		report.Errorf(diag.Pos{File: root}, "cannot look for services here: %w", err)
	}
	return dirs
}

// refuseShared reports an output folder that is another's, or lies in it.
func refuseShared(outputs []output, report *diag.Report) {
	slices.SortStableFunc(outputs, func(a, b output) int { return cmp.Compare(a.abs, b.abs) })
	for i, outer := 1, 0; i < len(outputs); i++ {
		if !strings.HasPrefix(outputs[i].abs, outputs[outer].abs) {
			outer = i
			continue
		}
		o, other := outputs[i], outputs[outer]
		report.Errorf(o.pos, "the services in %s and %s both write to %s; give each output folders of its own", other.dir, o.dir, filepath.Join(o.dir, o.folder))
	}
}
