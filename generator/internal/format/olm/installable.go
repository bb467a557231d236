package olm

import (
	"maps"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// The checks here are of what passes the bundle validators, and then stops an install.

// checkMetadata refuses labels and annotations that the API server would.
func (w *writer) checkMetadata(csv *v1alpha1.ClusterServiceVersion) {
	for _, err := range metavalidation.ValidateLabels(csv.Labels, field.NewPath("labels")) {
		w.report.Errorf(w.pos("olm.labels"),
			"the API server would refuse the ClusterServiceVersion: %q is not a valid label key or value; "+
				"correct it in olm.labels or olm.base",
			err.BadValue)
	}
	for _, err := range apivalidation.ValidateAnnotations(csv.Annotations, field.NewPath("annotations")) {
		if err.Type == field.ErrorTypeInvalid { // their size is checked with the pods' own
			w.report.Errorf(w.pos("olm.annotations"),
				"the API server would refuse the ClusterServiceVersion: %q is not a valid annotation key; "+
					"correct it in olm.annotations or olm.base",
				err.BadValue)
		}
	}
	for _, d := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		onPods := map[string]string{}
		maps.Copy(onPods, d.Spec.Template.Annotations)
		maps.Copy(onPods, csv.Annotations)
		if apivalidation.ValidateAnnotationsSize(onPods) != nil {
			w.report.Errorf(w.pos("olm"), "OLM copies the ClusterServiceVersion's annotations to the pods of "+
				"Deployment/%s, where they would pass the limit of %d KiB; shorten olm.samples or olm.annotations",
				d.Name, apivalidation.TotalAnnotationSizeLimitB>>10)
		}
	}
	if skipRange := csv.Annotations[skipRangeKey]; skipRange != "" {
		if _, err := semver.ParseRange(skipRange); err != nil {
			w.report.Errorf(w.pos("olm"),
				"the annotation olm.skipRange is %q, which OLM cannot read; write whole versions, "+
					"such as \">=1.0.0 <1.2.0\"",
				skipRange)
		}
	}
}

// checkRequired refuses what the base asks for, and OLM v0 would wait for forever.
func (w *writer) checkRequired(csv *v1alpha1.ClusterServiceVersion) {
	pos := w.pos("olm.base")
	for _, crd := range csv.Spec.CustomResourceDefinitions.Required {
		if !strings.Contains(crd.Name, ".") || crd.Version == "" || crd.Kind == "" {
			w.report.Errorf(pos, "olm.base requires the CRD %q, which OLM cannot look up; "+
				"give it a version, a kind, and a name such as widgets.example.com", crd.Name)
		}
	}
	for _, api := range csv.Spec.APIServiceDefinitions.Owned {
		if plan.FindMember(w.deployments, kinds.Deployment, api.DeploymentName) == nil {
			w.report.Errorf(pos, "olm.base owns the APIService %s.%s, but the bundle has no Deployment %q to serve it; "+
				"correct its deploymentName, or remove it", api.Version, api.Group, api.DeploymentName)
		}
	}
}
