package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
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
}

// Reference is a field of a kind that names an original.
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

// ManagementPolicies are the settings for resources' spec.managementPolicies.
type ManagementPolicies struct {
	Supported []policy.Set `key:"supported"`
	// Legacy gives the list for a value of the older spec.managementPolicy.
	Legacy map[string]policy.Set `key:"legacy"`
}

// SupportedPolicies returns the sets that a resource may have. It may always be paused.
func (c *Config) SupportedPolicies() []policy.Set {
	if c.ManagementPolicies == nil || c.ManagementPolicies.Supported == nil {
		return policy.ForResources
	}
	return append(slices.DeleteFunc(slices.Clone(c.ManagementPolicies.Supported), func(s policy.Set) bool { return len(s) == 0 }), policy.Set{})
}

// LegacyPolicies returns the list for each value of spec.managementPolicy.
func (c *Config) LegacyPolicies() map[string]policy.Set {
	legacy := maps.Clone(policy.Legacy)
	if c.ManagementPolicies != nil {
		maps.Copy(legacy, c.ManagementPolicies.Legacy)
	}
	return legacy
}

func (d *decoder) validatePolicies() {
	settings := d.config.ManagementPolicies
	if settings == nil {
		return
	}
	if settings.Supported != nil && len(settings.Supported) == 0 {
		d.errorf("managementPolicies.supported", `supported is empty; list sets such as [["*"], [Observe]], or remove the key`)
	}
	for i, set := range settings.Supported {
		d.check(Item("managementPolicies.supported", i), set.CheckActions())
	}
	for _, word := range slices.Sorted(maps.Keys(settings.Legacy)) {
		if key := "managementPolicies.legacy." + word; settings.Legacy[word] == nil {
			d.errorf(key, "%s needs its list, such as [Observe]", word)
		} else if fixed, known := policy.Legacy[word]; known && !fixed.Equal(settings.Legacy[word]) {
			d.errorf(key, "%s always means %s; remove it here", word, fixed)
		} else {
			d.check(key, settings.Legacy[word].CheckActions())
		}
	}
}

func (d *decoder) validateTwins() {
	named := map[string]object.FieldPath{}
	for i, t := range d.config.Twins {
		key := Item("twins", i)
		switch {
		case t.Of == "" || t.Kind+t.Group == "":
			d.errorf(key, "a twin needs `of`, the cluster-scoped kind, and a kind or a group of its own")
		case t.Kind != "" && len(validation.IsDNS1035Label(strings.ToLower(t.Kind)+"list")) > 0:
			d.errorf(key+".kind", "invalid kind %q; write letters and digits, such as Catalog, and its group under `group`", t.Kind)
		case t.Group != "" && (len(validation.IsDNS1123Subdomain(t.Group)) > 0 || !strings.Contains(t.Group, ".")):
			d.errorf(key+".group", "invalid group %q; write a domain with at least one dot", t.Group)
		}
		for _, name := range append([]string{cmp.Or(t.Plural, "a")}, t.ShortNames...) {
			if len(validation.IsDNS1035Label(name)) > 0 {
				d.errorf(key, "invalid plural or short name %q; write lower-case letters and digits", name)
			}
		}
		for j := range t.References {
			r := &t.References[j]
			if r.FallbackNamespaces == nil {
				r.FallbackNamespaces = t.FallbackNamespaces
			}
			d.validateReference(Item(key+".references", j), r)
			if shared := r.Kind + " " + string(r.NamespaceField); named[shared] != "" && named[shared] != r.Field {
				d.errorf(Item(key+".references", j), "%s holds the namespace of %s already; give each reference its own namespaceField", r.NamespaceField, named[shared])
			} else {
				named[shared] = r.Field
			}
		}
		for j, m := range t.Fields {
			d.validateMapping(Item(key+".fields", j), m)
		}
	}
}

func (d *decoder) validateReference(key string, r *Reference) {
	if parent, last := r.Field.Split(); r.NamespaceField == "" && last == "name" {
		r.NamespaceField = parent + ".namespace"
	}
	r.NamespaceField = cmp.Or(r.NamespaceField, r.Field+"Namespace")
	items, _ := r.Field.Path().CutAtItems()
	namespaceItems, _ := r.NamespaceField.Path().CutAtItems()
	switch {
	case r.Kind == "" || !r.Field.Valid() || !r.NamespaceField.Valid() || strings.HasSuffix(string(r.Field+" "+r.NamespaceField), "]"):
		d.errorf(key, "write a reference like {kind: App, field: spec.catalog, namespaceField: spec.catalogNamespace}; one in a list, like spec.sources[].name")
	case slices.Contains([]string{"metadata", "status"}, r.NamespaceField.Path()[0]):
		d.errorf(key, "%s is no field that users write; put it into the spec", r.NamespaceField)
	case !slices.Equal(items, namespaceItems) || r.Field == r.NamespaceField:
		d.errorf(key+".namespaceField", "%s must be another field than %s, in the same list item if it lies in one", r.NamespaceField, r.Field)
	}
	for _, namespace := range r.FallbackNamespaces {
		if !offer.IsLabel(namespace) {
			d.errorf(key+".fallbackNamespaces", "fallbackNamespaces: "+offer.BadNamespace, namespace)
		}
	}
}

func (d *decoder) validateMapping(key string, m Mapping) {
	fills := m.From != "" || m.Default != nil
	items, rest := cmp.Or(m.To, m.Drop).Path().CutAtItems()
	fromItems, _ := m.From.Path().CutAtItems()
	switch {
	case (m.To != "") != fills || fills == (m.Drop != ""):
		d.errorf(key, "an entry of fields has `to` with `from` or `default`, or only `drop`")
	case !cmp.Or(m.To, m.Drop).Valid() || len(rest) == 0 || !cmp.Or(m.From, "a").Valid() || strings.HasSuffix(string(m.Drop), "]"):
		d.errorf(key, "write a field like spec.storage, spec.repositories[0] or spec.refs[].kind")
	case fromItems != nil && !slices.Equal(fromItems, items):
		d.errorf(key, "%s lies in a list, so %s must lie in the same item", m.From, m.To)
	case slices.Contains([]string{"apiVersion", "kind", "metadata"}, cmp.Or(m.To, m.Drop).Path()[0]):
		d.errorf(key, "fields cannot change a resource's apiVersion, kind or metadata")
	}
}
