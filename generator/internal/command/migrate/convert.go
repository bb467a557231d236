package migrate

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// forApply returns a copy of a resource with only what a user would write. If it
// stays the same resource, it keeps the finalizers and owners that kubectl once
// applied, since applying it without them would remove them.
func forApply(tree *object.Node, same bool) *object.Node {
	tree = object.Copy(tree)
	metadata, kept := object.Get(tree, "metadata"), object.Map()
	applied, _ := object.FromJSON([]byte(object.Text(metadata, "annotations", corev1.LastAppliedConfigAnnotation)))
	object.Delete(metadata, "annotations", corev1.LastAppliedConfigAnnotation)
	for key, value := range object.Fields(metadata) {
		wanted := slices.Contains([]string{"name", "namespace", "labels", "annotations"}, key) ||
			same && (key == "finalizers" || key == "ownerReferences") && object.Get(applied, "metadata", key) != nil
		if wanted && !object.IsNull(value) && (value.Value != "" || len(value.Content) > 0) {
			object.Set(kept, value, key)
		}
	}
	object.Set(tree, kept, "metadata")
	object.Delete(tree, "status")
	return tree
}

// twinOf returns an original's twin, and reports what is wrong with it.
func (m *Migration) twinOf(o *object.Object, pair *twin.Pair, namespace string, withStatus bool) *object.Node {
	// The twin's defaults may differ, so the original's are written out.
	stored := m.withDefaults(o.Root)
	tree := forApply(stored, false)
	if status := object.Get(o.Root, "status"); withStatus && !object.IsNull(status) {
		object.Set(tree, object.Copy(status), "status")
	}
	version := crd.VersionOf(tree)
	if m.schemaOf(tree) == nil {
		m.report.Errorf(o.PosOf("apiVersion"), "%s: %s has no schema for the version %q; get the resource from the cluster again", o.ID(), pair.Original.Resource, version)
	}
	if served := crd.Served(m.bundle.CRDOf(pair.Twin.GroupKind())); !slices.Contains(served, version) {
		version = cmp.Or(served...)
	}
	object.Set(tree, object.String(pair.Twin.Group+"/"+version), "apiVersion")
	object.Set(tree, object.String(pair.Twin.Kind), "kind")
	object.Set(tree, object.String(namespace), "metadata", "namespace")
	object.Set(tree, object.String(originOf(pair, o.Name())), originKey...)

	before, err := m.carryPolicies(stored, tree)
	for _, mapping := range pair.Fields {
		applyMapping(mapping, tree)
	}
	if err == nil {
		err = m.keepsOrphaning(before, tree)
	}
	if err != nil {
		m.report.Errorf(o.PosOf("spec"), "%s: %w", o.ID(), err)
		return tree
	}
	if before.applies && before.deletes() {
		m.report.Notef(m.bundle.Config.Pos(pair.Key), "deleting a cluster-scoped %s can delete the external resource that its twin manages; take Delete from its policies first", pair.Original.Kind)
	}
	m.check(o, "correct the original, or map, default or drop the field under the twin's `fields`", nil, tree)
	return tree
}

// applyMapping fills a field only where it is absent.
func applyMapping(mapping config.Mapping, tree *object.Node) {
	if parent, key := mapping.Drop.Split(); mapping.Drop != "" {
		for _, n := range parent.In(tree) {
			object.Delete(n, key)
		}
		return
	}
	items, to := mapping.To.Items()
	fromItems, from := mapping.From.Items()
	for _, item := range items.In(tree) {
		var values []*object.Node
		if fromItems != "" {
			values = from.In(item)
		} else if from != "" {
			values = from.In(tree)
		}
		if value := cmp.Or(append(values, mapping.Default)...); value != nil && len(to.In(item)) == 0 && object.IsMap(item) {
			to.Put(item, object.Copy(value))
		}
	}
}
