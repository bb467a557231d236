package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// templateData is what the templates in templates/chart can use.
type templateData struct {
	chart *chart
	// strict refuses a value that the chart lacks. Our own helpers mention some that go unused.
	strict bool
	// Name is the chart's, and Service the config's.
	Notice, Name, Service, Version string
	// ForCRDs is set in the CRDs' own chart.
	ForCRDs   bool
	Placement config.Placement
	Helpers   []namedHelper
	// Accounts are the values that name ServiceAccounts.
	Accounts []account
	Offer    offer.Offer
	// Reasons are render's words for refusing an install.
	Reasons map[string]string
	// Stems are the exceptions to the rule for putting fullnameOverride in front.
	Stems map[string]string
	// Prefixes are what it replaces.
	Prefixes []string
	// FollowsRelease and IgnoresWatch are chart.names and chart.ignoreWatchInCluster.
	FollowsRelease, IgnoresWatch bool
	// HasConditions is set if the config has any.
	HasConditions                   bool
	Notes                           []note
	HasController, HasDefaultConfig bool
	// These say which helpers the values need.
	HasSelectors, HasClusterDomain, HasWebhookPort bool
	// CRDs are the service's, and Templated is set if this chart's templates hold them.
	CRDs      []string
	Templated bool
	// ClusterPart lists what a cluster admin installs for each tenant.
	ClusterPart []string
	// ClusterWhen are the conditions under which there is more of it.
	ClusterWhen []string
	// Installer is the pipeline that names the installer role, if there is one.
	Installer string
	// Certificate is set if the chart offers a choice of certificate. CAInCRDs
	// is set if the CRDs need its CA too.
	Certificate, CAInCRDs, CAInCluster bool
	Conversion                         bool
	Values                             []row
	// Kinds are the service's own, each as GROUP/KIND.
	Kinds []string
	// Preparations and Record are for _gen-values.tpl.
	Preparations []pipeline
	Record       record
	Scope        scopeData
	Profiles     profileData
	Guards       []guardData
}

// note is a paragraph of NOTES.txt, and the pipeline that says when it is printed.
type note struct{ When, Text string }

func (c *chart) addNotes() {
	for i, n := range c.plan.Config.Chart.Notes {
		when := c.holds(n.When, c.plan.Config.Pos(config.Item("chart.notes", i)))
		c.notes = append(c.notes, note{string(when), strings.ReplaceAll(strings.TrimSpace(n.Text), "{{", `{{ "{{" }}`)})
	}
}

type account struct{ Key, Value string }

// Value returns the pipeline that reads a value, wherever renames put it.
func (d templateData) Value(standard string) (string, error) {
	if d.strict && !d.Has(standard) {
		return "", fmt.Errorf("the chart has no value %s", standard)
	}
	return string(d.chart.read(standard)), nil
}

// Has reports whether the chart has a value, or a group of them.
func (d templateData) Has(standard string) bool {
	key := d.chart.key(standard)
	return slices.ContainsFunc(d.chart.values, func(v value) bool { return v.path.StartsWith(key) })
}

// Set returns the start of an action that changes a value of a root context. The new value goes after it.
func (d templateData) Set(root, standard string) string {
	key := d.chart.key(standard)
	group := pipeline(root).Read("Values").Read(key.Parent()...)
	return string(template.Call("set", group, template.Quote(key.Last())))
}

// ValueOf is Value for a helper in which the root context is not $.
func (d templateData) ValueOf(root, standard string) string {
	return string(pipeline(root).Read("Values").Read(d.chart.key(standard)...))
}

// Key returns a standard value's path, as --set takes it.
func (d templateData) Key(standard string) string { return dotted(d.chart.key(standard)) }

// RelatedImage returns the pattern of an image in a RELATED_IMAGE_ variable.
func (templateData) RelatedImage() string { return relatedImage.String() }

// MergeKeys returns the fields that tell a list's items apart.
func (templateData) MergeKeys() []string { return object.MergeKeys }

// ExclusiveKeys returns the groups of fields of which Kubernetes allows only one.
func (templateData) ExclusiveKeys() [][]string { return exclusiveKeys() }

func (c *chart) templateData() templateData {
	p, cfg := c.plan, c.plan.Config
	data := templateData{
		chart:            c,
		Notice:           format.Notice,
		Name:             c.name,
		Service:          cfg.Name,
		Version:          cfg.Version,
		ForCRDs:          c.forCRDs,
		Placement:        cfg.CRDs.Placement,
		Helpers:          c.helpers,
		Offer:            p.Offer,
		Reasons:          c.reasons(),
		Stems:            distinctStems(p.Entries, c.prefixes()),
		Prefixes:         c.prefixes(),
		FollowsRelease:   c.older.namesByRelease,
		IgnoresWatch:     c.older.ignoresWatch,
		HasConditions:    c.hasConditions(),
		Notes:            c.notes,
		HasController:    p.Controller != nil && !c.forCRDs,
		HasDefaultConfig: p.DefaultConfig != nil && !c.forCRDs,
		HasSelectors:     c.hasSelectors,
		HasClusterDomain: c.hasClusterDomain,
		HasWebhookPort:   c.webhookPort != nil,
		Templated:        slices.ContainsFunc(c.entries, isCRD),
		Certificate:      p.Serving != nil,
		Values:           c.rows(),
		Preparations:     c.preparations,
		Record:           c.record,
		Scope:            c.scope,
		Guards:           c.guardData(),
	}
	for _, custom := range p.Catalog.Customs {
		data.Kinds = append(data.Kinds, custom.Group+"/"+custom.Kind)
	}
	for _, a := range c.accounts {
		if a.name != nil {
			data.Accounts = append(data.Accounts, account{dotted(a.name), string(reader(a.name))})
		}
	}
	for _, e := range p.Entries {
		data.describe(e)
	}
	return data
}

// hasConditions reports whether the config has a `when`, or a patch that could include the helper for one.
func (c *chart) hasConditions() bool {
	cfg := c.plan.Config
	hasWhen := func(v config.Value) bool { return v.When != nil }
	return len(c.notes)+len(cfg.Grants)+len(cfg.Chart.Patches) > 0 ||
		!c.forCRDs && slices.ContainsFunc(cfg.Values, hasWhen)
}

// reasons returns render's words for refusing an install, with the values' names in this chart.
func (c *chart) reasons() map[string]string {
	var pairs []string
	for _, standard := range []string{"installScope", "watchNamespace", "fullnameOverride"} {
		pairs = append(pairs, standard, dotted(c.key(standard)))
	}
	renamed := strings.NewReplacer(pairs...).Replace
	return map[string]string{
		"BadScope":       renamed(offer.BadScope),
		"BadNamespace":   renamed(offer.BadNamespace),
		"BadWatched":     renamed(offer.BadWatched),
		"WatchInCluster": renamed(offer.WatchInCluster),
		"ModeNotOffered": renamed(offer.ModeNotOffered),
		"InstallerScope": renamed(offer.InstallerScope),
		"BadOverride": renamed(`invalid fullnameOverride %q: it must be lower-case letters, digits and "-", ` +
			"and start and end with a letter or digit"),
	}
}

// describe adds what the notes and checks must know of an entry.
func (d *templateData) describe(e *plan.Entry) {
	c, kind := d.chart, e.Object.ID().Kind
	v := e.Variants[plan.WatchingOwn]
	inClusterPart := v != nil && v.Part == offer.Cluster
	switch {
	case isCRD(e):
		d.CRDs = append(d.CRDs, e.Object.Name())
		d.Conversion = d.Conversion || webhook.Converts(e.Object)
	case e.Option() == offer.InstallerRole:
		d.Installer = string(c.renamedAs(e, e.Object.Name()))
	case e.Conditional != nil:
		if e.Object.Is(kinds.ClusterRole) && inClusterPart {
			d.ClusterWhen = append(d.ClusterWhen, string(c.holds(e.Conditional.AnyRule(), diag.Pos{}).AsOperand()))
		}
	case inClusterPart && e.IsOnByDefault(c.plan.Config.DefaultAt) && !slices.Contains(d.ClusterPart, kind):
		d.ClusterPart = append(d.ClusterPart, kind)
	}
	if serving := c.plan.Serving; serving != nil && slices.Contains(serving.Callers, e.Source) {
		d.CAInCRDs = d.CAInCRDs || isCRD(e) && d.Templated
		d.CAInCluster = d.CAInCluster || !isCRD(e)
	}
}
