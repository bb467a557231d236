// Package kustomize is the kustomize format. It takes a plan and gives a base
// in cluster scope, and overlays that hold the plan's own JSON patches.
package kustomize

import (
	"cmp"
	"maps"
	"path"
	"slices"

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
	plan  *plan.Plan
	stems format.Stems
}

// written is an install that has a folder, and its objects.
type written struct {
	offer.Install
	instances []plan.Instance
}

// Format returns the files of the kustomize bundle.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	w := writer{plan: p, stems: format.StemsOf(p, report)}
	w.writeBase()
	var installs []written
	if p.Offer.Has(offer.AllNamespaces) {
		installs = append(installs, w.writeDefault())
	}
	if p.Offer.Has(offer.OwnNamespace) {
		installs = append(installs, w.writeNamespaced())
	}
	for _, name := range slices.Sorted(maps.Keys(p.Config.Overlays)) {
		in, err := p.Offer.Resolve(p.Config.Overlays[name].Request())
		err = cmp.Or(err, p.Check(in))
		if err != nil {
			report.Errorf(p.Config.Pos("overlays."+name), "overlay %s: %w", name, err)
			continue
		}
		named := w.objectsOf(in)
		w.writeOverlay(name, "named", named)
		installs = append(installs, named)
	}
	w.writeFollow(installs)
	warnOfTexts(p, report)
	report.Add(w.Err)
	return w.Files
}

func (w *writer) inBase(e *plan.Entry) bool { return w.plan.Holds(w.plan.BaseInstall(), e) }

// baseID returns the identity that an entry has in the base.
func (w *writer) baseID(e *plan.Entry) object.ID { return object.IDOf(w.plan.BaseTree(e)) }

func baseFolderOf(e *plan.Entry) string {
	switch kind := e.Object.ID().GroupKind; {
	case kind == kinds.CRD:
		return "crd"
	case kind.Group == kinds.RBACGroup || kind == kinds.ServiceAccount:
		return "rbac"
	case e.Base.Part == offer.Controller:
		return "controller"
	}
	return "cluster"
}

func (w *writer) writeBase() {
	resources := map[string][]string{}
	definitions, others := map[string][]*object.Node{}, map[string][]*object.Node{}
	for _, e := range w.plan.Entries {
		if !w.inBase(e) {
			continue
		}
		files := others
		if e.Object.Is(kinds.CRD) {
			files = definitions
		}
		folder, name := baseFolderOf(e), w.stems[e]+".yaml"
		file := path.Join(folder, name)
		if files[file] == nil {
			resources[folder] = append(resources[folder], name)
		}
		files[file] = append(files[file], w.plan.BaseTree(e))
	}
	for file, trees := range others {
		w.AddYAML(file, "", trees...)
	}
	w.AddCRDs(definitions)
	for _, folder := range baseFolders {
		w.writeKustomization(folder, "", types.Kustomization{Resources: resources[folder]})
	}
}

// writeDefault writes the install in cluster scope, and returns it with all that its components add.
func (w *writer) writeDefault() written {
	in := w.plan.BaseInstall()
	in.CreateNamespace = true
	w.Fail(w.plan.Check(in))
	resources := w.withBase("default", "..", in)
	w.writeKustomization("default", w.header("default", in), types.Kustomization{Resources: resources})

	in.Options = []offer.Option{offer.AggregatedRoles}
	whole := w.objectsOf(in)
	w.writeComponent("aggregated-roles", offer.AggregatedRoles, whole)
	return whole
}

// writeNamespaced does the same for the install that watches its own namespace.
func (w *writer) writeNamespaced() written {
	in, err := w.plan.Offer.Resolve(offer.Request{
		Scope:           string(offer.NamespaceScope),
		CreateNamespace: true,
		AggregatedRoles: true,
		InstallerRole:   true,
	})
	w.Fail(cmp.Or(err, w.plan.Check(in)))
	whole := w.objectsOf(in)
	w.writeComponent("aggregated-roles-namespaced", offer.AggregatedRoles, whole)
	w.writeComponent("installer-role", offer.InstallerRole, whole)

	plain := written{in, slices.DeleteFunc(slices.Clone(whole.instances), plan.Instance.IsExtra)}
	w.writeOverlay("namespaced", "namespaced", plain)
	w.writePart("tenant", offer.Controller, plain)
	w.writePart("admin", offer.Cluster, plain)
	return whole
}

func (w *writer) writeComponent(name string, option offer.Option, of written) {
	folder := path.Join("components", name)
	k := types.Kustomization{TypeMeta: types.TypeMeta{APIVersion: types.ComponentVersion, Kind: types.ComponentKind}}
	for _, instance := range of.instances {
		if instance.Option() == option {
			file := w.stems[instance.Entry] + ".yaml"
			k.Resources = append(k.Resources, file)
			w.AddYAML(path.Join(folder, file), "", instance.Tree)
		}
	}
	if len(k.Resources) > 0 {
		w.writeKustomization(folder, w.header(string(option), of.Install), k)
	}
}

// withBase returns the resources of a whole install, and writes its Namespace.
// A namespace that every cluster has is not ours to hand to `kubectl delete -k`.
func (w *writer) withBase(folder, root string, in offer.Install) []string {
	var resources []string
	if in.CreateNamespace && !kinds.IsSystemNamespace(in.Namespace) {
		resources = append(resources, "namespace.yaml")
		w.AddYAML(path.Join(folder, "namespace.yaml"), "", w.plan.NamespaceTree(in))
	}
	for _, base := range baseFolders {
		resources = append(resources, path.Join(root, base))
	}
	return resources
}

func (w *writer) objectsOf(in offer.Install) written {
	instances, err := w.plan.Instances(in)
	w.Fail(err)
	return written{in, instances}
}

// isFurtherCopy reports whether an instance is the same entry's as the one before it, in another namespace.
func (of written) isFurtherCopy(i int) bool {
	return i > 0 && of.instances[i-1].Entry == of.instances[i].Entry
}

// headerData is what the templates in templates/kustomize can use.
type headerData struct {
	offer.Install
	HasCRDs bool
}

func (w *writer) header(name string, in offer.Install) string {
	text, err := w.plan.Config.Render("kustomize/"+name+".txt", headerData{in, slices.Contains(in.Parts, offer.CRDs)})
	w.Fail(err)
	return string(text)
}

func (w *writer) writeKustomization(folder, comment string, k types.Kustomization) {
	if k.Kind == "" {
		k.TypeMeta = types.TypeMeta{APIVersion: types.KustomizationVersion, Kind: types.KustomizationKind}
	}
	fields := object.From(k)
	if len(k.Resources) == 0 {
		object.Set(fields, object.List(), "resources") // kustomize refuses a file with nothing in it
	}
	// People read the resources first.
	tree := object.Map()
	for _, key := range []string{"apiVersion", "kind", "resources"} {
		tree.Content = append(tree.Content, object.String(key), object.Get(fields, key))
		object.Delete(fields, key)
	}
	tree.Content = append(tree.Content, fields.Content...)
	w.AddYAML(path.Join(folder, "kustomization.yaml"), comment, tree)
}
