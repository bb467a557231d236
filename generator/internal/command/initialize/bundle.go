package initialize

import (
	"cmp"
	"path/filepath"

	"github.com/bundle-gen/bundle-gen/generator/internal/source/olm"
)

// findBundle reports whether the source is an OLM bundle, whose CSV gives the
// rest of the config.
func (a *adoption) findBundle() bool {
	from := cmp.Or(a.From, a.Dir)
	if inside := filepath.Join(from, "bundle"); !isRepo(from) && !olm.IsBundle(from) {
		from = inside
	}
	if !olm.IsBundle(from) {
		return false
	}
	a.cfg.Sources.OLM = a.relative(from)
	if objects, settings := olm.Read(a.cfg, a.report); settings != nil {
		a.cfg.Name, a.objects = settings.Name, objects
		a.findController()
		a.main = nil // the CSV says the rest
		a.notef("this is an OLM bundle, so its version, install modes and watch setting come from its CSV; `bundle-gen config` prints them")
	}
	a.findOutput()
	return true
}
