package manifests

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// limitedDisk holds the files that kustomize reads to our limits, since it has
// none, and decodes them, since it would see only the first object in UTF-16.
type limitedDisk struct {
	filesys.FileSystem
	read    []string
	refusal error
}

func (d *limitedDisk) ReadFile(path string) ([]byte, error) {
	data, err := object.ReadFile(path)
	if err == nil && (IsManifestFile(path) || isKustomizationFile(path)) && !utf8.Valid(data) {
		data, err = object.UTF8(path, data)
	}
	if err == nil {
		d.read, err = append(d.read, config.RealPath(path)), checkLimits(path, data)
	}
	if errors.Is(err, object.ErrLimit) {
		d.refusal = err
	}
	return data, err
}

var anchor = regexp.MustCompile(`&[\w-]+(\s|\\)`)

// mayPassALimit reports whether the text is large, has an anchor, or can be deeply nested.
func mayPassALimit(data []byte) bool {
	count := func(text string) int { return bytes.Count(data, []byte(text)) }
	return len(data) >= 2<<20 || anchor.Match(data) || count("[")+count("{")+count("- - ") >= 100 || count("\n"+strings.Repeat(" ", 100)) > 0
}

// checkLimits parses only text that can be past one, and the patches inside it.
func checkLimits(path string, data []byte) error {
	if !mayPassALimit(data) {
		return nil
	}
	docs, err := object.Parse(path, data)
	object.Walk(object.List(docs...), func(_ object.Path, n *object.Node) bool {
		if err == nil && object.IsString(n) && anchor.MatchString(n.Value) {
			if _, cause := object.Parse(path, []byte(n.Value)); errors.Is(cause, object.ErrLimit) {
				err = cause
			}
		}
		return true
	})
	if errors.Is(err, object.ErrLimit) {
		return err
	}
	return nil // kustomize words the others
}
