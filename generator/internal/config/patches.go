package config

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// Patch is a JSON patch or a strategic merge patch, given in place or by Path.
type Patch struct {
	Target string        `key:"target"`
	Scope  install.Scope `key:"scope"`
	Patch  *object.Node  `key:"patch"`
	Path   string        `key:"path"`
}

func (d *decoder) validatePatches() {
	c := d.config
	for i, p := range c.Patches {
		switch key := Item("patches", i); {
		case (p.Patch == nil) == (p.Path == ""):
			d.errorf(key, "a patch needs either patch (in place) or path (a file)")
		case p.Target != "" && !objectName.MatchString(p.Target):
			d.errorf(key+".target", "invalid target %q; write Kind/name, where the name may hold *", p.Target)
		case p.Scope != "" && p.Scope != install.ClusterScope && p.Scope != install.NamespaceScope:
			d.errorf(key+".scope", install.BadScope, p.Scope)
		}
	}
}
