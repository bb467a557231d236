package olm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/extension"
)

var noExtension = diag.NewNote("olm-no-extension", "OLM v1 can install none of the bundle's modes.",
	"offer another mode beside MultiNamespace")

// extensionData is what the template of a ClusterExtension takes.
type extensionData struct {
	Notice, Package, Version, Namespace, Watch string
	Mode                                       offer.Mode
}

// schemaData is what the template of the config's schema takes.
type schemaData struct {
	Notice, Package, Advice string
	All, Own, Single        bool
}

// writeExtensions writes what a user of OLM v1 needs: a ClusterExtension for each
// mode that it can install, and the schema of their config.
func (w *writer) writeExtensions() {
	offered := w.union.Offer
	if !offered.Has(offer.AllNamespaces, offer.OwnNamespace, offer.SingleNamespace) {
		w.report.Note(noExtension.At(w.pos("olm"),
			"OLM v1 cannot install a bundle that offers only MultiNamespace, so there is no ClusterExtension for it"))
		return
	}
	w.writeExtension(offer.AllNamespaces, "all-namespaces", "")
	w.writeExtension(offer.OwnNamespace, "own-namespace", offered.Namespace)
	w.writeExtension(offer.SingleNamespace, "single-namespace", offered.Example(offer.SingleNamespace).Watch[0])

	text, err := w.plan.Config.Render("olm/config.schema.json", schemaData{
		Notice:  format.Notice,
		Package: w.packageName(),
		Advice:  extension.Advice(offered, "the install namespace"),
		All:     offered.Has(offer.AllNamespaces),
		Own:     offered.Has(offer.OwnNamespace),
		Single:  offered.Has(offer.SingleNamespace),
	})
	w.Add("config.schema.json", text, err)
}

// writeExtension writes the example of a mode, if the bundle offers that.
func (w *writer) writeExtension(mode offer.Mode, stem, watch string) {
	if !w.union.Offer.Has(mode) {
		return
	}
	text, err := w.plan.Config.Render("olm/cluster-extension.yaml", extensionData{
		Notice:    format.Notice,
		Package:   w.packageName(),
		Version:   w.version(),
		Namespace: w.union.Offer.Namespace,
		Watch:     watch,
		Mode:      mode,
	})
	w.Add("examples/"+stem+".yaml", text, err)
}
