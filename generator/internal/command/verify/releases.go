package verify

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// The charts' folders in the scratch copy.
const (
	mainChart = "chart"
	crdChart  = "crds"
)

// releases returns those of an install in their order. The admin has a release for this tenant alone,
// which holds what the profile admin would, and can be made of a chart without profiles too.
func (h *Helm) releases(t *trial) []*release {
	var all []*release
	if h.CRDChart != nil {
		values := newValues(t.Plan.Config, h.CRDChart)
		values.set("namespaceOverride", object.String(t.planned.Namespace))
		all = append(all, &release{name: "crds", chart: crdChart, namespace: adminNamespace, values: values.root})
	}
	if !t.hasTenant() {
		return append(all, h.release(t, h.valuesOf(t)))
	}
	all = append(all, h.adminRelease(t, true))
	if !t.installs(offer.Controller) {
		return all
	}

	values := h.valuesOf(t)
	values.setProfile(config.TenantProfile)
	values.set("crds.enabled", object.Bool(false))
	values.set("clusterResources.enabled", object.Bool(false))
	tenant := h.release(t, values)
	tenant.tenant = true
	tenant.skipCRDs = true
	return append(all, tenant)
}

func (h *Helm) adminRelease(t *trial, withInstallerRole bool) *release {
	values := h.valuesOf(t)
	values.set("controller.enabled", object.Bool(false))
	values.set("namespaceOverride", object.String(t.planned.Namespace))
	values.set("rbac.installerRole", object.Bool(withInstallerRole))
	admin := h.release(t, values)
	admin.namespace = adminNamespace
	return admin
}

// release gives admin and tenant one name, since a chart may name its objects after the release.
func (h *Helm) release(t *trial, v values) *release {
	name := chart.ReleaseName(t.Plan.Config.ChartName())
	return &release{name: name, chart: mainChart, namespace: t.planned.Namespace, given: h.Values, values: v.root}
}

// valuesOf returns the values that choose the trial's install.
func (h *Helm) valuesOf(t *trial) values {
	v := newValues(t.Plan.Config, h.Chart)
	scope := offer.ClusterScope
	if t.hasTenant() {
		scope = offer.NamespaceScope
	}
	v.setProfile(config.FullProfile)
	v.set("installScope", object.String(string(scope)))
	v.set("watchNamespace", object.String(strings.Join(t.planned.Watch, ",")))
	v.set("namespaceOverride", object.String(""))
	for _, option := range t.planned.Options {
		v.set("rbac."+string(option), object.Bool(true))
	}
	if !t.installs(offer.Cluster) {
		v.set("clusterResources.enabled", object.Bool(false))
	}
	if !t.installs(offer.Controller) {
		v.set("controller.enabled", object.Bool(false))
	}
	return v
}

// values are a chart's standard values, wherever the service has moved them.
type values struct {
	cfg            *config.Config
	defaults, root *object.Node
}

func newValues(cfg *config.Config, files format.Files) values {
	v := values{cfg: cfg, root: object.Map()}
	// If the user keeps a values.yaml that does not parse, Helm says so.
	if docs, _ := object.Parse("", files["values.yaml"]); len(docs) > 0 {
		v.defaults = docs[0]
	}
	return v
}

// set passes over a value that the chart lacks, as one without CRDs lacks theirs.
func (v values) set(standard string, value *object.Node) {
	if path := v.cfg.PathOf(strings.Split(standard, ".")); object.Get(v.defaults, path...) != nil {
		object.Set(v.root, value, path...)
	}
}

// setProfile leaves alone a value of the service's own that has that path.
func (v values) setProfile(profile config.Profile) {
	if v.cfg.AllowsProfiles() {
		v.set(config.ProfileValue, object.String(string(profile)))
	}
}
