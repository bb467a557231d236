package olm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var hubRefuses = diag.NewNote("operatorhub", "OperatorHub would refuse the OLM bundle.",
	"complete the listing under `olm`, if the bundle is meant for OperatorHub")

// hubValidators are those that OperatorHub runs beyond OLM's own.
var hubValidators = []interfaces.Validator{
	validation.OperatorHubV2Validator,
	validation.StandardCapabilitiesValidator,
	validation.StandardCategoriesValidator,
	validation.ObjectValidator,
}

// validate runs OLM's own checks on what came from the user's listing.
func (w *writer) validate() {
	csv := new(v1alpha1.ClusterServiceVersion)
	if err := object.Decode(w.csv, csv); err != nil {
		w.report.Errorf(w.pos("olm.base"), "the ClusterServiceVersion is malformed: %w", err)
		return
	}
	objects := []any{csv, &manifests.Bundle{Name: csv.Name, CSV: csv}}
	for _, m := range w.union.Members {
		if m.Is(kinds.CRD) {
			continue // no validator here reads them, and they are large
		}
		u := new(unstructured.Unstructured)
		if err := u.UnmarshalJSON(object.JSON(m.Root)); err == nil {
			objects = append(objects, u)
		}
	}
	for _, problem := range problems(objects, validation.ClusterServiceVersionValidator) {
		w.report.Errorf(w.pos("olm"), "OLM would refuse the bundle: %s", problem)
	}
	for _, problem := range problems(objects, hubValidators...) {
		w.warnOfHub(problem)
	}
	w.checkMetadata(csv)
	w.checkRequired(csv)
	w.warnOfSize()
}

func (w *writer) warnOfHub(problem string) {
	const refuses = "OperatorHub would refuse the bundle: %s"
	if before, lacksVersion := strings.CutSuffix(problem, "csv.Spec.Version must be set"); lacksVersion {
		note := hubRefuses.At(w.pos("olm"), refuses, before+"it has no version")
		w.report.Note(note.Advise("set `version:`, or pass --version"))
		return
	}
	w.report.Note(hubRefuses.At(w.pos("olm"), refuses, problem))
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
