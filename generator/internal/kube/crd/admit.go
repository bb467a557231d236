// Package crd judges custom resources as the API server would. It takes a CRD
// and a resource, and gives what is wrong with it, field by field.
package crd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Problem is one reason for refusing a resource.
type Problem struct {
	// Path leads to the field, as far as that can be told.
	Path object.Path
	// Text starts with the field's name.
	Text string
}

// Judge checks the resources of one CRD. It compiles each version once.
type Judge struct {
	// WithStatus also judges a status that `kubectl create` would pass over.
	WithStatus bool

	crd      *object.Object
	versions map[string]*version
}

type version struct {
	structural *schema.Structural
	openAPI    validation.SchemaValidator
	rules      *cel.Validator
	hasStatus  bool
}

// New returns the judge of a CRD.
func New(crd *object.Object) *Judge { return &Judge{crd: crd, versions: map[string]*version{}} }

func (j *Judge) compile(name string) (*version, error) {
	if v := j.versions[name]; v != nil {
		return v, nil
	}
	n := Version(j.crd, name)
	if !isSet(n, "served") {
		return nil, fmt.Errorf("apiVersion: %s does not serve %q; use one of: %s",
			j.crd.Name(), name, strings.Join(Served(j.crd), ", "))
	}
	v, err := compileSchema(Schema(n))
	if err != nil {
		return nil, fmt.Errorf("the schema of %s is broken: %w", j.crd.Name(), err)
	}
	v.hasStatus = object.Get(n, "subresources", "status") != nil
	j.versions[name] = v
	return v, nil
}

func compileSchema(n *object.Node) (*version, error) {
	var external apiextensionsv1.JSONSchemaProps
	if err := object.Decode(n, &external); err != nil {
		return nil, err
	}
	var internal apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	if err != nil {
		return nil, err
	}
	structural, err := schema.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	openAPI, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, err
	}
	rules := cel.NewValidator(structural, true, celconfig.PerCallLimit)
	return &version{structural: structural, openAPI: openAPI, rules: rules}, nil
}

// Check returns why `kubectl create` would refuse the resource.
func (j *Judge) Check(resource *object.Node) []Problem { return j.CheckUpdate(nil, resource) }

// CheckUpdate is Check with the rules that compare a resource with the stored one, if that is not nil.
func (j *Judge) CheckUpdate(stored, resource *object.Node) []Problem {
	v, err := j.compile(VersionOf(resource))
	if err != nil {
		return []Problem{{Text: err.Error()}}
	}
	var data map[string]any // the API server's validators take no typed value
	if err := json.Unmarshal(object.JSON(resource), &data); err != nil {
		return []Problem{{Text: err.Error()}}
	}
	var meta metav1.ObjectMeta
	if err := object.Decode(object.Get(resource, "metadata"), &meta); err != nil {
		return []Problem{{Text: err.Error()}}
	}
	if v.hasStatus && !j.WithStatus {
		delete(data, "status")
	}

	var problems []Problem
	tracked := schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	for _, name := range pruning.PruneWithOptions(data, v.structural, true, tracked) {
		problems = append(problems, Problem{Path: pathOf(name), Text: name + ": unknown field"})
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(data, v.structural)
	defaulting.Default(data, v.structural)
	errs := v.checkForm(&meta, data)
	if len(errs) == 0 { // rules would trip over a missing or mistyped field
		errs = v.checkRules(stored, data)
	}
	for _, err := range errs {
		problems = append(problems, Problem{Path: pathOf(err.Field), Text: strings.TrimPrefix(err.Error(), "<nil>: ")})
	}
	return sorted(problems)
}

func (v *version) checkForm(meta *metav1.ObjectMeta, data map[string]any) field.ErrorList {
	isNamespaced := meta.Namespace != ""
	return slices.Concat(
		metavalidation.ValidateObjectMeta(meta, isNamespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		validation.ValidateCustomResource(nil, data, v.openAPI),
		objectmeta.Validate(context.Background(), nil, data, v.structural, false),
		listtype.ValidateListSetsAndMaps(nil, v.structural, data))
}

// checkRules evaluates the schema's CEL rules.
func (v *version) checkRules(stored *object.Node, data map[string]any) field.ErrorList {
	if v.rules == nil {
		return nil
	}
	var old any
	if stored != nil {
		if err := json.Unmarshal(object.JSON(stored), &old); err == nil {
			defaulting.Default(old, v.structural)
		}
	}
	errs, _ := v.rules.Validate(context.Background(), nil, v.structural, data, old, celconfig.RuntimeCELCostBudget)
	return errs
}

func sorted(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Text, b.Text) })
	return problems
}

// pathOf reads a field's name as the API server prints it. Its brackets also hold a map's keys.
func pathOf(name string) object.Path {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".[]", r) })
}
