package config

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
)

// Kyma describes the module, under the keys of module-config.yaml where that has them.
type Kyma struct {
	Name                string            `key:"name" json:"name"`
	Repository          string            `key:"repository" json:"repository"`
	Documentation       string            `key:"documentation" json:"documentation"`
	Icons               []Resource        `key:"icons" json:"icons"`
	Team                string            `key:"team" json:"team,omitempty"`
	SecurityScanEnabled *bool             `key:"securityScanEnabled" json:"securityScanEnabled,omitempty"`
	Security            string            `key:"security" json:"security,omitempty"`
	Resources           []Resource        `key:"resources" json:"resources,omitempty"`
	AssociatedResources []Type            `key:"associatedResources" json:"associatedResources,omitempty"`
	Labels              map[string]string `key:"labels" json:"labels,omitempty"`
	Annotations         map[string]string `key:"annotations" json:"annotations,omitempty"`
	RequiresDowntime    bool              `key:"requiresDowntime" json:"requiresDowntime,omitempty"`
	Internal            bool              `key:"internal" json:"internal,omitempty"`
	Beta                bool              `key:"beta" json:"beta,omitempty"`

	Channels       []string `key:"channels" json:"-"`
	Mandatory      bool     `key:"mandatory" json:"-"`
	InstallScope   string   `key:"installScope" json:"-"`
	Namespace      string   `key:"namespace" json:"-"`
	WatchNamespace []string `key:"watchNamespace" json:"-"`

	// SecurityFromOutput is Security, relative to the module's folder.
	SecurityFromOutput string `json:"-"`
}

// Resource is a named link of a module.
type Resource struct {
	Name string `key:"name" json:"name"`
	Link string `key:"link" json:"link"`
}

// Type is a group, a version and a kind.
type Type struct {
	Group   string `key:"group" json:"group"`
	Version string `key:"version" json:"version"`
	Kind    string `key:"kind" json:"kind"`
}

// ModuleName returns the last segment of the module's name.
func (k *Kyma) ModuleName() string { return k.Name[strings.LastIndex(k.Name, "/")+1:] }

// Request returns the install that the module holds.
func (k *Kyma) Request() offer.Request {
	return Overlay{InstallScope: k.InstallScope, Namespace: k.Namespace, WatchNamespace: k.WatchNamespace}.Request()
}

// The rules of modulectl, and of the CRDs of Kyma's lifecycle-manager.
var (
	componentName = regexp.MustCompile(`^[a-z][-a-z0-9]*([.][a-z][-a-z0-9]*)*[.][a-z]{2,}` +
		`(/[a-z][-a-z0-9_]*([.][a-z][-a-z0-9_]*)*)+$`)
	moduleName  = regexp.MustCompile(`^[a-z]{3,}(-[a-z]{3,})*$`)
	kymaChannel = regexp.MustCompile(`^[a-z]{3,32}$`)
)

func (d *decoder) validateKyma() {
	k := d.config.Kyma
	if k == nil || d.config.Name == "" {
		return
	}
	k.fillIn(d.config)
	d.validateModuleName(k)
	d.checkHTTPS("kyma.repository", k.Repository)
	d.checkHTTPS("kyma.documentation", k.Documentation)
	if len(k.Icons) == 0 {
		d.errorf("kyma.icons", "Kyma needs kyma.icons, such as [{name: module-icon, link: https://example.com/icon.svg}]")
	}
	d.checkResources("kyma.icons", k.Icons)
	d.checkResources("kyma.resources", k.Resources)
	if k.Team == "" && (k.SecurityScanEnabled == nil || *k.SecurityScanEnabled) {
		d.errorf("kyma.team", "Kyma needs kyma.team, such as kyma/widgets, unless securityScanEnabled is false")
	}
	for i, t := range k.AssociatedResources {
		if t.Group == "" || t.Version == "" || t.Kind == "" {
			d.errorf(Item("kyma.associatedResources", i),
				"an associated resource needs a group, a version and a kind, so it cannot be a core one")
		}
	}
	d.validateSecurity(k)
	for _, err := range metavalidation.ValidateLabels(k.Labels, field.NewPath("kyma.labels")) {
		d.errorf("kyma.labels", "%s contains %q, which is not a valid label key or value", err.Field, err.BadValue)
	}
	d.validateChannels(k)
}

// fillIn takes what the section leaves out from the service and its chart.
func (k *Kyma) fillIn(c *Config) {
	k.Name = cmp.Or(k.Name, c.Name)
	if !strings.Contains(k.Name, "/") {
		k.Name = "kyma-project.io/module/" + k.Name
	}
	if len(k.Icons) == 0 && c.Chart.Icon != "" {
		k.Icons = []Resource{{Name: "module-icon", Link: c.Chart.Icon}}
	}
	k.Repository = cmp.Or(k.Repository, cmp.Or(c.Chart.Sources...))
	k.Documentation = cmp.Or(k.Documentation, c.Chart.Home)
}

func (d *decoder) validateModuleName(k *Kyma) {
	switch short := k.ModuleName(); {
	case !moduleName.MatchString(short) || len(short) > 64:
		d.errorf("kyma.name", "Kyma refuses the module name %q: it must be words of three or more lower-case letters, "+
			`without digits, joined by "-", and at most 64 characters; set kyma.name`, short)
	case !componentName.MatchString(k.Name) || len(k.Name) > 255:
		d.errorf("kyma.name", "Kyma refuses the name %q; "+
			"write a domain and a path in lower case, such as kyma-project.io/module/%s", k.Name, short)
	}
}

func (d *decoder) validateSecurity(k *Kyma) {
	if k.Security == "" {
		return
	}
	c := d.config
	if _, err := c.ReadFile(k.Security); err != nil {
		d.errorf("kyma.security", "kyma.security: %w; paths are relative to the config", err)
	}
	k.SecurityFromOutput = k.Security
	if rel, err := filepath.Rel(c.Abs(string(c.FolderOf(KymaOutput))), c.Abs(k.Security)); err == nil {
		k.SecurityFromOutput = filepath.ToSlash(rel)
	}
}

func (d *decoder) validateChannels(k *Kyma) {
	if k.Mandatory && len(k.Channels) > 0 {
		d.errorf("kyma.channels", "a mandatory module has no channels; remove one of the two keys")
	} else if !k.Mandatory && len(k.Channels) == 0 {
		k.Channels = []string{"regular"}
	}
	for i, channel := range k.Channels {
		if !kymaChannel.MatchString(channel) || slices.Contains(k.Channels[:i], channel) {
			d.errorf(Item("kyma.channels", i),
				"Kyma refuses the channel %q; name each once, in 3 to 32 lower-case letters", channel)
		}
	}
}

func (d *decoder) checkResources(key string, resources []Resource) {
	for i, r := range resources {
		d.checkHTTPS(Item(key, i)+".link", r.Link)
		if r.Name == "" {
			d.errorf(Item(key, i), "each of %s needs a name", key)
		}
	}
}

func (d *decoder) checkHTTPS(key, text string) {
	if u, err := url.Parse(text); err != nil || u.Scheme != "https" || u.Host == "" {
		d.errorf(key, "Kyma needs %s to be an https URL, and %q is not one", key, text)
	}
}
