package olm

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

var largeBundle = diag.NewNote("olm-large-bundle", "The OLM bundle is near its size limit.",
	"set `crds: {stripDescriptions: true}`, or list objects under olm.omit")

// SizeLimit is that of the ConfigMap in which OLM v0 stages a bundle.
const SizeLimit = 1 << 20

// Size measures a bundle as OLM's validator does. It is 0 for one far below the limit.
func Size(files format.Files) int {
	if files.Size() < SizeLimit/2 { // not even text that does not compress gets near
		return 0
	}
	size := 0
	for _, data := range files {
		size += format.CompressedSize(data)
	}
	return size
}

// CheckSize refuses a bundle whose manifests OLM v0 cannot stage. It is no part of
// Format, since lint reports the same as a finding.
func CheckSize(files format.Files, pos diag.Pos, report *diag.Report) {
	staged := format.Files{}
	for name, data := range files {
		if strings.HasPrefix(name, "manifests/") {
			staged[name] = data
		}
	}
	if size := Size(staged); size > SizeLimit {
		report.Errorf(pos, "the OLM bundle's manifests take %d KiB compressed, and OLM v0 refuses over %d; "+
			"try `crds: {stripDescriptions: true}`, or list objects under olm.omit", size>>10, SizeLimit>>10)
	}
}

func (w *writer) warnOfSize() {
	if size := Size(w.Files); size > SizeLimit*85/100 {
		note := largeBundle.At(w.pos("olm"), "the OLM bundle takes %d KiB compressed, "+
			"and OLM v0 and OperatorHub refuse one over %d", size>>10, SizeLimit>>10)
		w.report.Note(note.Advise("try `crds: {stripDescriptions: true}`"))
	}
}
