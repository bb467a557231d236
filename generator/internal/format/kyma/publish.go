package kyma

import (
	"maps"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// templateSpec is that of a ModuleTemplate. modulectl fills in the descriptor.
type templateSpec struct {
	ModuleName          string            `json:"moduleName"`
	Version             string            `json:"version"`
	Descriptor          struct{}          `json:"descriptor"`
	Info                info              `json:"info"`
	Manager             *manager          `json:"manager,omitempty"`
	Resources           []config.Resource `json:"resources,omitempty"`
	AssociatedResources []config.Type     `json:"associatedResources,omitempty"`
	RequiresDowntime    bool              `json:"requiresDowntime"`
	Mandatory           bool              `json:"mandatory,omitempty"`
}

type info struct {
	Repository    string            `json:"repository"`
	Documentation string            `json:"documentation"`
	Icons         []config.Resource `json:"icons"`
}

// releaseSpec is that of a ModuleReleaseMeta.
type releaseSpec struct {
	ModuleName string    `json:"moduleName"`
	Component  string    `json:"ocmComponentName"`
	Channels   []release `json:"channels,omitempty"`
	Mandatory  *release  `json:"mandatory,omitempty"`
}

type release struct {
	Channel string `json:"channel,omitempty"`
	Version string `json:"version"`
}

func newObject(kind, name string, spec *object.Node) *object.Node {
	root := object.New(object.GroupKind{Group: group, Kind: kind}, name)
	object.Set(root, object.String(group+"/v1beta2"), "apiVersion")
	object.Set(root, spec, "spec")
	return root
}

func (m *module) writeTemplate() {
	spec := object.From(templateSpec{
		ModuleName:          m.ModuleName(),
		Version:             m.Version,
		Info:                info{Repository: m.Repository, Documentation: m.Documentation, Icons: m.Icons},
		Manager:             m.Manager,
		Resources:           m.Resources,
		AssociatedResources: m.AssociatedResources,
		RequiresDowntime:    m.RequiresDowntime,
		Mandatory:           m.Mandatory,
	})
	if m.defaultCR != nil {
		object.Set(spec, m.defaultCR.Root, "data")
	}
	meta := metav1.ObjectMeta{
		Name:        m.ModuleName() + "-" + strings.ToLower(m.Version),
		Labels:      m.templateLabels(),
		Annotations: m.templateAnnotations(),
	}
	m.checkTemplate(&meta)

	root := newObject("ModuleTemplate", meta.Name, spec)
	object.Set(root, object.From(meta.Labels), "metadata", "labels")
	object.Set(root, object.From(meta.Annotations), "metadata", "annotations")
	m.AddDocument("module-template.yaml", "", root)
}

func (m *module) templateLabels() map[string]string {
	all := map[string]string{}
	maps.Copy(all, m.Labels)
	all[group+"/module-name"] = m.ModuleName()
	if m.Beta {
		all[group+"/beta"] = "true"
	}
	if m.Internal {
		all[group+"/internal"] = "true"
	}
	return all
}

func (m *module) templateAnnotations() map[string]string {
	all := map[string]string{}
	maps.Copy(all, m.Annotations)
	isClusterScoped := m.defaultCR != nil && m.plan.Catalog.ClusterScoped(m.defaultCR.ID().GroupKind)
	all[group+"/is-cluster-scoped"] = strconv.FormatBool(isClusterScoped)
	return all
}

func (m *module) writeReleaseMeta() {
	spec := releaseSpec{ModuleName: m.ModuleName(), Component: m.Name}
	for _, channel := range m.Channels {
		spec.Channels = append(spec.Channels, release{Channel: channel, Version: m.Version})
	}
	if m.Mandatory {
		spec.Mandatory = &release{Version: m.Version}
	}
	m.AddDocument("module-release-meta.yaml", "", newObject("ModuleReleaseMeta", m.ModuleName(), object.From(spec)))
}
