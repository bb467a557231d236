// Package twin moves a cluster-scoped API into namespaces. It takes the config's
// twins and the bundle's CRDs, and gives each twin's CRD, the references to it,
// and the Go that a controller lacks for them.
package twin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Pair is a cluster-scoped kind and its namespaced twin.
type Pair struct {
	Original, Twin kinds.Custom
	// Made is set if the sources do not define the twin.
	Made bool
	// References are those that are Written in the config, for each kind that has them.
	Written    []config.Reference
	References []Reference
	Fields     []config.Mapping
	// Key is the entry's, for the config's Pos.
	Key string
}

type names = apiextensionsv1.CustomResourceDefinitionNames

func namesOf(crd *object.Object) names {
	n := object.Get(crd.Root, "spec", "names")
	return names{
		Kind:       object.Text(n, "kind"),
		Plural:     object.Text(n, "plural"),
		Singular:   object.Text(n, "singular"),
		ShortNames: object.Texts(n, "shortNames"),
		Categories: object.Texts(n, "categories"),
	}
}

// kubectlNames are those under which kubectl finds a kind.
func kubectlNames(n names) []string {
	return append([]string{n.Plural, cmp.Or(n.Singular, strings.ToLower(n.Kind))}, n.ShortNames...)
}

// CRD returns the twin's CRD: the one among crds, or else a new one.
func CRD(t config.Twin, original *object.Object, crds []*object.Object, pos diag.Pos) (*object.Object, error) {
	old := kinds.CustomOf(original)
	if old.Scope != kinds.Cluster {
		return nil, fmt.Errorf("%s is namespaced already, and needs no twin; remove the entry", old.Kind)
	}
	kind := object.GroupKind{Group: cmp.Or(t.Group, old.Group), Kind: cmp.Or(t.Kind, old.Kind)}
	i := slices.IndexFunc(crds, func(crd *object.Object) bool { return kinds.CustomOf(crd).GroupKind() == kind })
	if i < 0 {
		made := copyOf(original, kind, t, pos)
		return made, checkNames(t, made, original, crds)
	}
	if err := checkGiven(t, crds[i], original); err != nil {
		return nil, err
	}
	return crds[i], checkNames(t, crds[i], original, crds)
}

// checkGiven refuses a CRD of the sources that cannot be the twin which the config describes.
func checkGiven(t config.Twin, crd, original *object.Object) error {
	given := namesOf(crd)
	otherPlural := t.Plural != "" && t.Plural != given.Plural
	otherShortNames := t.ShortNames != nil && !slices.Equal(t.ShortNames, given.ShortNames)
	switch {
	case crd == original:
		return errors.New("a CRD's scope cannot change, so the twin needs another kind or group than its original")
	case kinds.CustomOf(crd).Scope != kinds.Namespaced:
		return fmt.Errorf("the sources define %s as cluster-scoped, so it cannot be a twin; choose another kind", given.Kind)
	case otherPlural || otherShortNames:
		return fmt.Errorf("the sources define %s with other names, and it is used as it is; remove plural and shortNames",
			crd.Name())
	}
	return nil
}

func copyOf(original *object.Object, kind object.GroupKind, t config.Twin, pos diag.Pos) *object.Object {
	singular := strings.ToLower(kind.Kind)
	n := names{
		Kind:       kind.Kind,
		ListKind:   kind.Kind + "List",
		Singular:   singular,
		ShortNames: t.ShortNames,
		Categories: namesOf(original).Categories,
		Plural:     cmp.Or(t.Plural, flect.Pluralize(singular)), // as controller-gen forms it
	}
	crd := original.Renamed(n.Plural + "." + kind.Group)
	// The copy's place is the config's entry, where the original's lines mean nothing.
	object.Walk(crd.Root, func(_ object.Path, n *object.Node) bool {
		n.Line = 0
		return true
	})
	crd.Pos = pos
	object.Set(crd.Root, object.From(n), "spec", "names")
	object.Set(crd.Root, object.String(kind.Group), "spec", "group")
	object.Set(crd.Root, object.String(string(kinds.Namespaced)), "spec", "scope")
	return crd
}

func checkNames(t config.Twin, crd, original *object.Object, crds []*object.Object) error {
	own := kubectlNames(namesOf(crd))
	for _, other := range crds {
		theirs := kubectlNames(namesOf(other))
		i := slices.IndexFunc(theirs, func(name string) bool { return slices.Contains(own, name) })
		if other == crd || i < 0 {
			continue
		}
		if kinds.CustomOf(other).Group == kinds.CustomOf(crd).Group {
			return fmt.Errorf("the twin and %s would share the name %s in one group, which the API server refuses; "+
				"choose another kind, plural or short name", other.Name(), theirs[i])
		}
		if other == original && !t.AllowHiding {
			return fmt.Errorf("`kubectl get %s` would show only one of %s and %s; choose another kind, plural or "+
				"short name, or accept that with `allowHiding: true`", theirs[i], other.Name(), crd.Name())
		}
	}
	return nil
}

// warningLimit is the API server's, on a deprecation warning.
const warningLimit = 256

// Deprecate makes every request for the original draw a warning that names the twin.
func (p Pair) Deprecate(original *object.Object) {
	for _, version := range object.Items(original.Root, "spec", "versions") {
		advice := fmt.Sprintf("use the namespaced %s (%s)", p.Twin.Kind, p.Twin.Resource)
		warning := strings.TrimSuffix(object.Text(version, "deprecationWarning"), ".")
		if warning == "" || len(warning+"; "+advice) > warningLimit {
			warning = p.Original.Kind + " is deprecated"
		}
		if !strings.Contains(warning, p.Twin.Resource.String()) {
			warning += "; " + advice
		}
		object.Set(version, object.Bool(true), "deprecated")
		object.Set(version, object.String(warning[:min(len(warning), warningLimit)]), "deprecationWarning")
	}
}
