package olm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/extension"
)

// writeExtensions writes what a user of OLM v1 needs: a ClusterExtension for each
// mode that it can install, and the schema of their config.
func (w *writer) writeExtensions() {
	if !w.offer.Has(offer.AllNamespaces, offer.OwnNamespace, offer.SingleNamespace) {
		w.notef("OLM v1 cannot install a bundle that offers only MultiNamespace, so there is no ClusterExtension for it")
		return
	}
	for _, example := range []struct {
		mode        offer.Mode
		file, watch string
	}{{offer.AllNamespaces, "all-namespaces", ""}, {offer.OwnNamespace, "own-namespace", w.offer.Namespace}, {offer.SingleNamespace, "single-namespace", w.offer.Example(offer.SingleNamespace).Watch[0]}} {
		if w.offer.Has(example.mode) {
			text, err := w.plan.Config.Render("olm/cluster-extension.yaml", struct {
				Notice, Package, Version, Namespace, Watch string
				Mode                                       offer.Mode
			}{format.Notice, w.packageName(), w.version(), w.offer.Namespace, example.watch, example.mode})
			w.Add("examples/"+example.file+".yaml", text, err)
		}
	}
	text, err := w.plan.Config.Render("olm/config.schema.json", struct {
		Notice, Package, Advice string
		All, Own, Single        bool
	}{
		format.Notice, w.packageName(), extension.Advice(w.offer, "the install namespace"),
		w.offer.Has(offer.AllNamespaces), w.offer.Has(offer.OwnNamespace), w.offer.Has(offer.SingleNamespace),
	})
	w.Add("config.schema.json", text, err)
}
