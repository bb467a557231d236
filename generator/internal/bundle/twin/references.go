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
		return fmt.Sprintf("If empty, the %s is looked for in %s.", p.Twin.Kind, strings.Join(r.FallbackNamespaces, ", then "))
	case r.From.Scope == kinds.Cluster:
		return fmt.Sprintf("If empty, a cluster-scoped referrer means the %s, and a namespaced one looks in its own namespace.", p.Original.Kind)
	}
	return fmt.Sprintf("If empty, the %s is looked for in this %s's own namespace.", p.Twin.Kind, r.From.Kind)
}

func (p Pair) description(r Reference) string {
	_, field := r.Field.Split()
	return fmt.Sprintf("The namespace of the %s that %s names. %s", p.Twin.Kind, field, p.whenEmpty(r))
}

// Refer adds the namespace field to each version of a CRD that has the reference.
// A field that is there keeps its validation, since tightening it breaks upgrades.
func (p *Pair) Refer(written config.Reference, definition *object.Object) error {
	r := Reference{Reference: written, From: kinds.CustomOf(definition)}
	var choices []string
	for _, version := range object.Items(definition.Root, "spec", "versions") {
		schema := crd.Schema(version)
		parent, key := r.NamespaceField.Split()
		field, namespace := r.Field.Schema(schema), r.NamespaceField.Schema(schema)
		above, _ := r.Field.Split()
		for name := range object.Fields(above.Schema(schema), "properties") {
			choices = append(choices, strings.TrimPrefix(string(above)+"."+name, "."))
		}
		if field == nil {
			continue
		}
		switch r.Versions = append(r.Versions, object.Text(version, "name")); {
		case object.Text(field, "type") != "string":
			return fmt.Errorf("%s of %s is no string; name the field that holds the %s's name", r.Field, r.From.Kind, p.Original.Kind)
		case object.Get(parent.Schema(schema), "properties") == nil || parent == "":
			return fmt.Errorf("%s cannot hold the namespace: put it into an object that %s has, such as %s", r.NamespaceField, r.From.Kind, cmp.Or(above, "spec"))
		case namespace == nil:
			namespace = object.From(map[string]string{"type": "string", "pattern": namespacePattern, "description": p.description(r)})
			object.Set(namespace, object.From(namespaceLength), "maxLength")
			object.Set(parent.Schema(schema), namespace, "properties", key)
			r.Added = append(r.Added, object.Text(version, "name"))
		case object.Text(namespace, "type") != "string":
			return fmt.Errorf("%s has a field %s already, which is no string; choose another namespaceField", r.From.Kind, r.NamespaceField)
		case !strings.Contains(strings.Join(strings.Fields(object.Text(namespace, "description")), " "), p.whenEmpty(r)):
			object.Set(namespace, object.String(strings.TrimSpace(object.Text(namespace, "description")+" "+p.whenEmpty(r))), "description")
		}
	}
	if len(r.Versions) == 0 {
		return fmt.Errorf("%s has no field %s%s", r.From.Kind, r.Field, diag.Suggest(string(r.Field), slices.Compact(slices.Sorted(slices.Values(choices)))))
	}
	p.References = append(p.References, r)
	return nil
}
