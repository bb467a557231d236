package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Imitation holds the top-level keys that exist only to let a generated chart take the
// place of an older one. ChartImitation holds those below `chart:`. Three more lie
// among their relatives: chart.name, namespaceScope.suffix and output.holds.
// docs/fleets.md describes them all.
type Imitation struct {
	BareVersion bool              `key:"bareVersion"`
	SplitRoles  bool              `key:"splitRoles"`
	FileNames   map[string]string `key:"fileNames"`
	// ChartOnly only declares the key. Config.ForChart reads it.
	ChartOnly *object.Node `key:"chartOnly"`
}

// ChartImitation holds the conventions of an older chart.
type ChartImitation struct {
	Names                Naming       `key:"names"`
	OpenSchema           bool         `key:"openSchema"`
	IgnoreWatchInCluster bool         `key:"ignoreWatchInCluster"`
	Patches              []ChartPatch `key:"patches"`
	Notes                []Note       `key:"notes"`
}

// Naming says what the names in a chart depend on.
type Naming string

// The namings.
const (
	FixedNames   Naming = "fixed"
	ReleaseNames Naming = "release"
)

var namings = []Naming{FixedNames, ReleaseNames}

// ChartPatch is a part of an object whose strings may hold Helm's actions.
type ChartPatch struct {
	Target string               `key:"target"`
	Scope  offer.Scope          `key:"scope"`
	When   *condition.Condition `key:"when"`
	Patch  *object.Node         `key:"patch"`
}

// Note is a paragraph of a release's notes.
type Note struct {
	When *condition.Condition `key:"when"`
	Text string               `key:"text"`
}

// ChartName returns the name of the main chart.
func (c *Config) ChartName() string { return cmp.Or(c.Chart.Name, c.Name) }

// Held returns a test of whether output.holds covers a path, which then is the user's.
func (h *Head) Held() func(path string) bool {
	var places []string
	for _, entry := range h.Output.Holds {
		places = append(places, h.Abs(entry))
	}
	known := RealPaths{}
	return func(path string) bool {
		if len(places) == 0 {
			return false
		}
		resolved := known.Of(h.Path(path))
		return slices.ContainsFunc(places, func(place string) bool { return Within(place, resolved) })
	}
}

// spellVersion applies bareVersion.
func spellVersion(version string, bare bool) string {
	if bare {
		return strings.TrimPrefix(version, "v")
	}
	return version
}

func (d *decoder) validateImitation() {
	chart := d.config.Chart
	if chart.Name != "" && !kinds.IsLabel(chart.Name) {
		d.errorf("chart.name", "invalid chart name %q: %s", chart.Name, kinds.LabelRule)
	}
	checkChoice(d, "chart.names", "names", chart.Names, namings)
	for i, p := range chart.Patches {
		d.validateChartPatch(Item("chart.patches", i), p)
	}
	for i, note := range chart.Notes {
		if note.Text == "" {
			d.errorf(Item("chart.notes", i), "a note needs a text")
		}
	}
	d.validateFileNames()
}

func (d *decoder) validateChartPatch(key string, p ChartPatch) {
	d.checkTarget(key+".target", p.Target)
	d.checkScope(key+".scope", p.Scope)
	if !object.IsMap(p.Patch) {
		d.errorf(key+".patch",
			"a chart's patch must be a part of an object, such as {metadata: {labels: {team: '{{ .Values.team }}'}}}")
	}
}

var fileStem = regexp.MustCompile(`^[a-z0-9][-a-z0-9._]*/?$`)

func (d *decoder) validateFileNames() {
	for _, pattern := range slices.Sorted(maps.Keys(d.config.FileNames)) {
		key := "fileNames." + pattern
		d.checkTarget(key, pattern)
		if stem := d.config.FileNames[pattern]; !fileStem.MatchString(stem) || strings.HasSuffix(stem, ".yaml") {
			d.errorf(key,
				"invalid file name %q; write it in lower case and without .yaml, or a folder with / after it", stem)
		}
	}
}
