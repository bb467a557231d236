package registry

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/extension"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
)

// writeExtensions writes what a user of OLM v1 needs: a ClusterExtension for each
// mode that it can install, and the schema of their config.
func (w *writer) writeExtensions() {
	if !w.offer.Has(install.AllNamespaces, install.OwnNamespace, install.SingleNamespace) {
		w.notef("OLM v1 cannot install a bundle that offers only MultiNamespace, so there is no ClusterExtension for it")
		return
	}
	for _, example := range []struct {
		mode        install.Mode
		file, watch string
	}{{install.AllNamespaces, "all-namespaces", ""}, {install.OwnNamespace, "own-namespace", w.offer.Namespace}, {install.SingleNamespace, "single-namespace", w.offer.Example(install.SingleNamespace).Watch[0]}} {
		if w.offer.Has(example.mode) {
			text, err := w.plan.Config.Render("olm/cluster-extension.yaml", struct {
				Notice, Package, Version, Namespace, Watch string
				Mode                                       install.Mode
			}{format.Notice, w.packageName(), w.version(), w.offer.Namespace, example.watch, example.mode})
			w.Add("examples/"+example.file+".yaml", text, err)
		}
	}
	text, err := w.plan.Config.Render("olm/config.schema.json", struct {
		Notice, Package, Advice string
		All, Own, Single        bool
	}{
		format.Notice, w.packageName(), extension.Advice(w.offer, "the install namespace"),
		w.offer.Has(install.AllNamespaces), w.offer.Has(install.OwnNamespace), w.offer.Has(install.SingleNamespace),
	})
	w.Add("config.schema.json", text, err)
}
