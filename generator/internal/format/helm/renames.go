package helm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// redefinition returns the entry of `values:` that renames exactly this standard value.
func (c *chart) redefinition(standard object.Path) config.Value {
	for _, v := range c.renames {
		if v.Renames == dotted(standard) {
			return v.Value
		}
	}
	return config.Value{}
}

func (c *chart) checkRenames() {
	var standard []string
	for _, v := range c.values {
		if v.standard != nil {
			standard = append(standard, dotted(v.standard))
		}
	}
	isRenamed := map[string]bool{}
	for _, v := range c.renames {
		isKnown := slices.ContainsFunc(standard, func(s string) bool { return strings.HasPrefix(s+".", v.Renames+".") })
		switch {
		case isRenamed[v.Renames]:
			c.report.Errorf(v.Pos, "value %s clashes with another that renames %s; keep one of them", v.Path, v.Renames)
		case !isKnown:
			const unknown = "value %s points at nothing: there is no standard value %s%s"
			c.report.Errorf(v.Pos, unknown, v.Path, v.Renames, diag.Suggest(v.Renames, standard))
		}
		isRenamed[v.Renames] = true
	}
}
