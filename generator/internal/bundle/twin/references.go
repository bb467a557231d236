package twin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Reference is a field of one kind that names an original or its twin.
type Reference struct {
	config.Reference
	From kinds.Custom
	// Versions have the field. Added are those whose sources lack the namespace field.
	Versions, Added []string
}

// A namespace's name, or nothing.
const (
	namespacePattern = `^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$`
	namespaceLength  = 63
)

// Lookup returns the namespaces in which a referrer's empty namespace field looks, in order.
func (r Reference) Lookup(own string) []string {
	if len(r.FallbackNamespaces) > 0 {
		return r.FallbackNamespaces
	}
	return strings.Fields(own)
}

func (p Pair) whenEmpty(r Reference) string {
	switch {
	case len(r.FallbackNamespaces) > 0:
		return fmt.Sprintf("If empty, the %s is looked for in %s.",
			p.Twin.Kind, strings.Join(r.FallbackNamespaces, ", then "))
	case r.From.Scope == kinds.Cluster:
		return fmt.Sprintf("If empty, a cluster-scoped referrer means the %s, "+
			"and a namespaced one looks in its own namespace.", p.Original.Kind)
	}
	return fmt.Sprintf("If empty, the %s is looked for in this %s's own namespace.", p.Twin.Kind, r.From.Kind)
}

func (p Pair) description(r Reference) string {
	_, field := r.Field.Split()
	return fmt.Sprintf("The namespace of the %s that %s names. %s", p.Twin.Kind, field, p.whenEmpty(r))
}

// Refer adds the namespace field to each version of a CRD that has the reference.
func (p *Pair) Refer(written config.Reference, definition *object.Object) error {
	r := Reference{Reference: written, From: kinds.CustomOf(definition)}
	for _, version := range object.Items(definition.Root, "spec", "versions") {
		schema := crd.Schema(version)
		if r.Field.Path().Schema(schema) == nil {
			continue
		}
		added, err := p.addNamespaceField(r, schema)
		if err != nil {
			return err
		}
		name := object.Text(version, "name")
		r.Versions = append(r.Versions, name)
		if added {
			r.Added = append(r.Added, name)
		}
	}
	if len(r.Versions) == 0 {
		return NoSuchField(r.Field, definition)
	}
	p.References = append(p.References, r)
	return nil
}

// namespaceSchema is that of a namespace field which we add.
type namespaceSchema struct {
	Type        string `json:"type"`
	Pattern     string `json:"pattern"`
	MaxLength   int    `json:"maxLength"`
	Description string `json:"description"`
}

// addNamespaceField reports whether one version's schema lacked the field. A field
// that is there keeps its validation, since tightening it breaks upgrades.
func (p *Pair) addNamespaceField(r Reference, schema *object.Node) (added bool, err error) {
	path := r.NamespaceField.Path()
	holder := path.Parent().Schema(schema)
	existing := path.Schema(schema)
	switch {
	case object.Text(r.Field.Path().Schema(schema), "type") != "string":
		return false, fmt.Errorf("%s of %s is not a string; name the field with the %s's name",
			r.Field, r.From.Kind, p.Original.Kind)
	case len(path) == 1 || object.Get(holder, "properties") == nil:
		beside, _ := r.Field.Split()
		return false, fmt.Errorf("%s cannot be the namespace field: put it into an object that %s has, such as %s",
			r.NamespaceField, r.From.Kind, cmp.Or(beside, "spec"))
	case existing == nil:
		field := namespaceSchema{
			Type:        "string",
			Pattern:     namespacePattern,
			MaxLength:   namespaceLength,
			Description: p.description(r),
		}
		object.Set(holder, object.From(field), "properties", path.Last())
		return true, nil
	case object.Text(existing, "type") != "string":
		return false, fmt.Errorf("%s has a field %s already, which is not a string; choose another namespaceField",
			r.From.Kind, r.NamespaceField)
	}
	description := object.Text(existing, "description")
	if oneLine := strings.Join(strings.Fields(description), " "); !strings.Contains(oneLine, p.whenEmpty(r)) {
		object.Set(existing, object.String(strings.TrimSpace(description+" "+p.whenEmpty(r))), "description")
	}
	return false, nil
}

// NoSuchField returns the error for a field that no version of a CRD has.
func NoSuchField(field object.FieldPath, definition *object.Object) error {
	var names []string
	for _, version := range object.Items(definition.Root, "spec", "versions") {
		names = append(names, nearMisses(field.Path(), crd.Schema(version))...)
	}
	slices.Sort(names)
	advice := diag.Suggest(string(field), slices.Compact(names))
	return fmt.Errorf("%s has no field %s%s", kinds.CustomOf(definition).Kind, field, advice)
}

// nearMisses returns the path with each step that the schema has in the place of the first one that it lacks.
func nearMisses(path object.Path, schema *object.Node) []string {
	wrong := 0
	for wrong < len(path)-1 && path[:wrong+1].Schema(schema) != nil {
		wrong++
	}
	holder := path[:wrong].Schema(schema)
	if object.Get(holder, "items") != nil {
		return []string{path[:wrong].At(object.AnyStep).At(path[wrong:]...).Dotted()}
	}
	var names []string
	for name := range object.Fields(holder, "properties") {
		names = append(names, path[:wrong].At(name).At(path[wrong+1:]...).Dotted())
	}
	return names
}
