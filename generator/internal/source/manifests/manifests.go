// Package manifests is the source for plain manifests. It takes files, folders,
// patterns and kustomizations, and gives the objects in them.
package manifests

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const helmAdvice = "render the chart first (helm template NAME CHART --include-crds > install.yaml) and list that file instead"

// Read reads every entry of sources.manifests. It also returns the real paths of
// the files that it read, a kustomization's included.
func Read(cfg *config.Config, report *diag.Report) (objects []*object.Object, files []string) {
	r := readEntries(cfg, "sources.manifests", cfg.Sources.Manifests, report)
	return r.objects, r.files
}

// ReadEntries reads the paths and patterns that the config lists under a key.
func ReadEntries(cfg *config.Config, key string, entries []string, report *diag.Report) []*object.Object {
	return readEntries(cfg, key, entries, report).objects
}

func readEntries(cfg *config.Config, key string, entries []string, report *diag.Report) *reader {
	r := &reader{report: report}
	for _, folder := range slices.Concat(cfg.OutputFolders(), cfg.Templates) {
		r.skipped = append(r.skipped, cfg.Abs(folder))
	}
	for i, entry := range entries {
		pos := cfg.Pos(config.Item(key, i))
		paths, err := expand(cfg, entry)
		if err != nil {
			report.Errorf(pos, "source %s: %w", entry, err)
			continue
		}
		before := len(r.objects)
		for _, path := range paths {
			r.read(path)
		}
		if len(r.objects) == before && !report.Failed() {
			report.Errorf(pos, "source %s holds no Kubernetes object; name a .yaml, .yml or .json file, a folder of them, or a kustomization", entry)
		}
	}
	return r
}

// ReadPath reads one file, folder or kustomization.
func ReadPath(path string, report *diag.Report) []*object.Object {
	r := reader{report: report}
	r.read(path)
	return r.objects
}

func expand(cfg *config.Config, entry string) ([]string, error) {
	path := cfg.Path(entry)
	_, err := os.Stat(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return []string{path}, err
	case strings.Contains(entry, "://"):
		return nil, errors.New("it is a URL; download the file and name its path")
	case !strings.ContainsAny(entry, "*?["):
		return nil, errors.New("no such file or folder; paths are relative to " + config.FileName)
	}
	// The service's own folder may have pattern characters in its name.
	base, pattern := cfg.Dir, filepath.ToSlash(filepath.Clean(entry))
	for strings.HasPrefix(pattern, "../") {
		base, pattern = filepath.Join(base, ".."), pattern[3:]
	}
	if filepath.IsAbs(entry) {
		base, pattern = "/", pattern[1:]
	}
	paths, err := fs.Glob(os.DirFS(base), pattern)
	paths = slices.DeleteFunc(paths, func(p string) bool {
		return filepath.Base(p) == config.FileName || filepath.Base(p) == config.SchemaFile
	})
	if err == nil && len(paths) == 0 {
		err = errors.New("the pattern matches nothing; paths are relative to " + config.FileName)
	}
	for i := range paths {
		paths[i] = filepath.Join(base, paths[i])
	}
	return paths, err
}

// MaxObjects is the limit on one install.
const MaxObjects = 10_000

type reader struct {
	report *diag.Report
	// skipped are the folders that hold no manifests: the output and the templates.
	skipped []string
	visited []string
	objects []*object.Object
	files   []string
	size    int
	// full is set once the limits are passed.
	full bool
}

func (r *reader) read(path string) {
	info, err := os.Stat(path)
	switch {
	case r.full:
	case err != nil:
		r.report.Add(err)
	case info.IsDir():
		r.readFolder(path)
	case isKustomizationFile(path):
		r.readKustomization(path)
	default:
		data, err := object.ReadFile(path)
		r.report.Add(err)
		r.files = append(r.files, config.RealPath(path))
		r.objects, r.size = append(r.objects, Parse(path, data, r.report)...), r.size+len(data)
	}
	if !r.full && (len(r.objects) > MaxObjects || r.size > object.MaxSize) {
		r.full = true
		r.report.Errorf(diag.Pos{File: path}, "with this, the manifests are %w of %d objects or %d MiB; name fewer", object.ErrLimit, MaxObjects, object.MaxSize>>20)
	}
}

func (r *reader) readFolder(dir string) {
	resolved := config.RealPath(dir)
	if slices.Contains(r.skipped, resolved) || slices.Contains(r.visited, resolved) {
		return
	}
	r.visited = append(r.visited, resolved) // links can form a loop
	defer func() { r.visited = r.visited[:len(r.visited)-1] }()

	if file := Kustomization(dir); file != "" {
		r.readKustomization(file)
		return
	}
	if _, err := os.Stat(filepath.Join(dir, "Chart.yaml")); err == nil {
		r.report.Errorf(diag.Pos{File: dir}, "this is a Helm chart, not manifests; %s", helmAdvice)
		return
	}
	entries, err := os.ReadDir(dir)
	r.report.Add(err)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == config.FileName {
			continue
		}
		if info, err := os.Stat(path); IsManifestFile(path) && (err != nil || info.Mode().IsRegular()) || err == nil && info.IsDir() {
			r.read(path)
		}
	}
}

// IsManifestFile reports whether the path ends like a YAML or JSON file.
func IsManifestFile(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}
