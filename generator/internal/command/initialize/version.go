package initialize

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var initVersion = diag.NewNote("init-version", "`init` guessed the version, or found none.",
	"correct `version:` if it is wrong")

// scaffoldedAppVersion is what `helm create` writes, and many charts never change.
const scaffoldedAppVersion = "1.16.0"

func isVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

// findVersion is for an image whose tag, which may be "", is no version.
func (a *adoption) findVersion(ctx context.Context, imageTag string) {
	version, from := guessVersion(a.appVersion(), a.gitTags(ctx))
	if version == "" {
		a.report.Note(initVersion.At(nowhere, "found no version").
			Advise("set `version:`, or pass --version to generate"))
		return
	}
	a.cfg.Version = version
	note := initVersion.At(nowhere, "guessed the version %s, from %s", version, from)
	if imageTag != "" {
		note = note.Advise("the image keeps its tag %s; remove that from `image:` to have it follow the version",
			imageTag)
	}
	a.report.Note(note)
}

// guessVersion takes the higher of the chart's and the tags'. Either falls behind: a pipeline may
// fill in the chart's, and a release may be tagged on a branch of its own.
func guessVersion(appVersion string, tags []string) (version, from string) {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !isVersion(tag) })
	compare := func(a, b string) int { return semver.MustParse(a).Compare(semver.MustParse(b)) }
	isRelease := func(tag string) bool { return semver.MustParse(tag).Prerelease() == "" }
	if tags = object.Narrow(tags, isRelease); len(tags) > 0 {
		version, from = slices.MaxFunc(tags, compare), "a git tag"
	}
	isPlaceholder := appVersion == scaffoldedAppVersion || strings.HasPrefix(strings.TrimPrefix(appVersion, "v"), "0.0.0")
	if isVersion(appVersion) && !isPlaceholder && (version == "" || compare(appVersion, version) >= 0) {
		return appVersion, "the chart's appVersion"
	}
	return version, from
}

// appVersion returns that of the chart which is read or kept, or "".
func (a *adoption) appVersion() string {
	switch {
	case a.chart != nil:
		return a.chart.AppVersion
	case a.cfg.KeptChart.Path != "":
		return object.Text(firstDocument(filepath.Join(a.cfg.Path(a.cfg.KeptChart.Path), "Chart.yaml")), "appVersion")
	}
	return ""
}

// gitTags returns those in the history of the operator's repository. Without git there is only one hint less.
func (a *adoption) gitTags(ctx context.Context) []string {
	if a.layout == nil {
		return nil
	}
	cmd := exec.CommandContext(ctx, "git", "tag", "--merged", "HEAD")
	cmd.Dir = a.layout.root
	out, _ := cmd.Output()
	return strings.Fields(string(out))
}
