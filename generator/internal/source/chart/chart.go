// Package chart is the source for Helm charts. It takes a chart's folder or archive
// and values, and gives the objects that the user's own `helm template` makes of them.
//
// Helm only ever sees a scratch copy, with no cluster, plugin or network.
package chart

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const metadataFile = "Chart.yaml"

// Files maps a path in a chart, with forward slashes, to the file's content.
type Files = map[string][]byte

// Chart is a chart in memory, with its dependencies.
type Chart struct {
	// Path is its folder or archive, as the user named it.
	Path string
	// Name and AppVersion are from Chart.yaml.
	Name, AppVersion string
	Files            Files

	kubeVersion string
	// borrowed has the real folder of each local dependency, by its folder in Files.
	borrowed map[string]string
	// absent has the error of each dependency that a stand-in takes the place of, by what that fails with.
	absent map[string]error
	// fetchesSchema is set if checking the values would have Helm download a schema.
	fetchesSchema bool
}

// Is reports whether a path is a chart's folder, its Chart.yaml, or an archive.
func Is(path string) bool {
	_, err := os.Stat(filepath.Join(path, metadataFile))
	return err == nil || isArchive(path) || filepath.Base(path) == metadataFile
}

func isArchive(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz")
}

// Open reads a chart. It needs no Helm.
func Open(path string) (*Chart, error) {
	if filepath.Base(path) == metadataFile {
		path = filepath.Dir(path)
	}
	l := new(loader)
	files, err := l.read(path)
	if errors.Is(err, fs.ErrNotExist) && files == nil {
		return nil, diag.Errorf(diag.Pos{File: path}, "no such chart; name a folder with a Chart.yaml, or a .tgz")
	}
	if err != nil {
		return nil, err
	}
	return l.complete(path, files)
}

// FromFiles is Open for a chart that would lie at the path.
func FromFiles(path string, files Files) (*Chart, error) {
	return new(loader).complete(path, maps.Clone(files))
}

func (l *loader) complete(path string, files Files) (*Chart, error) {
	metadata, err := metadataOf(path, files)
	if err != nil {
		return nil, err
	}
	c := &Chart{
		Path:        path,
		Name:        object.Text(metadata, "name"),
		Files:       files,
		kubeVersion: object.Text(metadata, "kubeVersion"),
		borrowed:    map[string]string{},
		absent:      map[string]error{},
	}
	if version := object.Get(metadata, "appVersion"); !object.IsNull(version) {
		c.AppVersion = version.Value
	}
	if err := l.addDependencies(c, "", path, metadata); err != nil {
		return nil, err
	}
	c.fetchesSchema = l.sawRemoteSchema || hasRemoteSchema(c.Files)
	return c, nil
}

func metadataOf(path string, files Files) (*object.Node, error) {
	file := filepath.Join(path, metadataFile)
	if files[metadataFile] == nil {
		return nil, diag.Errorf(diag.Pos{File: path},
			"it has no Chart.yaml, so it is not a chart; name a chart's folder")
	}
	docs, err := object.ParseLoosely(file, files[metadataFile])
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 || object.Text(docs[0], "name") == "" {
		return nil, diag.Errorf(diag.Pos{File: file}, "the chart has no name; add `name:`")
	}
	return docs[0], nil
}

// With returns the chart with fresh files, and without those that they outdate.
func (c *Chart) With(fresh Files, isOutdated func(text []byte) bool) *Chart {
	changed := *c
	changed.Files = maps.Clone(c.Files)
	maps.DeleteFunc(changed.Files, func(name string, text []byte) bool {
		return !strings.HasPrefix(name, "charts/") && isOutdated(text)
	})
	maps.Copy(changed.Files, fresh)
	return &changed
}

// fileOf returns where the user finds a file that Helm names as CHART/PATH.
func (c *Chart) fileOf(helmPath string) string {
	_, name, _ := strings.Cut(helmPath, "/")
	file, longest := filepath.Join(c.Path, name), 0
	for folder, origin := range c.borrowed {
		if below, isBelow := strings.CutPrefix(name, folder); isBelow && len(folder) > longest {
			file, longest = filepath.Join(origin, below), len(folder)
		}
	}
	return file
}
