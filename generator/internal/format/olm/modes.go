package olm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var conversionMode = diag.NewNote("olm-conversion-mode",
	"A conversion webhook limits the OLM bundle to AllNamespaces.",
	"confirm it with `olm: {installModes: [AllNamespaces]}`")

// Offer returns the service's modes that its bundle can claim.
func Offer(p *plan.Plan) offer.Offer {
	if p.Config.OLM == nil {
		return p.Offer
	}
	return offerOf(p, p.Config.OLM.InstallModes, new(diag.Report))
}

func offerOf(p *plan.Plan, asked []offer.Mode, report *diag.Report) offer.Offer {
	offered := p.Offer
	pos := p.Config.Pos("olm.installModes")
	for _, mode := range asked {
		if !offered.Has(mode) {
			report.Errorf(pos, "olm.installModes lists %s, but the service offers only %s", mode, offered.ModeList())
		}
	}
	if len(asked) > 0 {
		isNotAsked := func(mode offer.Mode) bool { return !slices.Contains(asked, mode) }
		offered.Modes = slices.DeleteFunc(slices.Clone(offered.Modes), isNotAsked)
	}

	clusterOnly := []offer.Mode{offer.AllNamespaces}
	i := slices.IndexFunc(p.Objects, webhook.Converts)
	if i < 0 || slices.Equal(offered.Modes, clusterOnly) {
		return offered
	}
	converted := p.Objects[i].ID()
	if len(asked) > 0 || !offered.Has(offer.AllNamespaces) {
		report.Errorf(pos, "%s has a conversion webhook, which OLM allows only in a bundle for AllNamespaces alone; "+
			"offer just that mode", converted)
		return offered
	}
	note := conversionMode.At(p.Config.Pos("olm"),
		"%s has a conversion webhook, so the OLM bundle offers AllNamespaces alone, as OLM demands", converted)
	report.Note(note.On(converted.Label()).Advise("`olm: {installModes: [AllNamespaces]}` confirms that"))
	offered.Modes = clusterOnly
	return offered
}
