// Package kyma is the Kyma format. It takes a plan and gives a module: one
// install as a manifest, its default CR, and the files that publish them.
package kyma

import (
	"maps"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const (
	group         = "operator.kyma-project.io"
	manifestFile  = "manifest.yaml"
	defaultCRFile = "default-cr.yaml"
)

// moduleConfig is module-config.yaml.
type moduleConfig struct {
	config.Kyma
	Version   string   `json:"version"`
	Manifest  string   `json:"manifest"`
	DefaultCR string   `json:"defaultCR,omitempty"`
	Manager   *manager `json:"manager,omitempty"`
}

// manager is the object whose readiness is the module's.
type manager struct {
	config.Type
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

type module struct {
	format.Output
	moduleConfig
	plan      *plan.Plan
	report    *diag.Report
	defaultCR *object.Node
}

// Format returns the files of the module.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	cfg := p.Config
	m := module{plan: p, report: report, moduleConfig: moduleConfig{Kyma: *cfg.Kyma, Version: strings.TrimPrefix(cfg.Version, "v"), Manifest: manifestFile}}
	m.checkVersion()
	m.checkLinks("kyma.icons", m.Icons)
	m.checkLinks("kyma.resources", m.Resources)
	if report.Failed() {
		return nil
	}
	m.writeManifest()
	if m.AssociatedResources == nil {
		for _, definition := range p.OfKind(kinds.CRD) {
			if custom, served := kinds.CustomOf(definition), crd.Served(definition); len(served) > 0 {
				m.AssociatedResources = append(m.AssociatedResources, config.Type{Group: custom.Group, Version: served[0], Kind: custom.Kind})
			}
		}
	}
	if rel, err := filepath.Rel(cfg.Abs(string(cfg.Output.Kyma)), cfg.Abs(m.Security)); err == nil && m.Security != "" {
		m.Security = filepath.ToSlash(rel)
	}
	m.AddDocument("module-config.yaml", "", object.From(m.moduleConfig))
	m.writeTemplate()
	m.writeReleaseMeta()
	report.Add(m.Err)
	return m.Files
}

func (m *module) writeManifest() {
	p := m.plan
	in, err := p.Offer.Resolve(m.Request())
	var instances []plan.Instance
	if err == nil {
		instances, err = p.Instances(in)
	}
	if err != nil {
		m.report.Errorf(p.Config.Pos("kyma"), "kyma: %w", err)
		return
	}
	var docs []*object.Node
	// Kyma deletes what a manifest holds, and its own namespace is every module's.
	if !kinds.IsSystemNamespace(in.Namespace) && in.Namespace != "kyma-system" {
		docs = append(docs, p.NamespaceTree(in))
	}
	var defaultCR *object.Object
	var held []*object.Object
	for _, instance := range instances {
		o := &object.Object{Root: instance.Tree, Pos: instance.Object.Pos}
		if instance.Source != nil && instance.Source == p.DefaultConfig {
			defaultCR = o
			m.defaultCR, m.DefaultCR = instance.Tree, defaultCRFile
			m.AddDocument(defaultCRFile, "", instance.Tree)
			continue
		}
		o = m.withImagesFit(o)
		docs = append(docs, o.Root)
		if (o.Is(kinds.Deployment) || o.Is(kinds.StatefulSet)) && instance.Source == p.Controller.Workload {
			m.setManager(o)
		}
		held = append(held, o)
	}
	m.checkScopeLookup(defaultCR, held)
	if m.Manager == nil {
		m.report.Notef(p.Config.Pos("kyma"), "the Kyma module names no manager, which must be a Deployment or a StatefulSet, so Kyma cannot tell when it is ready")
	}
	m.AddYAML(manifestFile, "", docs...)
}

func (m *module) newObject(kind, name string, spec any) *object.Node {
	root := object.New(object.GroupKind{Group: group, Kind: kind}, name)
	object.Set(root, object.String(group+"/v1beta2"), "apiVersion")
	object.Set(root, object.From(spec), "spec")
	return root
}

func (m *module) writeTemplate() {
	type info struct {
		Repository    string            `json:"repository"`
		Documentation string            `json:"documentation"`
		Icons         []config.Resource `json:"icons"`
	}
	root := m.newObject("ModuleTemplate", m.ModuleName()+"-"+strings.ToLower(m.Version), struct {
		ModuleName          string            `json:"moduleName"`
		Version             string            `json:"version"`
		Descriptor          struct{}          `json:"descriptor"`
		Info                info              `json:"info"`
		Manager             *manager          `json:"manager,omitempty"`
		Resources           []config.Resource `json:"resources,omitempty"`
		AssociatedResources []config.Type     `json:"associatedResources,omitempty"`
		RequiresDowntime    bool              `json:"requiresDowntime"`
		Mandatory           bool              `json:"mandatory,omitempty"`
	}{m.ModuleName(), m.Version, struct{}{}, info{m.Repository, m.Documentation, m.Icons}, m.Manager, m.Resources, m.AssociatedResources, m.RequiresDowntime, m.Mandatory})
	labels, annotations := map[string]string{}, map[string]string{}
	maps.Copy(labels, m.Labels)
	maps.Copy(annotations, m.Annotations)
	labels[group+"/module-name"] = m.ModuleName()
	for name, set := range map[string]bool{"beta": m.Beta, "internal": m.Internal} {
		if set {
			labels[group+"/"+name] = "true"
		}
	}
	annotations[group+"/is-cluster-scoped"] = strconv.FormatBool(m.defaultCR != nil && m.plan.Catalog.ClusterScoped(object.IDOf(m.defaultCR).GroupKind))
	object.Set(root, object.From(labels), "metadata", "labels")
	object.Set(root, object.From(annotations), "metadata", "annotations")
	if m.defaultCR != nil {
		object.Set(root, m.defaultCR, "spec", "data")
	}
	m.checkTemplate(root)
	m.AddDocument("module-template.yaml", "", root)
}

func (m *module) writeReleaseMeta() {
	type release struct {
		Channel string `json:"channel,omitempty"`
		Version string `json:"version"`
	}
	spec := struct {
		ModuleName string    `json:"moduleName"`
		Component  string    `json:"ocmComponentName"`
		Channels   []release `json:"channels,omitempty"`
		Mandatory  *release  `json:"mandatory,omitempty"`
	}{ModuleName: m.ModuleName(), Component: m.Name}
	for _, channel := range m.Channels {
		spec.Channels = append(spec.Channels, release{channel, m.Version})
	}
	if m.Mandatory {
		spec.Mandatory = &release{Version: m.Version}
	}
	m.AddDocument("module-release-meta.yaml", "", m.newObject("ModuleReleaseMeta", m.ModuleName(), spec))
}
