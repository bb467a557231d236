// Package kustomize is the kustomize format. It takes a plan and gives a base
// in cluster scope, and overlays that hold the plan's own JSON patches.
package kustomize

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// baseFolders hold the cluster-scope install. They exist even when empty, so
// that a user's overlay can rely on them.
var baseFolders = []string{"crd", "rbac", "controller", "cluster"}

type writer struct {
	format.Output
	plan *plan.Plan
	// installs are those that follow/ must work over.
	installs []written
}

type written struct {
	offer.Install
	instances []plan.Instance
}

// Format returns the files of the kustomize bundle.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	w := writer{plan: p}
	w.writeBase()
	if p.Offer.Has(offer.AllNamespaces) {
		w.writeDefault()
	}
	if p.Offer.Has(offer.OwnNamespace) {
		w.writeNamespaced()
	}
	for _, name := range slices.Sorted(maps.Keys(p.Config.Overlays)) {
		in, err := p.Offer.Resolve(p.Config.Overlays[name].Request())
		if err != nil {
			report.Errorf(p.Config.Pos("overlays."+name), "overlay %s: %w", name, err)
			continue
		}
		w.writeOverlay(name, "named", w.remember(in))
	}
	w.writeFollow()
	warnOfTexts(p, report)
	report.Add(w.Err)
	return w.Files
}

func inBase(e *plan.Entry) bool {
	return e.Variants[plan.ClusterWide] != nil && e.Option == "" && e.Exists(0)
}

func (w *writer) writeBase() {
	resources, files := map[string][]string{}, map[string][]*object.Node{}
	for _, e := range w.plan.Entries {
		if !inBase(e) {
			continue
		}
		folder := "cluster"
		switch kind := e.Object.ID().GroupKind; {
		case kind == kinds.CRD:
			folder = "crd"
		case kind.Group == kinds.RBACGroup || kind == kinds.ServiceAccount:
			folder = "rbac"
		case e.Base.Part == offer.Controller:
			folder = "controller"
		}
		file := path.Join(folder, e.File+".yaml")
		if files[file] == nil {
			resources[folder] = append(resources[folder], e.File+".yaml")
		}
		files[file] = append(files[file], w.plan.BaseTree(e))
	}
	for file, trees := range files {
		if !strings.HasPrefix(file, "crd/") {
			w.AddYAML(file, "", trees...)
			delete(files, file)
		}
	}
	w.AddCRDs(files)
	for _, folder := range baseFolders {
		w.writeKustomization(folder, "", types.Kustomization{Resources: resources[folder]})
	}
}

func (w *writer) writeDefault() {
	in := w.plan.BaseInstall()
	w.writeKustomization("default", w.header("default", in), types.Kustomization{Resources: w.withBase("default", "..", in, true)})
	in.Options = []offer.Option{offer.AggregatedRoles}
	w.writeComponent("aggregated-roles", offer.AggregatedRoles, w.remember(in))
}

func (w *writer) writeNamespaced() {
	request := offer.Request{Scope: string(offer.NamespaceScope), CreateNamespace: true, AggregatedRoles: true, InstallerRole: true}
	in, err := w.plan.Offer.Resolve(request)
	w.fail(err)
	own := w.remember(in)
	w.writeComponent("aggregated-roles-namespaced", offer.AggregatedRoles, own)
	w.writeComponent("installer-role", offer.InstallerRole, own)

	own.instances = slices.DeleteFunc(slices.Clone(own.instances), func(i plan.Instance) bool { return i.Option != "" })
	w.writeOverlay("namespaced", "namespaced", own)
	w.writePart("tenant", offer.Controller, own)
	w.writePart("admin", offer.Cluster, own)
}

func (w *writer) writeComponent(name string, option offer.Option, of written) {
	folder := path.Join("components", name)
	k := types.Kustomization{TypeMeta: types.TypeMeta{APIVersion: types.ComponentVersion, Kind: types.ComponentKind}}
	for _, instance := range of.instances {
		if instance.Option == option {
			k.Resources = append(k.Resources, instance.File+".yaml")
			w.AddYAML(path.Join(folder, instance.File+".yaml"), "", instance.Tree)
		}
	}
	if len(k.Resources) > 0 {
		w.writeKustomization(folder, w.header(string(option), of.Install), k)
	}
}

// withBase returns the resources of a whole install, and writes its Namespace.
// A namespace that every cluster has is not ours to hand to `kubectl delete -k`.
func (w *writer) withBase(folder, root string, in offer.Install, createNamespace bool) []string {
	var resources []string
	if createNamespace && !kinds.IsSystemNamespace(in.Namespace) {
		resources = append(resources, "namespace.yaml")
		w.AddYAML(path.Join(folder, "namespace.yaml"), "", w.plan.NamespaceTree(in))
	}
	for _, base := range baseFolders {
		resources = append(resources, path.Join(root, base))
	}
	return resources
}

func (w *writer) remember(in offer.Install) written {
	instances, err := w.plan.Instances(in)
	w.fail(err)
	w.installs = append(w.installs, written{in, instances})
	return written{in, instances}
}

func (w *writer) fail(err error) {
	if w.Err == nil {
		w.Err = err
	}
}

func (w *writer) header(name string, in offer.Install) string {
	text, err := w.plan.Config.Render("kustomize/"+name+".txt", struct {
		offer.Install
		HasCRDs bool
	}{in, slices.Contains(in.Parts, offer.CRDs)})
	w.fail(err)
	return string(text)
}

func (w *writer) writeKustomization(folder, comment string, k types.Kustomization) {
	if k.Kind == "" {
		k.TypeMeta = types.TypeMeta{APIVersion: types.KustomizationVersion, Kind: types.KustomizationKind}
	}
	tree := object.From(k)
	if len(k.Resources) == 0 {
		object.Set(tree, object.List(), "resources") // kustomize refuses a file with nothing in it
	}
	// People read the resources first.
	tree.Content = slices.Concat(tree.Content[:4], tree.Content[len(tree.Content)-2:], tree.Content[4:len(tree.Content)-2])
	w.AddYAML(path.Join(folder, "kustomization.yaml"), comment, tree)
}
