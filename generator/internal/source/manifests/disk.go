package manifests

import (
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// limitedDisk holds the files that kustomize reads to our limits, since it has
// none, and decodes them, since it would see only the first object in UTF-16.
type limitedDisk struct {
	filesys.FileSystem
	// read has the real path of each file that was read.
	read []string
	// refusal is the error of a file past a limit, which kustomize would bury in its own.
	refusal error
	// schemas, unless it is nil, takes those of the CRDs that are read.
	schemas *heldSchemas
}

func (d *limitedDisk) ReadFile(path string) ([]byte, error) {
	data, err := d.readWithinLimits(path)
	if err == nil {
		d.read = append(d.read, config.RealPath(path))
	}
	if errors.Is(err, object.ErrLimit) {
		d.refusal = err
	}
	return data, err
}

func (d *limitedDisk) readWithinLimits(path string) ([]byte, error) {
	data, err := object.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if IsManifestFile(path) || isKustomizationFile(path) { // any other may be a generator's binary data
		if data, err = object.UTF8(path, data); err != nil {
			return nil, err
		}
	}
	// Kustomize words every mistake but a text that is past a limit.
	docs, err := object.ParseVerbatim(path, data)
	if errors.Is(err, object.ErrLimit) {
		return nil, err
	}
	if err := checkInlinePatches(path, docs); err != nil { // there are none after an error
		return nil, err
	}
	if d.schemas != nil {
		data = d.schemas.hold(path, data, docs)
	}
	return data, nil
}

// checkInlinePatches looks into the strings, which kustomize may parse as patches.
// Such a text can outgrow its file only through an anchor.
func checkInlinePatches(path string, nodes []*object.Node) error {
	for _, n := range nodes {
		if strings.Contains(object.Text(n), "&") {
			if _, err := object.Parse(path, []byte(n.Value)); errors.Is(err, object.ErrLimit) {
				return err
			}
		}
		if err := checkInlinePatches(path, n.Content); err != nil {
			return err
		}
	}
	return nil
}
