package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// A config may be older than a standard value, and use its path or its field for
// something of its own. Such a standard value yields, where the others report a clash.

// isFree reports whether the config leaves a standard value its path.
func (c *chart) isFree(standard object.Path) bool { return !c.plan.Config.TakesPathOf(standard) }

// markLater says of the value just declared that it is such a one. Where --reuse-values
// from an older chart leaves it missing, it then gets its default and does not count as null.
func (c *chart) markLater() { c.values[len(c.values)-1].isLater = true }

// tieYielding is tie for such a value. It returns "" if the path is taken. Where the
// config sets the field in another way, that holds until the user changes this value.
func (c *chart) tieYielding(prefix object.Path, p place, v fieldValue) pipeline {
	if !c.isFree(prefix.At(v.name)) {
		return ""
	}
	t := c.declareUnclaimed(prefix, p, v)
	c.markLater()
	c.editAt(p, func(d *draft, holder *template.Slot) {
		holder.Set(c.overPlanned(d, t, holder.At(v.key).Node()), v.key)
	})
	return t.read
}
