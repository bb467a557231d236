package lint

import (
	"fmt"
)

// behindAValue is for what a chart may have and not render, which its objects do not tell.
const behindAValue = "if a value switches it on, set that under keptChart.values; otherwise "

// orPartial adds a partial to a remedy, if the chart gets any.
func (k Kept) orPartial(remedy, partial string) string {
	if !k.Config.Partials {
		return remedy
	}
	return fmt.Sprintf("%s, or include the partial %s.gen.%s", remedy, k.Name, partial)
}

// toAdd is the remedy for a right or a webhook that only the sources have.
func (k Kept) toAdd(partial string) string {
	return behindAValue + k.orPartial("add it to the chart", partial)
}

// toAddCRD is the remedy for a CRD that only the sources have.
func (k Kept) toAddCRD() string {
	if folder := k.Config.CRDs; folder != "" && !k.Config.InstallsCRDFiles() {
		return behindAValue + "have a template read the files in " + folder + ", or write `keptChart.crds: crds`"
	}
	return behindAValue + k.toCopyCRD()
}

// toUpdateCRD is the remedy for a CRD that has fallen behind the sources'.
func (k Kept) toUpdateCRD() string {
	if folder := k.Config.CRDs; folder != "" {
		return "delete this copy, and use the one that keptChart.crds writes into " + folder
	}
	return k.toCopyCRD()
}

// toCopyCRD offers no partial for CRDs in the crds folder, since Helm would not let a template take them over.
func (k Kept) toCopyCRD() string {
	const byHand = "copy it from `bundle-gen render --parts crds`"
	switch {
	case k.HasCRDFolder && k.CanWriteCRDs && k.Config.CRDs == "":
		return byHand + ", or set `keptChart.crds: crds` and run `bundle-gen generate --force`"
	case !k.HasCRDFolder && k.Config.HasCRDPartial():
		return k.orPartial(byHand, "crds")
	}
	return byHand
}
