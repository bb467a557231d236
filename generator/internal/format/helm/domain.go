package helm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const (
	usualDomain = "cluster.local"
	// beforeDomain ends a Service's name in DNS.
	beforeDomain = ".svc."
)

// addClusterDomain lets the names of Services in DNS, as in a certificate, end in the cluster's own domain.
func (c *chart) addClusterDomain() {
	namesOne := func(e *plan.Entry) bool { return !isCRD(e) && len(fullNamesIn(c.base(e))) > 0 }
	if !c.isFree(object.Path{"clusterDomain"}) || !slices.ContainsFunc(c.entries, namesOne) {
		return
	}
	c.declare("clusterDomain", schema{Type: str.Type, Pattern: `^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`}, usualDomain,
		"The cluster's DNS domain, in the full names of Services that the chart writes.")
	c.markLater()
	c.hasClusterDomain = true
	for _, e := range c.entries {
		if isCRD(e) {
			continue
		}
		c.edit(e, func(d *draft) {
			for _, path := range fullNamesIn(d.variant.Tree) {
				slot := d.At(path...)
				if name := template.TextOf(slot.Inner().Node()); name != "" {
					slot.SetInner(template.Text{Pipeline: c.include("inClusterDomain", name)})
				}
			}
		})
	}
}

// fullNamesIn returns the paths of the texts that hold a Service's full name.
func fullNamesIn(tree *object.Node) []object.Path {
	var paths []object.Path
	object.Walk(tree, func(path object.Path, n *object.Node) bool {
		if object.IsString(n) && strings.Contains(n.Value, beforeDomain+usualDomain) {
			paths = append(paths, slices.Clone(path))
		}
		return true
	})
	return paths
}
