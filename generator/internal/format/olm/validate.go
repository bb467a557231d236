package olm

import (
	"compress/gzip"
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// SizeLimit is that of the ConfigMap in which OLM v0 stages a bundle.
const SizeLimit = 1 << 20

// validate runs OLM's own checks on what came from the user's listing.
func (w *writer) validate() {
	pos, csv := w.plan.Config.Pos("olm"), new(v1alpha1.ClusterServiceVersion)
	if err := object.Decode(w.csv, csv); err != nil {
		w.report.Errorf(w.plan.Config.Pos("olm.base"), "the ClusterServiceVersion is malformed: %w", err)
		return
	}
	objects := []any{csv, &manifests.Bundle{Name: csv.Name, CSV: csv}}
	for _, it := range w.items {
		if u := new(unstructured.Unstructured); !it.Is(kinds.CRD) && u.UnmarshalJSON(object.JSON(it.Root)) == nil {
			objects = append(objects, u)
		}
	}
	for _, problem := range problems(objects, validation.ClusterServiceVersionValidator) {
		w.report.Errorf(pos, "OLM would refuse the bundle: %s", problem)
	}
	for _, problem := range problems(objects, validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator, validation.StandardCategoriesValidator, validation.ObjectValidator) {
		w.report.Notef(pos, "OperatorHub would refuse the bundle: %s", strings.Replace(problem, "csv.Spec.Version must be set", "it has no version; set `version:`, or pass --version", 1))
	}
	w.checkMetadata(csv)
	w.checkRequired(csv)
	w.warnOfSize()
}

var validatorPrefix = regexp.MustCompile(`^Error: (Value [^:]*: )?(\([^)]*\) )?`)

func problems(objects []any, validators ...interfaces.Validator) []string {
	var texts []string
	for _, result := range interfaces.Validators(validators).Validate(objects...) {
		for _, err := range result.Errors {
			texts = append(texts, validatorPrefix.ReplaceAllString(err.Error(), ""))
		}
	}
	slices.Sort(texts)
	return texts
}

// Size measures a bundle as OLM's validator does. It is 0 for one far below the limit.
func Size(files format.Files) int {
	size := 0
	if files.Size() < SizeLimit/2 { // not even text that does not compress gets near
		return 0
	}
	for _, data := range files {
		size += format.CompressedSize(gzip.DefaultCompression, data)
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
		w.notef("the OLM bundle takes %d KiB compressed, and OLM v0 and OperatorHub refuse one over 1024; try `crds: {stripDescriptions: true}`", size>>10)
	}
}
