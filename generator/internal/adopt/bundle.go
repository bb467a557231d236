package adopt

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/source/csv"
)

// findBundle reports whether the source is an OLM bundle, whose CSV gives the
// rest of the config.
func (a *adoption) findBundle() bool {
	from := cmp.Or(a.From, a.Dir)
	if !csv.IsBundle(from) {
		return false
	}
	a.cfg.Sources.OLM = a.relative(from)
	if _, settings := csv.Read(a.cfg, a.report); settings != nil {
		a.cfg.Name = settings.Name
		a.notef("this is an OLM bundle, so its version, install modes and watch setting come from its CSV; `bundle-gen config` prints them")
	}
	a.findOutput()
	return true
}
