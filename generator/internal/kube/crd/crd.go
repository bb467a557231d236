package crd

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// CheckCRD returns why the API server would refuse to create a CRD.
func CheckCRD(tree *object.Node) []Problem {
	if object.Text(tree, "apiVersion") != apiextensionsv1.SchemeGroupVersion.String() {
		return nil // no server reads it
	}
	var external apiextensionsv1.CustomResourceDefinition
	var internal apiextensions.CustomResourceDefinition
	err := object.Decode(tree, &external)
	if err == nil {
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&external)
		err = apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&external, &internal, nil)
	}
	if err != nil {
		return []Problem{{Text: err.Error()}}
	}
	var problems []Problem
	for _, err := range validation.ValidateCustomResourceDefinition(context.Background(), &internal) {
		// A schema that all versions share is reported under its internal name.
		err.Field = strings.Replace(err.Field, "spec.validation.", "spec.versions[0].schema.", 1)
		if _, isText := err.BadValue.(string); !isText {
			err.BadValue = field.OmitValueType{}
		}
		if !strings.HasPrefix(err.Field, "status") {
			problems = append(problems, Problem{pathOf(err.Field), err.Error()})
		}
	}
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Text, b.Text) })
	return problems
}
