package manifests

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// ReadListed returns the objects in the files that a folder's kustomization lists, or else in all of its files.
// It is for a folder that nobody named, so it passes over whatever it cannot read.
//
// It builds nothing: kustomize would lose the lines, fetch remote bases, and refuse two variants of one resource.
func ReadListed(dir string) []*object.Object {
	files := (&lister{}).filesOf(dir)
	if len(files) == 0 {
		files = filesIn(dir)
	}
	var objects []*object.Object
	for _, file := range files {
		objects = append(objects, ReadPath(file, new(diag.Report))...)
	}
	return objects
}

// lister follows kustomizations.
type lister struct {
	// seen has real paths, since kustomizations can list each other.
	seen []string
}

func (l *lister) filesOf(dir string) []string {
	var files []string
	for _, entry := range resourcesOf(Kustomization(dir)) {
		path := filepath.Join(dir, entry)
		info, err := os.Stat(path)
		if err != nil || slices.Contains(l.seen, config.RealPath(path)) {
			continue
		}
		l.seen = append(l.seen, config.RealPath(path))
		if info.IsDir() {
			files = append(files, l.filesOf(path)...)
		} else if info.Mode().IsRegular() && !isKustomizationFile(path) {
			files = append(files, path)
		}
	}
	return files
}

func resourcesOf(kustomization string) []string {
	data, err := object.ReadFile(kustomization)
	if err != nil {
		return nil
	}
	docs, err := object.Parse(kustomization, data)
	if err != nil || len(docs) == 0 {
		return nil
	}
	return slices.Concat(object.Texts(docs[0], "resources"), object.Texts(docs[0], "bases"))
}

func filesIn(dir string) []string {
	var files []string
	entries, _ := os.ReadDir(dir) // a missing folder has none
	for _, entry := range entries {
		if file := filepath.Join(dir, entry.Name()); IsManifestFile(file) && !isKustomizationFile(file) {
			files = append(files, file)
		}
	}
	return files
}
