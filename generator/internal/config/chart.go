package config

import (
	"cmp"
	"net/mail"
	"net/url"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Chart is the chart's metadata, under Chart.yaml's own keys, and its conventions.
type Chart struct {
	Name        string            `key:"name" json:"-"`
	Description string            `key:"description" json:"description"`
	Home        string            `key:"home" json:"home,omitempty"`
	Icon        string            `key:"icon" json:"icon,omitempty"`
	KubeVersion string            `key:"kubeVersion" json:"kubeVersion,omitempty"`
	Keywords    []string          `key:"keywords" json:"keywords,omitempty"`
	Sources     []string          `key:"sources" json:"sources,omitempty"`
	Maintainers []Maintainer      `key:"maintainers" json:"maintainers,omitempty"`
	Annotations map[string]string `key:"annotations" json:"annotations,omitempty"`

	Names                Naming       `key:"names" json:"-"`
	OpenSchema           bool         `key:"openSchema" json:"-"`
	IgnoreWatchInCluster bool         `key:"ignoreWatchInCluster" json:"-"`
	Patches              []ChartPatch `key:"patches" json:"-"`
	Notes                []Note       `key:"notes" json:"-"`
}

// Naming says what the names in a chart depend on.
type Naming string

// The namings.
const (
	FixedNames   Naming = "fixed"
	ReleaseNames Naming = "release"
)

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

// Maintainer is one of a chart's.
type Maintainer struct {
	Name  string `key:"name" json:"name"`
	Email string `key:"email" json:"email,omitempty"`
	URL   string `key:"url" json:"url,omitempty"`
}

// CRDs says how the CRDs are shipped.
type CRDs struct {
	Placement         Placement `key:"placement"`
	Keep              bool      `key:"keep"`
	StripDescriptions bool      `key:"stripDescriptions"`
}

// Placement is where Helm finds the CRDs.
type Placement string

// The placements.
const (
	InTemplates Placement = "templates"
	InFolder    Placement = "folder"
	InOwnChart  Placement = "chart"
)

var (
	placements = []Placement{InTemplates, InFolder, InOwnChart}
	namings    = []Naming{FixedNames, ReleaseNames}
)

func (d *decoder) validateChart() {
	c := d.config
	if p := c.CRDs.Placement; !slices.Contains(placements, p) {
		d.errorf("crds.placement", "unknown placement %q%s", p, diag.Suggest(string(p), placements))
	}
	if _, err := semver.NewConstraint(c.Chart.KubeVersion); err != nil && c.Chart.KubeVersion != "" {
		d.errorf("chart.kubeVersion", `invalid kubeVersion %q; write a constraint such as ">=1.30.0-0"`, c.Chart.KubeVersion)
	}
	d.validateConventions()
	d.checkURL("chart.home", c.Chart.Home)
	d.checkURL("chart.icon", c.Chart.Icon)
	for i, source := range c.Chart.Sources {
		d.checkURL(Item("chart.sources", i), source)
	}
	for i, maintainer := range c.Chart.Maintainers {
		key := Item("chart.maintainers", i)
		d.checkURL(key+".url", maintainer.URL)
		if _, err := mail.ParseAddress(maintainer.Email); maintainer.Name == "" || err != nil && maintainer.Email != "" {
			d.errorf(key, "a maintainer needs a name, and an email like team@example.com if there is one")
		}
	}
}

func (d *decoder) validateConventions() {
	chart := d.config.Chart
	if chart.Name != "" && !offer.IsLabel(chart.Name) {
		d.errorf("chart.name", "invalid chart name %q: %s", chart.Name, offer.LabelRule)
	}
	if !slices.Contains(namings, chart.Names) {
		d.errorf("chart.names", "unknown names %q%s", chart.Names, diag.Suggest(string(chart.Names), namings))
	}
	for i, p := range chart.Patches {
		key := Item("chart.patches", i)
		d.checkTarget(key+".target", p.Target)
		d.checkScope(key+".scope", p.Scope)
		if !object.IsMap(p.Patch) {
			d.errorf(key+".patch", "a chart's patch must be a part of an object, such as {metadata: {labels: {team: '{{ .Values.team }}'}}}")
		}
	}
	for i, note := range chart.Notes {
		if note.Text == "" {
			d.errorf(Item("chart.notes", i), "a note needs a text")
		}
	}
}

func (d *decoder) checkURL(key, text string) {
	if u, err := url.Parse(text); text != "" && (err != nil || u.Scheme == "") {
		d.errorf(key, "invalid URL %q; write a whole one, such as https://example.com/widget", text)
	}
}
