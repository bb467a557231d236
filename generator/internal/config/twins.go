package config

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Twin is a namespaced kind that takes a cluster-scoped one's place.
type Twin struct {
	Of                 string      `key:"of"`
	Kind               string      `key:"kind"`
	Group              string      `key:"group"`
	Plural             string      `key:"plural"`
	ShortNames         []string    `key:"shortNames"`
	AllowHiding        bool        `key:"allowHiding"`
	FallbackNamespaces []string    `key:"fallbackNamespaces"`
	References         []Reference `key:"references"`
	Fields             []Mapping   `key:"fields"`
	Protect            bool        `key:"protect"`
	// Namespaces are where else referrers live.
	Namespaces []string `key:"namespaces"`
}

// Reference is a field of a kind that names a resource.
type Reference struct {
	Kind               string           `key:"kind"`
	Field              object.FieldPath `key:"field"`
	NamespaceField     object.FieldPath `key:"namespaceField"`
	FallbackNamespaces []string         `key:"fallbackNamespaces"`
}

// Mapping is one step from an original resource to its twin: it fills To, or drops a field.
type Mapping struct {
	To      object.FieldPath `key:"to"`
	From    object.FieldPath `key:"from"`
	Default *object.Node     `key:"default"`
	Drop    object.FieldPath `key:"drop"`
}

// kindField is a field of a kind.
type kindField struct {
	kind  string
	field object.FieldPath
}

func (d *decoder) validateTwins() {
	// owners has the reference whose namespace each field holds.
	owners := map[kindField]object.FieldPath{}
	for i, t := range d.config.Twins {
		key := Item("twins", i)
		d.validateTwinNames(key, t)
		d.validateProtection(key, t)
		for j := range t.References {
			r := &t.References[j]
			r.fillIn(t)
			d.validateReference(Item(key+".references", j), *r, owners)
		}
		for j, m := range t.Fields {
			d.validateMapping(Item(key+".fields", j), m)
		}
	}
}

func (d *decoder) validateTwinNames(key string, t Twin) {
	switch {
	case t.Of == "" || (t.Kind == "" && t.Group == ""):
		d.errorf(key, "a twin needs `of`, the cluster-scoped kind, and a kind or a group of its own")
	case t.Kind != "" && len(validation.IsDNS1035Label(strings.ToLower(t.Kind)+"list")) > 0:
		d.errorf(key+".kind",
			"invalid kind %q; write letters and digits, such as Catalog, and its group under `group`", t.Kind)
	case t.Group != "" && (len(validation.IsDNS1123Subdomain(t.Group)) > 0 || !strings.Contains(t.Group, ".")):
		d.errorf(key+".group", "invalid group %q; write a domain with at least one dot", t.Group)
	}
	names := t.ShortNames
	if t.Plural != "" {
		names = append([]string{t.Plural}, names...)
	}
	for _, name := range names {
		if len(validation.IsDNS1035Label(name)) > 0 {
			d.errorf(key, "invalid plural or short name %q; write lower-case letters and digits", name)
		}
	}
}

// fillIn gives the reference the defaults that follow from its field and its twin.
func (r *Reference) fillIn(t Twin) {
	if r.FallbackNamespaces == nil {
		r.FallbackNamespaces = t.FallbackNamespaces
	}
	r.NamespaceField = cmp.Or(r.NamespaceField, r.UsualNamespaceField())
}

// UsualNamespaceField returns where the namespace lies unless the config says otherwise.
func (r Reference) UsualNamespaceField() object.FieldPath {
	if parent, last := r.Field.Split(); last == "name" {
		return parent + ".namespace"
	}
	return r.Field + "Namespace"
}

func endsInItem(field object.FieldPath) bool { return strings.HasSuffix(string(field), "]") }

func (d *decoder) validateReference(key string, r Reference, owners map[kindField]object.FieldPath) {
	switch {
	case r.Kind == "" || !r.Field.Valid() || !r.NamespaceField.Valid() || endsInItem(r.NamespaceField):
		d.errorf(key, "write a reference like {kind: App, field: spec.catalog, namespaceField: spec.catalogNamespace}; "+
			"one in a list, like spec.sources[].name")
	case slices.Contains([]string{"metadata", "status"}, r.NamespaceField.Path()[0]):
		d.errorf(key, "%s is not a field that users write; put it into the spec", r.NamespaceField)
	default:
		d.checkSameItem(key, r)
	}
	d.validateNamespaces(key, "fallbackNamespaces", r.FallbackNamespaces)
	held := kindField{r.Kind, r.NamespaceField}
	if owner := owners[held]; owner != "" && owner != r.Field {
		d.errorf(key,
			"%s is already the namespace field of %s; give each reference its own namespaceField",
			r.NamespaceField, owner)
		return
	}
	owners[held] = r.Field
}

func (d *decoder) checkSameItem(key string, r Reference) {
	items, _ := r.Field.Path().CutAtItems()
	namespaceItems, _ := r.NamespaceField.Path().CutAtItems()
	if !slices.Equal(items, namespaceItems) || r.Field == r.NamespaceField {
		d.errorf(key+".namespaceField",
			"%s must be a different field than %s, and in the same list item if that is in a list",
			r.NamespaceField, r.Field)
	}
}

func (d *decoder) validateMapping(key string, m Mapping) {
	hasSource := m.From != "" || m.Default != nil
	fills := m.To != "" && hasSource && m.Drop == ""
	drops := m.To == "" && !hasSource && m.Drop != ""
	changed := cmp.Or(m.To, m.Drop)
	items, rest := changed.Path().CutAtItems()
	fromItems, _ := m.From.Path().CutAtItems()
	switch {
	case !fills && !drops:
		d.errorf(key, "an entry of fields has `to` with `from` or `default`, or only `drop`")
	case !changed.Valid() || len(rest) == 0 || endsInItem(m.Drop), m.From != "" && !m.From.Valid():
		d.errorf(key, "write a field like spec.storage, spec.repositories[0] or spec.refs[].kind")
	case fromItems != nil && !slices.Equal(fromItems, items):
		d.errorf(key, "%s is in a list, so %s must be in the same item", m.From, m.To)
	case slices.Contains([]string{"apiVersion", "kind", "metadata"}, changed.Path()[0]):
		d.errorf(key, "fields cannot change a resource's apiVersion, kind or metadata")
	}
}
