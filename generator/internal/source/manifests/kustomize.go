package manifests

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func isKustomizationFile(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// Kustomization returns the folder's kustomization file, or "" if it has none.
func Kustomization(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

var remoteFailure = regexp.MustCompile(`git fetch|no 'git' program|Get "https?://|HTTP Error|hit \S+ timeout`)

func (r *reader) readKustomization(file string) {
	disk := &limitedDisk{FileSystem: filesys.MakeFsOnDisk(), schemas: newHeldSchemas(nil)}
	docs, err := build(disk, filepath.Dir(file))
	for disk.schemas.holdsAny() && (err != nil || !disk.schemas.restore(docs)) {
		disk = &limitedDisk{FileSystem: disk.FileSystem, schemas: disk.schemas.fewer()}
		docs, err = build(disk, filepath.Dir(file))
	}
	r.files = append(r.files, disk.read...)
	pos := diag.Pos{File: file}
	switch {
	case err == nil:
	case remoteFailure.MatchString(err.Error()):
		r.report.Errorf(pos, "a remote base cannot be reached; check its URL and your access, "+
			"or copy it into the repository and refer to the copy: %w", err)
	default:
		r.report.Errorf(pos, "kustomize cannot build this: %w", err)
	}
	for _, doc := range docs {
		r.objects = append(r.objects, objectsOf(doc, file, false, r.report)...)
	}
}

// building guards kustomize's global OpenAPI schema, and its limit on copies.
var building sync.Mutex

// build runs kustomize with its defaults, which keep plugins off.
func build(disk *limitedDisk, dir string) (docs []*object.Node, err error) {
	building.Lock()
	defer building.Unlock()
	formerLimit := jsonpatch.AccumulatedCopySizeLimit
	jsonpatch.AccumulatedCopySizeLimit = object.MaxCopied
	defer func() { jsonpatch.AccumulatedCopySizeLimit = formerLimit }()
	defer func() {
		if cause := recover(); cause != nil { // some patches make kustomize panic
			err = fmt.Errorf("%v", cause)
		}
	}()
	dir, err = filepath.Abs(dir) // a relative path can look like a git URL
	if err != nil {
		return nil, err
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, dir)
	if err != nil {
		return nil, cmp.Or(disk.refusal, err)
	}
	for _, resource := range built.Resources() {
		data, err := resource.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", resource.CurId(), err)
		}
		doc, err := object.FromJSON(data)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}
