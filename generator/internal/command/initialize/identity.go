package initialize

import (
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
)

var (
	initVersion = diag.NewNote("init-version", "`init` guessed the version, or found none.",
		"correct `version:` if it is wrong")
	initImage = diag.NewNote("init-image", "`init` found no image that looks like the published one.", "")
)

func isVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

func (a *adoption) findImage() {
	if a.main == nil {
		if len(a.code.Marked) > 0 {
			a.report.Note(initImage.At(nowhere, "found no workload, so the bundles get a standard Deployment").
				Advise("set `image:` to the controller's image"))
		}
		return
	}
	ref := image.Split(a.main.Image())
	if image.Check(ref.String()) != nil {
		a.report.Note(initImage.At(nowhere, "the controller's image %q is not one that can be pulled", ref).
			Advise("set `image:`"))
		return
	}
	if isVersion(ref.Tag) {
		a.cfg.Version = ref.Tag
		a.report.Note(initVersion.At(nowhere, "guessed the version %s, from the image's tag", ref.Tag))
		if ref.Digest == "" {
			ref.Tag = ""
		}
	} else {
		a.report.Note(initVersion.At(nowhere, "found no version").
			Advise("set `version:`, or pass --version to generate"))
	}
	if a.main.Image() == ref.Repository {
		return // with the key set, an image without a tag would take the version
	}
	a.cfg.Image = ref.String()
	if !strings.Contains(ref.Repository, "/") {
		a.report.Note(initImage.At(nowhere, "the image %s looks like a placeholder", a.main.Image()).
			Advise("set `image:` to the one that you publish"))
	}
}
