// Package inuse refuses to delete what is in use. It takes the config's references
// and the referrers' CRDs, and gives guards, each with its admission policy.
package inuse

import (
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// AllowDelete is the annotation that lets a resource go, if it is "true".
const AllowDelete = "bundle-gen/allow-delete"

// Guard protects the resources of one kind from being deleted while those of another name them.
type Guard struct {
	Target, Referrer kinds.Custom
	// Version is the one in which the referrers are read.
	Version    string
	References []Reference
	// Namespaces are where else the config says that referrers live.
	Namespaces []string
	Pos        diag.Pos
}

// Reference is a field of the referrer that names a target.
type Reference struct {
	// Its NamespaceField is empty if the referrer has none.
	config.Reference
	// KindField says which kind is named, if the referrer has one.
	KindField object.FieldPath
	// versions are those of the referrer that have the field.
	versions []string
}

// ReadsEachNamespace reports whether a binding sees only the referrers of one namespace.
func (g *Guard) ReadsEachNamespace() bool { return g.Referrer.Scope == kinds.Namespaced }

// Guards has one guard for each pair of kinds.
type Guards []*Guard

// Protects reports whether the resources of a kind are guarded.
func (all Guards) Protects(kind object.GroupKind) bool {
	return slices.ContainsFunc(all, func(g *Guard) bool { return g.Target.GroupKind() == kind })
}

// Add enters a reference from the kind of a CRD.
func (all *Guards) Add(target kinds.Custom, referrer *object.Object, r Reference, namespaces []string, pos diag.Pos) {
	from := kinds.CustomOf(referrer)
	i := slices.IndexFunc(*all, func(g *Guard) bool {
		return g.Target.GroupKind() == target.GroupKind() && g.Referrer.GroupKind() == from.GroupKind()
	})
	if i < 0 {
		i = len(*all)
		*all = append(*all, &Guard{Target: target, Referrer: from, Pos: pos})
	}
	g := (*all)[i]
	g.References = append(g.References, r)
	g.Namespaces = slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.Namespaces, namespaces))))
	g.Version = versionWithMost(crd.Served(referrer), g.References)
}

// versionWithMost returns the version that has most of the references, and the earliest of those.
// A policy reads one version, into which the API server converts the others.
func versionWithMost(served []string, references []Reference) string {
	best, most := "", 0
	for _, version := range served {
		count := 0
		for _, r := range references {
			if slices.Contains(r.versions, version) {
				count++
			}
		}
		if count > most {
			best, most = version, count
		}
	}
	return best
}

// OfTwin returns a twin's reference, which names its original while the namespace field is empty.
func OfTwin(r twin.Reference) Reference {
	return Reference{Reference: r.Reference, versions: r.Versions}
}

// Read finds one of the references of `inUse` in the referrer's CRD, which it does not change.
func Read(written config.Reference, target kinds.Custom, referrer *object.Object) (Reference, error) {
	from := kinds.CustomOf(referrer)
	r := Reference{Reference: written}
	var schemas []*object.Node
	for _, version := range object.Items(referrer.Root, "spec", "versions") {
		if schema := crd.Schema(version); written.Field.Path().Schema(schema) != nil {
			r.versions = append(r.versions, object.Text(version, "name"))
			schemas = append(schemas, schema)
		}
	}
	isString := func(field object.FieldPath) bool {
		return slices.ContainsFunc(schemas, func(schema *object.Node) bool {
			return object.Text(field.Path().Schema(schema), "type") == "string"
		})
	}
	switch {
	case len(schemas) == 0:
		return r, twin.NoSuchField(written.Field, referrer)
	case !isString(r.Field):
		return r, fmt.Errorf("%s of %s is not a string; name the field with the %s's name, "+
			"and write [] after each list", r.Field, from.Kind, target.Kind)
	case r.NamespaceField != "" && !isString(r.NamespaceField):
		return r, fmt.Errorf("%s has no string %s; name the field with the %s's namespace, or leave it out",
			from.Kind, r.NamespaceField, target.Kind)
	}

	if usual := r.UsualNamespaceField(); r.NamespaceField == "" && usual.Valid() && isString(usual) {
		r.NamespaceField = usual
	}
	if parent, last := r.Field.Split(); last == "name" && isString(parent+".kind") {
		r.KindField = parent + ".kind"
	}
	if target.Scope == kinds.Cluster {
		r.NamespaceField, r.FallbackNamespaces = "", nil
	} else if from.Scope == kinds.Cluster && r.NamespaceField == "" && len(r.FallbackNamespaces) == 0 {
		return r, fmt.Errorf(
			"%s is cluster-scoped, so nothing says in which namespace its %s is; "+
				"add namespaceField or fallbackNamespaces",
			from.Kind, target.Kind)
	}
	return r, nil
}
