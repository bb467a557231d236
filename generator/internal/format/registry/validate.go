package registry

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// sizeLimit is that of the ConfigMap in which OLM v0 stages a bundle.
const sizeLimit = 1 << 20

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
		w.report.Notef(pos, "OperatorHub would refuse the bundle: %s", problem)
	}
	w.warnOfSize()
}

func problems(objects []any, validators ...interfaces.Validator) []string {
	var texts []string
	for _, result := range interfaces.Validators(validators).Validate(objects...) {
		for _, err := range result.Errors {
			texts = append(texts, strings.TrimPrefix(err.Error(), "Error: "))
		}
	}
	slices.Sort(texts)
	return texts
}

func (w *writer) warnOfSize() {
	raw, size := 0, 0
	for _, data := range w.Files {
		raw += len(data)
	}
	if raw < sizeLimit/2 { // not even text that does not compress gets near
		return
	}
	for _, data := range w.Files {
		var compressed bytes.Buffer
		stream := gzip.NewWriter(&compressed)
		_, _ = stream.Write(data) // writing to memory cannot fail
		_ = stream.Close()
		size += base64.StdEncoding.EncodedLen(compressed.Len())
	}
	if size > sizeLimit*85/100 {
		w.notef("the OLM bundle takes %d KiB compressed, and OLM v0 and OperatorHub refuse one over 1024; try `crds: {stripDescriptions: true}`", size>>10)
	}
}
