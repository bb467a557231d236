package config

import (
	"cmp"
	"net/mail"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Chart is the chart's metadata, under Chart.yaml's own keys, and its conventions.
type Chart struct {
	Name        string            `key:"name" json:"-"`
	Version     string            `key:"version" json:"-"`
	Description string            `key:"description" json:"description"`
	Home        string            `key:"home" json:"home,omitempty"`
	Icon        string            `key:"icon" json:"icon,omitempty"`
	KubeVersion string            `key:"kubeVersion" json:"kubeVersion,omitempty"`
	Keywords    []string          `key:"keywords" json:"keywords,omitempty"`
	Sources     []string          `key:"sources" json:"sources,omitempty"`
	Maintainers []Maintainer      `key:"maintainers" json:"maintainers,omitempty"`
	Annotations map[string]string `key:"annotations" json:"annotations,omitempty"`

	ChartImitation `json:"-"`
}

// ChartVersion returns the version of the generated charts: their own, or else the service's.
func (c *Config) ChartVersion() string {
	return strings.TrimPrefix(cmp.Or(c.Chart.Version, c.Version), "v")
}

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

var placements = []Placement{InTemplates, InFolder, InOwnChart}

func (d *decoder) validateChart() {
	chart := d.config.Chart
	if chart.Version != "" {
		d.check("chart.version", checkVersion(chart.Version))
	}
	checkChoice(d, "crds.placement", "placement", d.config.CRDs.Placement, placements)
	if _, err := semver.NewConstraint(chart.KubeVersion); err != nil && chart.KubeVersion != "" {
		d.errorf("chart.kubeVersion", `invalid kubeVersion %q; write a constraint such as ">=1.30.0-0"`, chart.KubeVersion)
	}
	d.checkURL("chart.home", chart.Home)
	d.checkURL("chart.icon", chart.Icon)
	for i, source := range chart.Sources {
		d.checkURL(Item("chart.sources", i), source)
	}
	for i, maintainer := range chart.Maintainers {
		key := Item("chart.maintainers", i)
		d.checkURL(key+".url", maintainer.URL)
		_, err := mail.ParseAddress(maintainer.Email)
		badEmail := maintainer.Email != "" && err != nil
		if maintainer.Name == "" || badEmail {
			d.errorf(key, "a maintainer needs a name, and an email like team@example.com if there is one")
		}
	}
}
