// Package manifests is the source for plain manifests. It takes files, folders,
// patterns and kustomizations, and gives the objects in them.
package manifests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const helmAdvice = "name the chart's folder instead, as in `sources: {chart: charts/widget}`"

// Read reads every entry of sources.manifests. It also returns the real paths of
// the files that it read, a kustomization's included.
func Read(cfg *config.Head, report *diag.Report) (objects []*object.Object, files []string) {
	r := readEntries(cfg, "sources.manifests", cfg.Sources.Manifests, report)
	return r.objects, r.files
}

// ReadEntries reads the paths and patterns that the config lists under a key.
func ReadEntries(cfg *config.Head, key string, entries []string, report *diag.Report) []*object.Object {
	return readEntries(cfg, key, entries, report).objects
}

// ReadSamples reads olm.samples, of a config that has the section.
func ReadSamples(cfg *config.Config) config.Samples {
	report := new(diag.Report)
	objects := ReadEntries(&cfg.Head, "olm.samples", cfg.OLM.Samples, report)
	return config.NewSamples(objects, report)
}

func readEntries(cfg *config.Head, key string, entries []string, report *diag.Report) *reader {
	r := &reader{report: report}
	for _, folder := range slices.Concat(cfg.OutputFolders(), cfg.Templates) {
		r.skipped = append(r.skipped, cfg.Abs(folder))
	}
	for _, folder := range []string{cfg.Sources.Chart.Path, cfg.KeptChart.Path} {
		if folder != "" && !slices.Contains(entries, folder) {
			r.skipped = append(r.skipped, cfg.Abs(folder))
		}
	}
	for _, file := range cfg.PatchFiles() {
		r.patches = append(r.patches, cfg.Abs(file))
	}
	for i, entry := range entries {
		pos := cfg.Pos(config.Item(key, i))
		paths, err := r.expand(cfg, entry)
		if err != nil {
			report.Errorf(pos, "source %s: %w", entry, err)
			continue
		}
		before := len(r.objects)
		for _, path := range paths {
			r.read(path)
		}
		if len(r.objects) == before && !report.Failed() {
			report.Errorf(pos,
				"source %s contains no Kubernetes object; name a .yaml, .yml or .json file, a folder of them, "+
					"or a kustomization",
				entry)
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

// MaxObjects is the limit on one install.
const MaxObjects = 10_000

type reader struct {
	report *diag.Report
	// skipped are the folders that hold no manifests: the output, the templates and the charts.
	skipped []string
	// patches are the files that look like manifests, but that the config uses as patches.
	patches []string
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
		r.objects = append(r.objects, Parse(path, data, r.report)...)
		r.size += len(data)
	}
	if !r.full && (len(r.objects) > MaxObjects || r.size > object.MaxSize) {
		r.full = true
		r.report.Errorf(diag.Pos{File: path}, "with this, the manifests are %w of %d objects or %d MiB; name fewer",
			object.ErrLimit, MaxObjects, object.MaxSize>>20)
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
		if belongsToFolder(path) && !r.isPatch(path) {
			r.read(path)
		}
	}
}

func (r *reader) isPatch(path string) bool {
	return len(r.patches) > 0 && slices.Contains(r.patches, config.RealPath(path))
}

// belongsToFolder reports whether reading a folder takes in this entry of it.
func belongsToFolder(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return IsManifestFile(path) // reading it tells what is wrong
	}
	return info.IsDir() || (info.Mode().IsRegular() && IsManifestFile(path))
}

// IsManifestFile reports whether the path ends like a YAML or JSON file.
func IsManifestFile(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}
