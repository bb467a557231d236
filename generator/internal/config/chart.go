package config

import (
	"net/mail"
	"net/url"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// Chart is the chart's metadata, under Chart.yaml's own keys.
type Chart struct {
	Description string            `key:"description" json:"description"`
	Home        string            `key:"home" json:"home,omitempty"`
	Icon        string            `key:"icon" json:"icon,omitempty"`
	KubeVersion string            `key:"kubeVersion" json:"kubeVersion,omitempty"`
	Keywords    []string          `key:"keywords" json:"keywords,omitempty"`
	Sources     []string          `key:"sources" json:"sources,omitempty"`
	Maintainers []Maintainer      `key:"maintainers" json:"maintainers,omitempty"`
	Annotations map[string]string `key:"annotations" json:"annotations,omitempty"`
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

func (d *decoder) validateChart() {
	c := d.config
	placements := []Placement{InTemplates, InFolder, InOwnChart}
	if p := c.CRDs.Placement; !slices.Contains(placements, p) {
		d.errorf("crds.placement", "unknown placement %q%s", p, diag.Suggest(string(p), placements))
	}
	if _, err := semver.NewConstraint(c.Chart.KubeVersion); err != nil && c.Chart.KubeVersion != "" {
		d.errorf("chart.kubeVersion", `invalid kubeVersion %q; write a constraint such as ">=1.30.0-0"`, c.Chart.KubeVersion)
	}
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

func (d *decoder) checkURL(key, text string) {
	if u, err := url.Parse(text); text != "" && (err != nil || u.Scheme == "") {
		d.errorf(key, "invalid URL %q; write a whole one, such as https://example.com/widget", text)
	}
}
