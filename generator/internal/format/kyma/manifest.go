package kyma

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var noManager = diag.NewNote("kyma-no-manager", "The Kyma module names no manager.",
	"run the controller as a Deployment or a StatefulSet")

// sharedNamespace is every module's.
const sharedNamespace = "kyma-system"

// writeManifest writes the install that the config chooses, and its default CR beside it.
func (m *module) writeManifest() {
	p := m.plan
	in, err := p.Offer.Resolve(m.Request())
	if err != nil {
		m.report.Errorf(p.Config.Pos("kyma"), "kyma: %w", err)
		return
	}
	instances, err := p.Instances(in)
	if err != nil {
		m.report.Errorf(p.Config.Pos("kyma"), "kyma: %w", err)
		return
	}

	var docs []*object.Node
	// Kyma deletes what a manifest holds.
	if !kinds.IsSystemNamespace(in.Namespace) && in.Namespace != sharedNamespace {
		docs = append(docs, p.NamespaceTree(in))
	}
	var held []*object.Object
	for _, instance := range instances {
		o := &object.Object{Root: instance.Tree, Pos: instance.Object.Pos}
		if instance.Source != nil && instance.Source == p.DefaultConfig {
			m.defaultCR = o
			m.DefaultCR = defaultCRFile
			m.AddDocument(defaultCRFile, "", o.Root)
			continue
		}
		o = m.withImagesFit(o)
		if canManage(o) && p.Controller != nil && instance.Source == p.Controller.Workload.Object {
			m.setManager(o)
		}
		docs = append(docs, o.Root)
		held = append(held, o)
	}

	m.checkScopeLookup(held)
	if m.Manager == nil {
		m.report.Note(noManager.At(p.Config.Pos("kyma"), "the Kyma module names no manager, "+
			"which must be a Deployment or a StatefulSet, so Kyma cannot tell when it is ready"))
	}
	m.AddYAML(manifestFile, "", docs...)
}

// canManage reports whether Kyma can tell a module's readiness from the object's.
func canManage(o *object.Object) bool { return o.Is(kinds.Deployment) || o.Is(kinds.StatefulSet) }

func (m *module) setManager(o *object.Object) {
	id := o.ID()
	m.Manager = &manager{
		Type:      config.Type{Group: id.Group, Version: "v1", Kind: id.Kind},
		Name:      id.Name,
		Namespace: id.Namespace,
	}
	if !managerNamespace.MatchString(id.Namespace) {
		m.report.Errorf(m.plan.Config.Pos("kyma.namespace"), "Kyma refuses the namespace %s of %s, "+
			"which has two hyphens in a row; choose another with kyma.namespace", id.Namespace, id.Label())
	}
	m.checkManagerImage(workload.Workload{Object: o})
}
