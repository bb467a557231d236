package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var (
	imageMissesVersion = diag.NewNote("image-misses-version",
		"The controller's image has a fixed tag or digest, so it does not take the version.",
		"give `image:` or --image without a tag")
	noVersion = diag.NewNote("no-version", "The image takes its tag from the version, and no version is set.",
		"set `version:`, or pass --version")
)

// setImage puts the config's image wherever the source names the controller's.
func setImage(cfg *config.Config, set *Set, controller workload.Container, report *diag.Report) {
	old := controller.Image()
	switch {
	case cfg.Image != "":
		ref := image.WithVersion(cfg.Image, cfg.Version)
		for _, w := range set.Workloads() {
			for _, path := range w.ImagePaths(old) {
				object.Set(w.Root, object.String(ref), path...)
			}
		}
		object.Set(controller.Node(), object.String(ref), "image")
	case old == "":
		report.Errorf(controller.Workload.Pos, "the controller's container has no image; set `image:` in the config")
	}
	warnOfTag(cfg, controller.Image(), report)
}

// warnOfTag points out an image that misses the version, or that has none to take.
func warnOfTag(cfg *config.Config, ref string, report *diag.Report) {
	takesVersion := ref == image.WithVersion(image.Split(ref).Repository, cfg.Version)
	switch {
	case cfg.VersionGiven() && !takesVersion:
		report.Note(imageMissesVersion.At(cfg.Pos("image"), "the image stays %s", ref).
			Advise("for it to take the version, give `image:` or --image without a tag"))
	case !cfg.VersionGiven() && cfg.Version == config.NoVersion && takesVersion && cfg.Image != "":
		report.Note(noVersion.At(cfg.Pos("version"), "there is no version, so the image is %s", ref).
			Advise("set `version:`, or pass --version"))
	}
}
