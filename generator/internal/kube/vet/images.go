package vet

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// ImagesGiven reports the containers without an image. That also catches a patch
// that names a container which is not there, and so adds one.
func ImagesGiven(o *object.Object, report *diag.Report) {
	w, isWorkload := workload.Of(o.Root)
	if !isWorkload {
		return
	}
	var names []string
	for _, c := range w.Containers() {
		if c.Image() != "" {
			names = append(names, c.Name())
		}
	}
	advice := "give it one"
	if len(names) > 0 {
		advice += ", or correct its name (the others are " + strings.Join(names, ", ") + ")"
	}
	for _, c := range w.Containers() {
		if c.Image() == "" {
			report.Errorf(o.PosOf(c.Path...), "the container %q of %s has no image; %s", c.Name(), o.ID(), advice)
		}
	}
}

// Images finds the images of a workload's containers and volumes that no kubelet can pull.
func Images(root *object.Node) []Problem {
	w, isWorkload := workload.Of(root)
	if !isWorkload {
		return nil
	}
	var paths []object.Path
	for _, c := range w.Containers() {
		paths = append(paths, c.Path.At("image"))
	}
	for _, volume := range w.Volumes() {
		paths = append(paths, volume.Path.At("image", "reference"))
	}
	var problems []Problem
	for _, path := range paths {
		reference := object.Text(root, path...)
		if err := image.Check(reference); reference != "" && err != nil {
			problems = append(problems, certain(path, "%v", err))
		}
	}
	return problems
}
