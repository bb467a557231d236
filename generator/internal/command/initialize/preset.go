package initialize

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/templates"
)

// signs are a preset's detect.yaml.
type signs struct {
	Title       string   `json:"title"`
	Paths       []string `json:"paths"`
	GroupSuffix string   `json:"groupSuffix"`
	Chart       string   `json:"chart"`
}

// signsOf returns none for a preset without that file.
func signsOf(preset string) (signs, error) {
	var s signs
	name := path.Join("presets", preset, "detect.yaml")
	data, err := fs.ReadFile(templates.Files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	docs, err := object.Parse(name, data)
	if err != nil || len(docs) == 0 {
		return s, err
	}
	err = object.Decode(docs[0], &s)
	return s, err
}

func (s signs) areIn(dir string) bool {
	isMissing := func(path string) bool { return !exists(dir, path) }
	return len(s.Paths) > 0 && !slices.ContainsFunc(s.Paths, isMissing)
}

var presetFits = diag.NewNote("init-preset", "`init` found that a preset describes the install.",
	"run `bundle-gen generate --force` to replace the files that the repository has now")

// findPreset reports whether the service's folder is a repository that a preset
// fits, which then gives the whole config.
func (a *adoption) findPreset() bool {
	if a.From != "" && config.RealPath(a.From) != config.RealPath(a.Dir) {
		return false
	}
	for _, preset := range config.Presets() {
		s, err := signsOf(preset)
		a.report.Add(err)
		if !s.areIn(a.Dir) {
			continue
		}
		code := gocode.Scan(a.Dir)
		name := nameBefore(code, s.GroupSuffix)
		if name == "" {
			continue
		}
		a.repo = a.Dir
		a.code = code
		a.cfg.Name = name
		a.cfg.Preset = preset
		a.report.Note(presetFits.At(nowhere, "this is %s, so the preset %s describes its install", s.Title, preset).
			Advise("`bundle-gen generate --force` replaces the files that it has now"))
		a.findChartVersion(s.Chart)
		return true
	}
	return false
}

// nameBefore returns what stands before the suffix in one of the repository's API groups, or "".
func nameBefore(code *gocode.Code, groupSuffix string) string {
	for _, p := range code.Marked {
		if name, ok := strings.CutSuffix(p.Group, groupSuffix); ok && kinds.IsLabel(name) {
			return name
		}
	}
	return ""
}

func (a *adoption) findChartVersion(chart string) {
	version := object.Text(firstDocument(a.cfg.Path(chart)), "version")
	if isVersion(version) {
		a.cfg.Version = version
		a.report.Note(initVersion.At(nowhere, "took the version %s from %s", version, chart).
			Advise("a pipeline can pass --version instead"))
	}
}
