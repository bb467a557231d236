package initialize

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var initImage = diag.NewNote("init-image", "`init` found no image that looks like the published one.",
	"set `image:` to the image that you publish")

func (a *adoption) findImage(ctx context.Context) {
	if a.main == nil {
		if len(a.code.Marked) > 0 {
			a.report.Note(initImage.At(nowhere, "found no workload, so the bundles get a standard Deployment").
				Advise("set `image:` to the controller's image"))
			a.findVersion(ctx, "")
		}
		return
	}
	a.replaceUnpullable()
	written := cmp.Or(a.cfg.Image, a.main.Image())
	if published := a.imageOfKeptChart(ctx); isBetterImage(published, written) {
		a.report.Note(initImage.At(nowhere, "took the image %s from the chart, since the manifests have %s",
			published, a.main.Image()).Advise("correct `image:` if it is wrong"))
		written = published
	}
	ref := image.Split(written)
	if isVersion(ref.Tag) {
		a.cfg.Version = ref.Tag
		a.report.Note(initVersion.At(nowhere, "guessed the version %s, from the image's tag", ref.Tag))
		if ref.Digest == "" {
			ref.Tag = ""
		}
	} else {
		a.findVersion(ctx, ref.Tag)
	}
	if a.main.Image() == ref.Repository && written == ref.Repository {
		return // with the key set, an image without a tag would take the version
	}
	a.cfg.Image = ref.String()
	if !strings.Contains(ref.Repository, "/") {
		a.report.Note(initImage.At(nowhere, "the image %s looks like a placeholder", written).
			Advise("set `image:` to the one that you publish"))
	}
}

// imageOfKeptChart returns the controller's image there, or "".
func (a *adoption) imageOfKeptChart(ctx context.Context) string {
	if a.cfg.KeptChart.Path == "" || a.chart != nil {
		return ""
	}
	controller := a.controllerIn(a.probeKeptChart(ctx))
	if controller == nil || len(controller.Containers()) == 0 {
		return ""
	}
	isProxy := func(c workload.Container) bool { return strings.Contains(c.Image(), "rbac-proxy") }
	return controller.Main(hasWatchSetting, func(c workload.Container) bool { return !isProxy(c) }).Image()
}

// isBetterImage reports whether the manifests' image is a placeholder, or was left behind at an older release.
func isBetterImage(published, written string) bool {
	ours, theirs := image.Split(written), image.Split(published)
	switch {
	case image.Check(published) != nil || !strings.Contains(theirs.Repository, "/"):
		return false
	case !strings.Contains(ours.Repository, "/"):
		return true
	}
	isSame := path.Base(ours.Repository) == path.Base(theirs.Repository)
	return isSame && isVersion(ours.Tag) && isVersion(theirs.Tag) && compareVersions(ours.Tag, theirs.Tag) < 0
}

// replaceUnpullable gives a valid name to each image that a release step fills in, such as ko://… or ${IMG}.
func (a *adoption) replaceUnpullable() {
	for _, w := range bundle.Candidates(a.objects) {
		for _, c := range w.Containers() {
			isMain := w == a.main.Workload && c.Name() == a.main.Name()
			if c.Image() == "" || image.Check(c.Image()) == nil || !isMain && c.Image() == a.main.Image() {
				continue
			}
			standIn := standInFor(c.Image())
			advice := "set `image:` to the one that you publish"
			if isMain {
				a.cfg.Image = standIn
			} else {
				advice = "correct its patch"
				a.patchContainer(c, map[string]any{"image": standIn})
			}
			a.report.Note(initImage.At(w.Pos,
				"the image %q cannot be pulled, so %s is used in its place", c.Image(), standIn).
				Advise("%s", advice))
		}
	}
}

func standInFor(unpullable string) string {
	if repository := image.Split(unpullable).Repository; image.Check(repository) == nil {
		return repository + ":latest"
	}
	return cmp.Or(asName(path.Base(unpullable)), "controller") + ":latest"
}

// patchContainer adds a patch that merges fields into a container.
func (a *adoption) patchContainer(c workload.Container, fields map[string]any) {
	fields["name"] = c.Name()
	patch := object.Map()
	object.Set(patch, object.From([]any{fields}), c.Path.Parent()...)
	a.addPatch(c.Workload.Object, patch)
}
