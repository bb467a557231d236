// Package kyma is the Kyma format. It takes a plan and gives a module: one
// install as a manifest, its default CR, and the files that publish them.
package kyma

import (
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
	plan   *plan.Plan
	report *diag.Report
	// defaultCR is nil if the service has no default configuration.
	defaultCR *object.Object
}

// Format returns the files of the module.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	cfg := p.Config
	m := module{plan: p, report: report}
	m.Kyma = *cfg.Kyma
	m.Version = strings.TrimPrefix(cfg.Version, "v")
	m.Manifest = manifestFile
	m.checkVersion()
	m.checkLinks("kyma.icons", m.Icons)
	m.checkLinks("kyma.resources", m.Resources)
	if report.Failed() {
		return nil
	}
	m.writeManifest()
	if m.AssociatedResources == nil {
		m.AssociatedResources = ownTypes(p)
	}
	m.Security = cfg.Kyma.SecurityFromOutput
	m.AddDocument("module-config.yaml", "", object.From(m.moduleConfig))
	m.writeTemplate()
	m.writeReleaseMeta()
	report.Add(m.Err)
	return m.Files
}

// ownTypes lists the kinds of the service's CRDs, each in its first served version.
func ownTypes(p *plan.Plan) []config.Type {
	var types []config.Type
	for _, definition := range p.OfKind(kinds.CRD) {
		custom := kinds.CustomOf(definition)
		if served := crd.Served(definition); len(served) > 0 {
			types = append(types, config.Type{Group: custom.Group, Version: served[0], Kind: custom.Kind})
		}
	}
	return types
}
