package initialize

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/templates"
)

// configData is the data of templates/init. Its values are YAML on one line, or
// empty for a key that is left out. ClusterNeeds and GoLeftOut are text for comments.
type configData struct {
	Name, Version, Image, Go, Manifests, Markers, Controller string
	WatchKey, WatchValue, ClusterNeeds, KeepNames, Output    string
	Preset, OLM, GoLeftOut                                   string
	InstallModes, Main                                       string
	Chart, KeptChart, CRDFolder, CRDs, Certificates, Switch  string
	Patches                                                  []string
	NamespaceValues                                          string
	HasController, Partials, LeavesCRDs, OffersNamespaces    bool
}

// markerOptions are those that differ from the defaults.
type markerOptions struct {
	Embedded   bool `json:"generateEmbeddedObjectMeta,omitempty"`
	Unexported bool `json:"ignoreUnexportedFields,omitempty"`
	MaxDescLen *int `json:"maxDescLen,omitempty"`
}

func (a *adoption) configText() ([]byte, error) {
	cfg := a.cfg
	defaults := config.Defaults("")
	data := configData{
		Name:       flow(cfg.Name),
		Preset:     flow(cfg.Preset),
		OLM:        flow(cfg.Sources.OLM),
		Image:      flow(cfg.Image),
		Controller: flow(cfg.Controller),
		Go:         flow(cfg.Sources.Go),
		Manifests:  flow(cfg.Sources.Manifests),
		Markers: flow(markerOptions{
			Embedded:   cfg.Markers.GenerateEmbeddedObjectMeta,
			Unexported: cfg.Markers.IgnoreUnexportedFields,
			MaxDescLen: cfg.Markers.MaxDescLen,
		}),
		WatchValue:    flow(cmp.Or(cfg.Watch.Env, cfg.Watch.Flag)),
		InstallModes:  flow(cfg.InstallModes),
		Main:          flow(cfg.Verify.Main),
		ClusterNeeds:  oneLine(a.clusterNeeds),
		KeepNames:     flow(cfg.KeepNames),
		GoLeftOut:     oneLine(a.goLeftOut),
		HasController: a.main != nil || len(cfg.Sources.Go) > 0 || cfg.Preset != "",
	}
	if cfg.Version != defaults.Version {
		data.Version = flow(cfg.Version)
	}
	if scope := cfg.NamespaceScope; len(scope.Args) > 0 {
		data.Switch = "args: " + flow(scope.Args)
	} else if len(scope.Env) > 0 {
		data.Switch = "env: " + flow(scope.Env)
	}
	a.addCharts(&data)
	if cfg.FolderOf(config.KustomizeOutput) != defaults.FolderOf(config.KustomizeOutput) {
		data.Output = flow(cfg.Output.Folders)
	}
	if cfg.Watch.Env != "" {
		data.WatchKey = "env"
	} else if cfg.Watch.Flag != "" {
		data.WatchKey = "flag"
	}
	return tmpl.Render(templates.Files, "init/"+config.FileName, data)
}

// addCharts fills in the keys for the chart that is read, kept or generated.
func (a *adoption) addCharts(data *configData) {
	cfg := a.cfg
	data.Chart = flow(cfg.Sources.Chart.Path)
	if values := cfg.Sources.Chart.Values; values != nil {
		source := object.From(map[string]string{"path": cfg.Sources.Chart.Path})
		object.Set(source, values, "values")
		data.Chart = flowOf(source)
	}
	data.KeptChart = flow(cfg.KeptChart.Path)
	data.Partials = cfg.KeptChart.Partials
	data.LeavesCRDs = cfg.KeptChart.LeavesCRDs
	data.CRDFolder = a.crdFolder
	if values := cfg.KeptChart.NamespaceValues; values != nil {
		data.NamespaceValues = flowOf(object.Copy(values))
	}
	data.OffersNamespaces = a.planned != nil && a.planned.OffersNamespaceScope()
	if a.saving.Placement != "" {
		data.CRDs = a.saving.Setting()
	}
	if cfg.Certificates != config.AutoCertificates {
		data.Certificates = flow(cfg.Certificates)
	}
	for _, patch := range cfg.Patches {
		entry := object.From(map[string]string{"target": patch.Target})
		object.Set(entry, patch.Patch, "patch")
		data.Patches = append(data.Patches, flowOf(entry))
	}
}

// oneLine keeps a text inside its comment.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// flow returns a value as YAML on one line, or "" if it is empty.
func flow(value any) string { return flowOf(object.From(value)) }

func flowOf(n *object.Node) string {
	if object.IsNull(n) || n.Value == "" && len(n.Content) == 0 {
		return ""
	}
	if len(n.Content) > 0 {
		n.Style = yaml.FlowStyle
	}
	text, _ := object.YAML(n) // strings, and lists and maps of them, always encode
	return strings.TrimSpace(string(text))
}
