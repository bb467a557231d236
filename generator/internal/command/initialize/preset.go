package initialize

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/templates"
)

// signs are a preset's detect.yaml.
type signs struct {
	Title       string   `json:"title"`
	Paths       []string `json:"paths"`
	GroupSuffix string   `json:"groupSuffix"`
	Chart       string   `json:"chart"`
}

func firstDocument(data []byte, _ error) *object.Node {
	docs, _ := object.Parse("", data)
	return append(docs, nil)[0]
}

// findPreset reports whether the service's folder is a repository that a preset
// fits, which then gives the whole config.
func (a *adoption) findPreset() bool {
	if a.From != "" && config.RealPath(a.From) != config.RealPath(a.Dir) {
		return false
	}
	for _, preset := range config.Presets() {
		s := object.As[signs](firstDocument(fs.ReadFile(templates.Files, path.Join("presets", preset, "detect.yaml"))))
		if len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(p string) bool { return !exists(a.Dir, p) }) {
			continue
		}
		trial := adoption{Request: a.Request, repo: a.Dir, report: new(diag.Report)}
		trial.scanGo()
		for _, p := range trial.code.packages {
			if name, ok := strings.CutSuffix(p.group, s.GroupSuffix); ok && offer.IsLabel(name) {
				a.cfg.Name, a.cfg.Preset = name, preset
				a.notef("this is %s, so the preset %s describes its install; `bundle-gen generate --force` replaces the files that it has now", s.Title, preset)
				a.findChartVersion(s.Chart)
				return true
			}
		}
	}
	return false
}

func (a *adoption) findChartVersion(chart string) {
	version := object.Text(firstDocument(object.ReadFile(a.cfg.Path(chart))), "version")
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err == nil {
		a.cfg.Version = version
		a.notef("took the version %s from %s; a pipeline can pass --version instead", version, chart)
	}
}
