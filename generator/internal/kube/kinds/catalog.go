package kinds

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Scope says where a resource's objects live.
type Scope string

// The scopes, spelled as in a CRD.
const (
	Unknown    Scope = ""
	Namespaced Scope = "Namespaced"
	Cluster    Scope = "Cluster"
)

// Custom is a type that one of the bundle's CRDs defines.
type Custom struct {
	Resource
	Kind         string
	Scope        Scope
	Subresources []string
}

// Catalog knows the types that one bundle deals with.
type Catalog struct {
	// Customs are the bundle's own types, in the order of its CRDs.
	Customs []Custom
	scopes  map[Resource]Scope
	own     map[object.GroupKind]Resource
}

// NewCatalog reads the CRDs among the objects. The overrides win over them.
func NewCatalog(objects []*object.Object, overrides map[string]Scope) *Catalog {
	c := &Catalog{scopes: map[Resource]Scope{}, own: map[object.GroupKind]Resource{}}
	for _, o := range objects {
		if !o.Is(CRD) {
			continue
		}
		if custom := CustomOf(o); !c.Defines(custom.GroupKind()) {
			c.Customs = append(c.Customs, custom)
			c.own[custom.GroupKind()] = custom.Resource
			c.scopes[custom.Resource] = custom.Scope
		}
	}
	for resource, scope := range overrides {
		c.scopes[ParseResource(resource)] = scope
	}
	return c
}

// GroupKind returns the type of the CRD's resources.
func (c Custom) GroupKind() object.GroupKind { return kind(c.Group, c.Kind) }

// CustomOf reads a CRD.
func CustomOf(crd *object.Object) Custom {
	spec := object.Get(crd.Root, "spec")
	custom := Custom{
		Resource: Resource{object.Text(spec, "group"), object.Text(spec, "names", "plural")},
		Kind:     object.Text(spec, "names", "kind"),
		Scope:    Scope(object.Text(spec, "scope")),
	}
	for _, name := range []string{"scale", "status"} {
		for _, version := range object.Items(spec, "versions") {
			if object.Get(version, "subresources", name) != nil {
				custom.Subresources = append(custom.Subresources, name)
				break
			}
		}
	}
	return custom
}

// Scope returns the resource's scope, or Unknown.
func (c *Catalog) Scope(r Resource) Scope {
	if scope, ok := c.scopes[r]; ok {
		return scope
	}
	if scope, ok := builtin[r]; ok {
		return scope
	}
	// A pattern such as *.acme.io covers that group, and those below it.
	for group := r.Group; group != ""; _, group, _ = strings.Cut(group, ".") {
		if scope, ok := c.scopes[Resource{group, "*"}]; ok && r.Plural != "*" {
			return scope
		}
	}
	return Unknown
}

// Resource returns the kind's resource: its CRD's, or the usual plural.
func (c *Catalog) Resource(k object.GroupKind) Resource {
	if r, ok := c.own[k]; ok {
		return r
	}
	return guessResource(k)
}

// ClusterScoped reports whether the kind is known to have no namespace.
func (c *Catalog) ClusterScoped(k object.GroupKind) bool { return c.Scope(c.Resource(k)) == Cluster }

// Defines reports whether one of the bundle's CRDs defines the kind.
func (c *Catalog) Defines(k object.GroupKind) bool {
	_, ok := c.own[k]
	return ok
}

// Complete reports whether we know the group's resources, so that an unknown
// one most likely does not exist.
func (c *Catalog) Complete(group string) bool {
	isInGroup := func(custom Custom) bool { return custom.Group == group }
	return IsBuiltin(kind(group, "")) || slices.ContainsFunc(c.Customs, isInGroup)
}
