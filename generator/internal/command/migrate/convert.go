package migrate

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var sharedResource = diag.NewNote("original-deletes", "Deleting an original can delete what its twin manages.",
	"remove Delete from the original's managementPolicies before you delete it")

// writtenMetadata are the fields of a resource's metadata that a user writes.
var writtenMetadata = []string{"name", "namespace", "labels", "annotations"}

// forUpdate returns a copy of a resource to apply over it. It keeps the finalizers and
// owners that kubectl once applied, since applying it without them would remove them.
func forUpdate(tree *object.Node) *object.Node {
	keys := slices.Clone(writtenMetadata)
	lastApplied := object.Text(tree, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	if applied, err := object.FromJSON([]byte(lastApplied)); err == nil {
		for _, key := range []string{"finalizers", "ownerReferences"} {
			if object.Get(applied, "metadata", key) != nil {
				keys = append(keys, key)
			}
		}
	}
	return stripped(tree, keys)
}

// stripped returns a copy of a resource without its status, and with only some of its metadata.
func stripped(tree *object.Node, keys []string) *object.Node {
	tree = object.Copy(tree)
	object.Delete(tree, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	kept := object.Map()
	for _, key := range keys {
		value := object.Get(tree, "metadata", key)
		if !object.IsNull(value) && (value.Value != "" || len(value.Content) > 0) {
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
	tree := stripped(stored, writtenMetadata)
	if status := object.Get(o.Root, "status"); withStatus && !object.IsNull(status) {
		object.Set(tree, object.Copy(status), "status")
	}
	object.Set(tree, object.String(pair.Twin.Group+"/"+m.twinVersion(o, pair)), "apiVersion")
	object.Set(tree, object.String(pair.Twin.Kind), "kind")
	object.Set(tree, object.String(namespace), "metadata", "namespace")
	object.Set(tree, object.String(originOf(pair, o.Name())), originKey...)

	before, err := m.carryPolicies(stored, tree)
	for _, mapping := range pair.Fields {
		applyMapping(mapping, tree, m.schemaOf(tree))
	}
	if err == nil {
		err = m.keepsOrphaning(before, tree)
	}
	if err != nil {
		m.report.Errorf(o.PosOf("spec"), "%s: %w", o.ID(), err)
		return tree
	}
	if before.applies && before.deletes() {
		note := sharedResource.At(m.bundle.Config.Pos(pair.Key),
			"deleting a cluster-scoped %s can delete the external resource that its twin manages", pair.Original.Kind)
		m.report.Note(note.Advise("remove Delete from its policies first"))
	}
	m.check(o, "correct the original, or map, default or drop the field under the twin's `fields`", nil, tree)
	return tree
}

// twinVersion returns the original's version if the twin serves it, or else the twin's stored one.
func (m *Migration) twinVersion(o *object.Object, pair *twin.Pair) string {
	version := crd.VersionOf(o.Root)
	if m.schemaOf(o.Root) == nil {
		m.report.Errorf(o.PosOf("apiVersion"), "%s: %s has no schema for the version %q; "+
			"get the resource from the cluster again", o.ID(), pair.Original.Resource, version)
	}
	served := crd.Served(m.bundle.CRDOf(pair.Twin.GroupKind()))
	if slices.Contains(served, version) {
		return version
	}
	return cmp.Or(served...)
}

// applyMapping drops a field, or fills it where it is absent.
func applyMapping(mapping config.Mapping, tree, schema *object.Node) {
	if mapping.Drop != "" {
		dropped := mapping.Drop.Path()
		for _, n := range dropped.Parent().All(tree) {
			object.Delete(n, dropped.Last())
		}
		return
	}
	items, to := mapping.To.Path().CutAtItems()
	for _, item := range items.All(tree) {
		value := cmp.Or(mappedValue(mapping.From.Path(), tree, item), mapping.Default)
		if value != nil && object.IsMap(item) && len(to.All(item)) == 0 {
			to.Plant(item, items.Schema(schema), object.Copy(value))
		}
	}
}

// mappedValue returns what a mapping's `from` names, or nil. In a list, it means the item that is being filled.
func mappedValue(from object.Path, tree, item *object.Node) *object.Node {
	items, rest := from.CutAtItems()
	switch {
	case len(from) == 0:
		return nil
	case len(items) > 0:
		return cmp.Or(rest.All(item)...)
	}
	return cmp.Or(from.All(tree)...)
}
