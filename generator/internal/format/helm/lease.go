package helm

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// namesLease matches the usual flags and variables, such as --leader-election-id and LEASE_NAME.
var namesLease = regexp.MustCompile(
	`(?i)(elect(ion)?[-_.]?(lease|lock|resource)?|(^|[-_.])lease([-_.]?lock)?|leader[-_.]?lock)[-_.]?(id|name)$`)

// lockResources are those in which a leader's lock can lie.
var lockResources = []string{"leases", "configmaps", "endpoints"}

var lease = object.GroupKind{Group: "coordination.k8s.io", Kind: "Lease"}

// addLeases has fullnameOverride rename each lease whose name a program is told, and the rules that
// name it. Two installs in one namespace would otherwise share it, and one would never lead.
func (c *chart) addLeases() {
	var names []string
	for _, e := range c.entries {
		for _, tree := range e.Trees() {
			for _, told := range c.leasesIn(tree) {
				names = append(names, told.Value)
			}
		}
	}
	if len(names) == 0 {
		return
	}
	for _, e := range c.entries {
		if kinds.IsRole(e.Object.ID().GroupKind) {
			c.edit(e, func(d *draft) { c.renameLocks(d, names) })
		} else {
			c.edit(e, c.renameLeases)
		}
	}
}

// leasesIn returns the settings that name a lease, in a workload or in a ConfigMap that holds variables.
func (c *chart) leasesIn(tree *object.Node) []workload.Setting {
	var settings []workload.Setting
	if w, isWorkload := workload.Of(tree); isWorkload {
		for _, container := range w.Containers() {
			settings = append(settings, container.Settings()...)
		}
	} else if object.IDOf(tree).GroupKind == kinds.ConfigMap {
		for key, value := range object.Fields(tree, "data") {
			settings = append(settings, workload.Setting{Name: key, Value: value.Value, Path: object.Path{"data", key}})
		}
	}
	return slices.DeleteFunc(settings, func(s workload.Setting) bool {
		if !namesLease.MatchString(s.Name) || c.plan.Config.IgnoresReference(s.Name) {
			return true
		}
		isName := len(validation.IsDNS1123Subdomain(s.Value)) == 0
		// The name of an object of the bundle's follows that object.
		isOwnObject := c.plan.Find(lease, "", s.Value) != nil || c.plan.Find(kinds.ConfigMap, "", s.Value) != nil
		return !isName || isOwnObject
	})
}

func (c *chart) renameLeases(d *draft) {
	for _, told := range c.leasesIn(d.variant.Tree) {
		slot := d.At(told.Path...)
		// The plan may have taken the name for that of an object which happens to have it.
		isGuessed := slices.ContainsFunc(d.variant.Links, func(l plan.Link) bool { return slices.Equal(l.Path, told.Path) })
		if slot.Data() != nil || slot != nil && isGuessed {
			slot.Set(template.Text{Pipeline: afterPrefix(told.Prefix, c.renamedAs(nil, told.Value))})
		}
	}
}

func (c *chart) renameLocks(d *draft, names []string) {
	isLock := func(resource string) bool { return resource == "*" || slices.Contains(lockResources, resource) }
	for _, rule := range d.At("rules").Items() {
		if !slices.ContainsFunc(object.Texts(rule.At("resources").Data()), isLock) {
			continue
		}
		for _, name := range rule.At("resourceNames").Items() {
			if slices.Contains(names, name.Text()) {
				name.Set(template.Text{Pipeline: c.renamedAs(nil, name.Text())})
			}
		}
	}
}

// afterPrefix is the pipeline that gives a literal prefix, which may be empty, and then a text.
func afterPrefix(prefix string, text pipeline) pipeline {
	if prefix == "" {
		return text
	}
	return template.Join(template.Quote(prefix), text)
}
