package olm

import (
	"cmp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// ownedCRD is a CSV's description of one version of a CRD.
type ownedCRD struct {
	Name        string `json:"name"`
	Kind        string `json:"kind"`
	Version     string `json:"version"`
	DisplayName string `json:"displayName"`
	Description string `json:"description"`
}

// ownCRDs lists each served version, and keeps what the base says of it.
func (w *writer) ownCRDs() {
	inBase := object.Items(w.csv, olmrules.OwnedCRDs...)
	object.Delete(w.csv, olmrules.OwnedCRDs...)
	for _, definition := range w.crds() {
		for _, version := range crd.Served(definition) {
			object.Append(w.csv, olmrules.OwnedCRDs, describe(definition, version, inBase))
		}
	}
}

func describe(definition *object.Object, version string, inBase []*object.Node) *object.Node {
	kind := kinds.CustomOf(definition).Kind
	schema := crd.Schema(crd.Version(definition, version))
	firstParagraph, _, _ := strings.Cut(object.Text(schema, "description"), "\n\n")
	owned := object.From(ownedCRD{
		Name:        definition.Name(),
		Kind:        kind,
		Version:     version,
		DisplayName: kind,
		Description: cmp.Or(strings.Join(strings.Fields(firstParagraph), " "), kind),
	})
	for _, base := range inBase {
		if object.Text(base, "name") != definition.Name() || object.Text(base, "version") != version {
			continue
		}
		for key, value := range object.Fields(base) {
			object.Set(owned, value, key)
		}
	}
	return owned
}

func (w *writer) crds() []*object.Object {
	var crds []*object.Object
	for _, m := range w.union.Members {
		if m.Is(kinds.CRD) {
			crds = append(crds, m.Object)
		}
	}
	return crds
}
