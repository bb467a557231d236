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
	// head is nil if a file of its config cannot be read.
	head *config.Head
	// broken is set if its head has an error, which its own run will report.
	broken bool
}

// Find returns the folders of the services, in the order given.
func Find(patterns []string, overrides config.Overrides) ([]string, error) {
	var report diag.Report
	services := expand(patterns, &report)
	if len(services) > 1 {
		for i, s := range services {
			head, err := config.Load(s.dir, overrides)
			services[i].head = head
			services[i].broken = err != nil
		}
		services = withoutBases(services)
		refuseShared(outputsOf(services), &report)
	}
	var dirs []string
	for _, s := range services {
		dirs = append(dirs, s.dir)
	}
	return dirs, report.Err()
}

// withoutBases leaves out a fleet's common settings, which are no service even
// under a service's file name: others extend them, and they are no whole config.
func withoutBases(services []service) []service {
	bases := map[string]bool{}
	for _, s := range services {
		if s.head == nil {
			continue
		}
		for _, file := range s.head.Bases() {
			bases[config.RealPath(file)] = true
		}
	}
	return slices.DeleteFunc(services, func(s service) bool {
		isBase := s.found && bases[config.RealPath(filepath.Join(s.dir, config.FileName))]
		return isBase && (s.broken || s.head.Check() != nil)
	})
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
			report.Errorf(diag.Pos{File: pattern},
				"no %s in or below this folder; write one with `bundle-gen init`", config.FileName)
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
		case entry.IsDir() && name != "." && isPassedOver(entry.Name()):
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

func isPassedOver(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "vendor" || folder == "node_modules"
}

// output is a service's folder for one format.
type output struct {
	head   *config.Head
	folder string
	// prefix starts the real path of all that lies in the folder.
	prefix string
}

func outputsOf(services []service) []output {
	var outputs []output
	for _, s := range services {
		if s.broken {
			continue
		}
		for _, folder := range s.head.OutputFolders() {
			prefix := s.head.Abs(folder) + string(filepath.Separator)
			outputs = append(outputs, output{head: s.head, folder: folder, prefix: prefix})
		}
	}
	return outputs
}

// refuseShared reports an output folder that is another service's, or lies in it.
func refuseShared(outputs []output, report *diag.Report) {
	// In this order, the folders inside one follow it.
	slices.SortStableFunc(outputs, func(a, b output) int { return cmp.Compare(a.prefix, b.prefix) })
	var outer output
	for _, o := range outputs {
		if outer.head == nil || !strings.HasPrefix(o.prefix, outer.prefix) {
			outer = o
			continue
		}
		// A config with an error writes nothing, and its own run reports it.
		if outer.head.Check() != nil {
			outer = o
		} else if o.head.Check() == nil {
			report.Errorf(o.head.Pos("output"),
				"the services in %s and %s both write to %s; give each output folders of its own",
				outer.head.Dir, o.head.Dir, filepath.Join(o.head.Dir, o.folder))
		}
	}
}
