package initialize

import (
	"cmp"
	"path/filepath"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/olm"
)

var fromBundle = diag.NewNote("init-olm-bundle", "`init` read an OLM bundle, whose CSV gives most settings.",
	"run `bundle-gen config` to see them, and override any in bundle-gen.yaml")

// findBundle reports whether the source is an OLM bundle, whose CSV gives the
// rest of the config.
func (a *adoption) findBundle() bool {
	from := cmp.Or(a.From, a.Dir)
	if !isRepo(from) && !olm.IsBundle(from) {
		from = filepath.Join(from, "bundle")
	}
	if !olm.IsBundle(from) {
		return false
	}
	// operator-sdk keeps the bundle in a folder at the repository's root.
	for _, dir := range []string{a.Dir, filepath.Join(from, "..")} {
		if isRepo(dir) {
			a.repo = dir
		}
	}
	a.code = gocode.Scan(a.repo)
	a.cfg.Sources.OLM = a.relative(from)
	if objects, settings := olm.Read(&a.cfg.Head, a.report); settings != nil {
		a.cfg.Name = settings.Name
		a.objects = objects
		a.findController()
		a.report.Note(fromBundle.At(nowhere,
			"this is an OLM bundle, so its version, install modes and watch setting come from its CSV").
			Advise("`bundle-gen config` prints them"))
	}
	a.findOutput()
	return true
}
