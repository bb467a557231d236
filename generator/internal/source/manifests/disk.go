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
}

func (d *limitedDisk) ReadFile(path string) ([]byte, error) {
	data, err := readWithinLimits(path)
	if err == nil {
		d.read = append(d.read, config.RealPath(path))
	}
	if errors.Is(err, object.ErrLimit) {
		d.refusal = err
	}
	return data, err
}

func readWithinLimits(path string) ([]byte, error) {
	data, err := object.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if IsManifestFile(path) || isKustomizationFile(path) { // any other may be a generator's binary data
		if data, err = object.UTF8(path, data); err != nil {
			return nil, err
		}
	}
	return data, checkLimits(path, data)
}

// checkLimits returns an error if the text is past a limit. Kustomize words all other mistakes.
func checkLimits(path string, data []byte) error {
	docs, err := object.Parse(path, data)
	if errors.Is(err, object.ErrLimit) {
		return err
	}
	return checkInlinePatches(path, docs) // there are none after an error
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
