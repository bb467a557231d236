package config

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// InUse is a kind whose resources cannot be deleted while others refer to them.
type InUse struct {
	Kind       string      `key:"kind"`
	References []Reference `key:"references"`
	// Namespaces are where else referrers live.
	Namespaces []string `key:"namespaces"`
}

func (d *decoder) validateInUse() {
	for i, entry := range d.config.InUse {
		key := Item("inUse", i)
		if entry.Kind == "" || len(entry.References) == 0 {
			d.errorf(key, "write an entry of inUse like "+
				"{kind: Issuer, references: [{kind: Certificate, field: spec.issuerRef.name}]}")
		}
		for j, r := range entry.References {
			d.validateUse(Item(key+".references", j), r)
		}
		d.validateNamespaces(key, "namespaces", entry.Namespaces)
	}
}

// validateUse is validateReference for one whose namespace field is only read, and need not exist.
func (d *decoder) validateUse(key string, r Reference) {
	switch hasNamespaceField := r.NamespaceField != ""; {
	case r.Kind == "" || !r.Field.Valid() || hasNamespaceField && !r.NamespaceField.Valid():
		d.errorf(key, "write a reference like {kind: Certificate, field: spec.issuerRef.name}; "+
			"one in a list, like spec.sources[].name")
	case hasNamespaceField:
		d.checkSameItem(key, r)
	}
	d.validateNamespaces(key, "fallbackNamespaces", r.FallbackNamespaces)
}

func (d *decoder) validateProtection(key string, t Twin) {
	switch {
	case t.Protect && len(t.References) == 0:
		d.errorf(key+".protect", "protect needs `references`, which say what refers to each %s; add them", t.Of)
	case !t.Protect && len(t.Namespaces) > 0:
		d.errorf(key+".namespaces", "namespaces says where `protect` looks for referrers; add `protect: true`, "+
			"or write fallbackNamespaces for where a reference looks")
	}
	d.validateNamespaces(key, "namespaces", t.Namespaces)
}

// validateNamespaces checks the list under one key of an entry.
func (d *decoder) validateNamespaces(entry, key string, namespaces []string) {
	for _, namespace := range namespaces {
		if !kinds.IsLabel(namespace) {
			d.errorf(entry+"."+key, key+": "+offer.BadNamespace, namespace)
		}
	}
}
