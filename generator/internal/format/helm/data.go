package helm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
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
	Preparations []string
	Record       record
}

// note is a paragraph of NOTES.txt, and the pipeline that says when it is printed.
type note struct{ When, Text string }

func (c *chart) addNotes() {
	for i, n := range c.plan.Config.Chart.Notes {
		when := c.holds(n.When, c.plan.Config.Pos(config.Item("chart.notes", i)))
		c.notes = append(c.notes, note{when, strings.ReplaceAll(strings.TrimSpace(n.Text), "{{", `{{ "{{" }}`)})
	}
}

type account struct{ Key, Value string }

// Value returns the pipeline that reads a standard value, wherever renames put it.
func (d templateData) Value(standard string) (string, error) {
	key := d.chart.key(standard)
	if d.strict && !slices.ContainsFunc(d.chart.values, func(v value) bool { return startsWith(v.path, key) }) {
		return "", fmt.Errorf("the chart has no value %s", standard)
	}
	return reader(key), nil
}

// ValueOf is Value for a helper in which the root context is not $.
func (d templateData) ValueOf(root, standard string) string {
	return readerFrom(root, d.chart.key(standard))
}

// RelatedImage returns the pattern of an image in a RELATED_IMAGE_ variable.
func (templateData) RelatedImage() string { return relatedImage }

// Key returns a standard value's path, as --set takes it.
func (d templateData) Key(standard string) string { return strings.Join(d.chart.key(standard), ".") }

func (c *chart) templateData() templateData {
	p := c.plan
	data := templateData{
		Notice: format.Notice, chart: c, Name: c.name, Service: p.Config.Name, Version: p.Config.Version,
		ForCRDs: c.forCRDs, Placement: p.Config.CRDs.Placement, Helpers: c.helpers,
		HasDefaultConfig: p.DefaultConfig != nil && !c.forCRDs,
		HasController:    p.Controller != nil && !c.forCRDs, Templated: slices.ContainsFunc(c.entries, isCRD),
		Prefixes: c.prefixes(), FollowsRelease: c.followsRelease(), IgnoresWatch: p.Config.Chart.IgnoreWatchInCluster,
		HasConditions: len(c.uses)+len(c.notes)+len(p.Config.Grants)+len(p.Config.Chart.Patches) > 0, Notes: c.notes,
		Offer: p.Offer, Stems: c.stems(), Values: c.rows(), Certificate: p.Serving != nil,
		Reasons: map[string]string{
			"BadScope": offer.BadScope, "BadNamespace": offer.BadNamespace, "BadWatched": offer.BadWatched,
			"WatchInCluster": offer.WatchInCluster, "ModeNotOffered": offer.ModeNotOffered, "InstallerScope": offer.InstallerScope,
			"BadOverride": "invalid fullnameOverride %q: it must be lower-case letters, digits and \"-\", and start and end with a letter or digit",
		},
	}
	renamed := strings.NewReplacer("installScope", data.Key("installScope"), "watchNamespace", data.Key("watchNamespace"), "fullnameOverride", data.Key("fullnameOverride"))
	for name, reason := range data.Reasons {
		data.Reasons[name] = renamed.Replace(reason)
	}
	data.Preparations, data.Record = c.preparations, c.record
	for _, custom := range p.Catalog.Customs {
		data.Kinds = append(data.Kinds, custom.Group+"/"+custom.Kind)
	}
	for _, path := range c.accountNames {
		data.Accounts = append(data.Accounts, account{strings.Join(path, "."), reader(path)})
	}
	for _, e := range p.Entries {
		v := e.Variants[plan.WatchingOwn]
		switch {
		case isCRD(e):
			data.CRDs = append(data.CRDs, e.Object.Name())
			data.Conversion = data.Conversion || plan.Converts(e.Object)
		case e.Option == offer.InstallerRole:
			data.Installer = c.include(nameHelper(e), strconv.Quote(e.Object.Name()))
		case e.Conditional != nil:
			if e.Object.Is(kinds.ClusterRole) && v.Part == offer.Cluster {
				data.ClusterWhen = append(data.ClusterWhen, operand(c.anyRule(e.Conditional.Rules)))
			}
		case e.Option == "" && v != nil && v.Part == offer.Cluster && !slices.Contains(data.ClusterPart, e.Object.ID().Kind):
			data.ClusterPart = append(data.ClusterPart, e.Object.ID().Kind)
		}
		if p.Serving != nil && slices.Contains(p.Serving.Callers, e.Source) {
			data.CAInCRDs = data.CAInCRDs || isCRD(e) && data.Templated
			data.CAInCluster = data.CAInCluster || !isCRD(e)
		}
	}
	return data
}

// stems keeps renamed objects distinct: <name>-web and web would both become
// <override>-web, so the second gets a number.
func (c *chart) stems() map[string]string {
	var names []string
	for _, e := range c.plan.Entries {
		for _, v := range e.Variants {
			for i := 0; v != nil && i < len(v.Links); i++ {
				for _, piece := range v.Links[i].Text {
					if piece.Kind == plan.ObjectName || piece.Kind == plan.SelectorValue {
						names = append(names, piece.Value)
					}
				}
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	has := func(name string) bool { _, found := slices.BinarySearch(names, name); return found }
	stems, prefixes := map[string]string{}, c.prefixes()
	prefixed := func(stem string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return has(prefix + "-" + stem) })
	}
	for _, name := range names {
		if !prefixed(name) || slices.ContainsFunc(prefixes, func(prefix string) bool {
			rest, leads := strings.CutPrefix(name, prefix)
			return leads && (rest == "" || strings.ContainsAny(rest[:1], "-.:"))
		}) {
			continue
		}
		stems[name] = kinds.Free(name, func(stem string) bool { return has(stem) || prefixed(stem) })
	}
	return stems
}
