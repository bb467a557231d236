package crd

import (
	"context"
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
	internal, err := internalForm(tree)
	if err != nil {
		return []Problem{{Text: err.Error()}}
	}
	var problems []Problem
	for _, err := range validation.ValidateCustomResourceDefinition(context.Background(), internal) {
		// A schema that all versions share is reported under its internal name.
		err.Field = strings.Replace(err.Field, "spec.validation.", "spec.versions[0].schema.", 1)
		if _, isText := err.BadValue.(string); !isText {
			err.BadValue = field.OmitValueType{}
		}
		if !strings.HasPrefix(err.Field, "status") {
			problems = append(problems, Problem{Path: pathOf(err.Field), Text: err.Error()})
		}
	}
	return sorted(problems)
}

// internalForm returns a CRD as the API server's validation takes it.
func internalForm(tree *object.Node) (*apiextensions.CustomResourceDefinition, error) {
	var external apiextensionsv1.CustomResourceDefinition
	if err := object.Decode(tree, &external); err != nil {
		return nil, err
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&external)
	internal := new(apiextensions.CustomResourceDefinition)
	convert := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition
	return internal, convert(&external, internal, nil)
}
