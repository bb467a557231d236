package bundle

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// setImage puts the config's image wherever the source names the controller's.
func (b *builder) setImage() {
	if b.Controller == nil {
		return
	}
	defer b.warnOfTag()
	old := b.Controller.Image()
	if b.Config.Image == "" {
		if old == "" {
			b.report.Errorf(b.Controller.Workload.Pos, "the controller's container has no image; set `image:` in the config")
		}
		return
	}
	ref := image.WithVersion(b.Config.Image, b.Config.Version)
	for _, workload := range Workloads(b.Objects) {
		for _, path := range ImagePaths(workload, old) {
			object.Set(workload.Root, object.String(ref), path...)
		}
	}
	object.Set(b.Controller.Node(), object.String(ref), "image")
}

// warnOfTag points out an image that misses the version, or that has none to take.
func (b *builder) warnOfTag() {
	cfg, ref := b.Config, b.Controller.Image()
	takesVersion := ref == image.WithVersion(image.Split(ref).Repository, cfg.Version)
	if cfg.VersionGiven() && !takesVersion {
		b.report.Notef(cfg.Pos("image"), "the image stays %s; for it to take the version, give `image:` or --image without a tag", ref)
	} else if cfg.Version == config.NoVersion && takesVersion && cfg.Image != "" && !cfg.VersionGiven() {
		b.report.Notef(cfg.Pos("version"), "there is no version, so the image is %s; set `version:`, or pass --version", ref)
	}
}

// ImagePaths returns where a workload runs the image, or hands its name to a
// container: some operators start pods of their own image.
func ImagePaths(workload *object.Object, ref string) []object.Path {
	var paths []object.Path
	for _, c := range Containers(workload) {
		if ref != "" && c.Image() == ref {
			paths = append(paths, c.Path.At("image"))
		}
		for i, env := range object.Items(c.Node(), "env") {
			if strings.ContainsAny(ref, "/:") && object.Text(env, "value") == ref {
				paths = append(paths, c.Path.At("env").Index(i).At("value"))
			}
		}
	}
	return paths
}

// Related is an image that a workload runs, or hands to its containers.
type Related struct{ Name, Image string }

// Images returns those of a workload's containers, and of their RELATED_IMAGE_ variables.
func Images(workload *object.Object) []Related {
	var images []Related
	for _, c := range Containers(workload) {
		images = append(images, Related{c.Name(), c.Image()})
		for _, env := range object.Items(c.Node(), "env") {
			if name, ok := strings.CutPrefix(object.Text(env, "name"), "RELATED_IMAGE_"); ok && image.Check(object.Text(env, "value")) == nil && strings.ContainsAny(object.Text(env, "value"), "/:") {
				images = append(images, Related{strings.ToLower(strings.ReplaceAll(name, "_", "-")), object.Text(env, "value")})
			}
		}
	}
	return images
}
