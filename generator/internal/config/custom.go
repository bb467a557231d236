package config

import (
	"errors"
	"io/fs"
	"net/mail"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/tmpl"
	"github.com/bundle-gen/bundle-gen/templates"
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

// Patch is a JSON patch or a strategic merge patch, given in place or by Path.
type Patch struct {
	Target string        `key:"target"`
	Scope  install.Scope `key:"scope"`
	Patch  *object.Node  `key:"patch"`
	Path   string        `key:"path"`
}

// File says who owns the generated files that a pattern matches.
type File struct {
	Path               string     `key:"path"`
	ManagementPolicies policy.Set `key:"managementPolicies"`
}

// Matches reports whether the pattern matches the file, or a folder above it.
// ** stands for any number of folders.
func (f File) Matches(file string) bool {
	var match func(pattern, steps []string) bool
	match = func(pattern, steps []string) bool {
		if len(pattern) == 0 || len(steps) == 0 {
			return len(pattern) == 0
		}
		if pattern[0] == "**" {
			return match(pattern[1:], steps) || match(pattern, steps[1:])
		}
		ok, _ := path.Match(pattern[0], steps[0])
		return ok && match(pattern[1:], steps[1:])
	}
	return match(strings.Split(path.Clean(f.Path), "/"), strings.Split(file, "/"))
}

// PolicyOf returns a generated file's policies. The last matching entry wins.
func (c *Config) PolicyOf(file string) policy.Set {
	for _, f := range slices.Backward(c.Files) {
		if f.Matches(file) && f.ManagementPolicies != nil {
			return f.ManagementPolicies
		} else if f.Matches(file) {
			break
		}
	}
	return policy.Set{policy.All}
}

// Render runs one of our templates, or the user's that replaces it or adds to them.
func (c *Config) Render(name string, data any) ([]byte, error) {
	if c.Templates != "" {
		own := os.DirFS(c.Path(c.Templates))
		if _, err := fs.Stat(own, name); !errors.Is(err, fs.ErrNotExist) {
			text, err := tmpl.Render(own, name, data)
			if err != nil {
				err = diag.Errorf(c.Pos("templates"), "%w; mend it in the folder %s (docs/customising.md lists each template's data)", err, c.Templates)
			}
			return text, err
		}
	}
	return tmpl.Render(templates.Files, name, data)
}

// OwnTemplates lists the user's templates, by their path in their folder.
func (c *Config) OwnTemplates() ([]string, error) {
	if c.Templates == "" {
		return nil, nil
	}
	var names []string
	err := fs.WalkDir(os.DirFS(c.Path(c.Templates)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

func (d *decoder) validateCustomising() {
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
	for i, p := range c.Patches {
		switch key := Item("patches", i); {
		case (p.Patch == nil) == (p.Path == ""):
			d.errorf(key, "a patch needs either patch (in place) or path (a file)")
		case p.Target != "" && !objectName.MatchString(p.Target):
			d.errorf(key+".target", "invalid target %q; write Kind/name, where the name may hold *", p.Target)
		case p.Scope != "" && p.Scope != install.ClusterScope && p.Scope != install.NamespaceScope:
			d.errorf(key+".scope", install.BadScope, p.Scope)
		}
	}
	for i, f := range c.Files {
		key := Item("files", i)
		if _, err := path.Match(f.Path, ""); err != nil || f.Path == "" {
			d.errorf(key+".path", "invalid path %q; write a generated file's, or a pattern such as deploy/helm/**/*.md", f.Path)
		}
		if f.ManagementPolicies != nil {
			d.check(key+".managementPolicies", f.ManagementPolicies.Check(policy.ForFiles))
		}
	}
	d.validateTemplates()
}

func (d *decoder) checkURL(key, text string) {
	if u, err := url.Parse(text); text != "" && (err != nil || u.Scheme == "") {
		d.errorf(key, "invalid URL %q; write a whole one, such as https://example.com/widget", text)
	}
}

func (d *decoder) validateTemplates() {
	names, err := d.config.OwnTemplates()
	if err != nil {
		d.errorf("templates", "templates: %s is no folder that can be read; paths are relative to %s", d.config.Templates, FileName)
	}
	var ours []string
	for _, pattern := range []string{"chart/*", "kustomize/*", "webhooks/*", "workload/*"} {
		matches, _ := fs.Glob(templates.Files, pattern) // the patterns are well-formed
		ours = append(ours, matches...)
	}
	for _, name := range names {
		if slices.Contains([]string{"chart/values.yaml", "chart/values.schema.json", "chart/Chart.yaml"}, name) {
			d.errorf("templates", "%s is made from the config, not from a template; use the keys values and chart", name)
		}
		if !strings.HasPrefix(name, "objects/") && !strings.HasPrefix(name, "chart/templates/") && !slices.Contains(ours, name) {
			d.errorf("templates", "template %s is in neither objects/ nor chart/templates/, and replaces none of ours%s", name, diag.Suggest(name, ours))
		}
	}
}
