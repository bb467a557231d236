package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
	blang "github.com/blang/semver/v4"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// OLM describes the registry+v1 bundle.
type OLM struct {
	Package        string       `key:"package"`
	Channels       []string     `key:"channels"`
	DefaultChannel string       `key:"defaultChannel"`
	Replaces       string       `key:"replaces"`
	Skips          []string     `key:"skips"`
	SkipRange      string       `key:"skipRange"`
	BundleImage    string       `key:"bundleImage"`
	InstallModes   []offer.Mode `key:"installModes"`
	Base           string       `key:"base"`
	Samples        []string     `key:"samples"`
	Omit           []string     `key:"omit"`
	Patches        []Patch      `key:"patches"`

	// BundleAnnotations are the bundle's own. Annotations, below, are its CSV's.
	BundleAnnotations map[string]string `key:"bundleAnnotations"`

	DisplayName    string            `key:"displayName"`
	Description    string            `key:"description"`
	Provider       Link              `key:"provider"`
	Icon           string            `key:"icon"`
	Keywords       []string          `key:"keywords"`
	Links          []Link            `key:"links"`
	Maintainers    []Maintainer      `key:"maintainers"`
	Maturity       string            `key:"maturity"`
	MinKubeVersion string            `key:"minKubeVersion"`
	Capabilities   string            `key:"capabilities"`
	Categories     []string          `key:"categories"`
	Annotations    map[string]string `key:"annotations"`
	Labels         map[string]string `key:"labels"`

	// SampleObjects are what the sources found in Samples.
	SampleObjects Samples
}

// Samples are objects that were read ahead, with what reading them had to report.
// Only a run that uses them passes that on.
type Samples struct {
	objects []*object.Object
	report  *diag.Report
}

// NewSamples keeps the objects and their report.
func NewSamples(objects []*object.Object, report *diag.Report) Samples {
	return Samples{objects: objects, report: report}
}

// Take returns copies of the objects, and adds their errors and notes to the report.
func (s Samples) Take(report *diag.Report) []*object.Object {
	if s.report != nil {
		report.Merge(s.report)
	}
	return object.CopyAll(s.objects)
}

// Link is a named address in a listing.
type Link struct {
	Name string `key:"name" json:"name"`
	URL  string `key:"url" json:"url,omitempty"`
}

var (
	channelName = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9._]*$`)
	imageLabel  = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9._/]*$`)
)

func (d *decoder) validateOLM() {
	o := d.config.OLM
	if o == nil {
		return
	}
	if o.Package != "" && !kinds.IsLabel(o.Package) {
		d.errorf("olm.package", "invalid package %q: %s", o.Package, kinds.LabelRule)
	}
	d.validateOLMChannels(o)
	d.validateBundleAnnotations(o)
	if _, err := blang.ParseRange(o.SkipRange); err != nil && o.SkipRange != "" {
		d.errorf("olm.skipRange", `invalid skipRange %q; write whole versions, such as ">=1.0.0 <1.2.0"`, o.SkipRange)
	}
	if _, err := semver.StrictNewVersion(o.MinKubeVersion); err != nil && o.MinKubeVersion != "" {
		d.errorf("olm.minKubeVersion", "invalid minKubeVersion %q; write it like 1.30.0", o.MinKubeVersion)
	}
	if o.BundleImage != "" {
		d.check("olm.bundleImage", image.Check(o.BundleImage))
	}
	for i, mode := range o.InstallModes {
		checkChoice(d, Item("olm.installModes", i), "install mode", mode, offer.Modes)
	}
	for i, target := range o.Omit {
		d.checkTarget(Item("olm.omit", i), target)
	}
	for i, link := range o.Links {
		d.checkURL(Item("olm.links", i), link.URL)
	}
	d.validatePatches("olm.patches", o.Patches)
	if i := slices.IndexFunc(o.Patches, func(p Patch) bool { return p.Scope != "" }); i >= 0 {
		d.errorf(Item("olm.patches", i), "an OLM bundle is the same in every scope; remove scope")
	}
}

func (d *decoder) validateOLMChannels(o *OLM) {
	if len(o.Channels) == 0 {
		o.Channels = []string{cmp.Or(o.DefaultChannel, "stable")}
	}
	for i, channel := range o.Channels {
		if !channelName.MatchString(channel) || slices.Contains(o.Channels[:i], channel) {
			d.errorf(Item("olm.channels", i),
				"invalid or repeated channel %q; write a list such as [stable, fast-v2]", channel)
		}
	}
	o.DefaultChannel = cmp.Or(o.DefaultChannel, o.Channels[0])
	if !slices.Contains(o.Channels, o.DefaultChannel) {
		d.errorf("olm.defaultChannel", "the default channel %q is not among olm.channels%s",
			o.DefaultChannel, diag.Suggest(o.DefaultChannel, o.Channels))
	}
}

// validateBundleAnnotations allows what can also be a LABEL of the bundle's image.
func (d *decoder) validateBundleAnnotations(o *OLM) {
	for _, name := range slices.Sorted(maps.Keys(o.BundleAnnotations)) {
		key := "olm.bundleAnnotations." + name
		switch {
		case !imageLabel.MatchString(name):
			d.errorf(key, "invalid bundle annotation %q; write a name such as com.redhat.openshift.versions", name)
		case strings.HasPrefix(name, olmrules.BundlePrefix):
			d.errorf(key,
				"the bundle annotation %s is written by bundle-gen; remove it, and use olm.package, "+
					"olm.channels or olm.defaultChannel",
				name)
		case strings.ContainsFunc(o.BundleAnnotations[name], unicode.IsControl):
			d.errorf(key,
				"the bundle annotation %s has a line break or a control character, "+
					"which a Dockerfile's LABEL cannot contain; write it on one line",
				name)
		}
	}
}
