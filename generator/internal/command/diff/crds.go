package diff

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	crdRemoved = define("crd-removed", diag.Error, "A CRD is no longer installed.",
		"keep it until its resources are gone from every cluster; deleting a CRD deletes them")
	scopeChanged = define("crd-scope-changed", diag.Error, "A CRD's scope changes.",
		"keep the scope, and add a CRD of a new kind")
	versionDropped = define("version-dropped", diag.Error,
		"A CRD's stored version is dropped, or a version is no longer served.",
		"mark it as deprecated, and go on serving it")
	subresourceLost = define("subresource-lost", diag.Error, "A CRD's version loses a subresource.",
		"keep it; its clients would get a 404")
)

// crdRules each compare two versions of a CRD. An error is what breaks an upgrade.
var crdRules = []func(old, next *install.Object) []diag.Finding{scopeChange, kindChange, versionChanges, schemaChanges}

// compareCRD takes nil for a CRD that the new install lacks.
func (r *Report) compareCRD(old, next *install.Object) {
	subject := old.ID().String()
	if r.seenCRDs[subject] { // it is the same in every mode
		return
	}
	r.seenCRDs[subject] = true
	if next == nil {
		r.breaks(crdRemoved.At(nowhere, "it is no longer installed").On(subject))
		return
	}
	if object.Equal(object.Get(old.Root, "spec"), object.Get(next.Root, "spec")) {
		return
	}
	r.Changed = append(r.Changed, objectChanged.At(next.Pos, "%s", r.changedFields(old.Root, next.Root)).On(subject))
	for _, rule := range crdRules {
		for _, f := range rule(old, next) {
			if f.Severity == diag.Error {
				r.breaks(f.On(subject))
			} else {
				r.Changed = append(r.Changed, advised(f.On(subject)))
			}
		}
	}
}

func scopeChange(old, next *install.Object) []diag.Finding {
	before, after := object.Text(old.Root, "spec", "scope"), object.Text(next.Root, "spec", "scope")
	if before == after {
		return nil
	}
	pos := next.Source.PosOf("spec", "scope")
	f := scopeChanged.At(pos, "its scope cannot change, and goes from %s to %s", before, after)
	if after == string(kinds.Namespaced) {
		f = f.Advise("keep the scope, and add a namespaced twin under a new kind with `twins:`")
	}
	return []diag.Finding{f}
}

func kindChange(old, next *install.Object) []diag.Finding {
	var changes []diag.Finding
	for _, f := range immutableChanges(old, next) {
		changes = append(changes, f.Advise("keep it, and add a new CRD"))
	}
	return changes
}

func versionChanges(old, next *install.Object) []diag.Finding {
	var changes []diag.Finding
	pos := next.Source.PosOf("spec", "versions")
	for _, before := range object.Items(old.Root, "spec", "versions") {
		name := object.Text(before, "name")
		after := crd.Version(next.Object, name)
		switch {
		case after == nil && isTrue(before, "storage"):
			changes = append(changes, versionDropped.At(pos, "the stored version %s is dropped", name).
				Advise("keep it until every cluster has migrated its resources to another"))
		case isTrue(before, "served") && !isTrue(after, "served"):
			changes = append(changes, versionDropped.At(pos, "the version %s is no longer served", name))
		}
		for subresource := range object.Fields(before, "subresources") {
			if after != nil && object.Get(after, "subresources", subresource) == nil {
				changes = append(changes, subresourceLost.At(pos, "%s loses the subresource %s", name, subresource))
			}
		}
	}
	return changes
}

func isTrue(n *object.Node, key string) bool {
	return object.Equal(object.Get(n, key), object.Bool(true))
}
