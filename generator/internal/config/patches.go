package config

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Patch is a JSON patch or a strategic merge patch, given in place or by Path.
type Patch struct {
	Target string       `key:"target"`
	Scope  offer.Scope  `key:"scope"`
	Patch  *object.Node `key:"patch"`
	Path   string       `key:"path"`

	// Shared is set in the chart's own config, for a patch that the other formats have too.
	Shared bool
}

func (d *decoder) validatePatches(list string, patches []Patch) {
	for i, p := range patches {
		key := Item(list, i)
		switch {
		case (p.Patch == nil) == (p.Path == ""):
			d.errorf(key, "a patch needs either patch (in place) or path (a file)")
		case p.Target != "":
			d.checkTarget(key+".target", p.Target)
		}
		d.checkScope(key+".scope", p.Scope)
	}
}
