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

// Served lists the versions that a CRD serves, the stored one first.
func Served(crd *object.Object) []string {
	var names []string
	for _, v := range object.Items(crd.Root, "spec", "versions") {
		if name := object.Text(v, "name"); object.As[bool](v, "served") && object.As[bool](v, "storage") {
			names = append([]string{name}, names...)
		} else if object.As[bool](v, "served") {
			names = append(names, name)
		}
	}
	return names
}

// Version returns one of a CRD's versions, or nil.
func Version(crd *object.Object, name string) *object.Node {
	versions := object.Items(crd.Root, "spec", "versions")
	if i := object.Named(versions, name); i >= 0 {
		return versions[i]
	}
	return nil
}

// VersionOf returns the name of the version that a custom resource is written in.
func VersionOf(resource *object.Node) string {
	_, name, _ := strings.Cut(object.Text(resource, "apiVersion"), "/")
	return name
}

// Schema returns the schema of one of a CRD's versions, or nil.
func Schema(version *object.Node) *object.Node {
	return object.Get(version, "schema", "openAPIV3Schema")
}

// Default fills in what a schema has defaults for, and returns n.
func Default(n, schema *object.Node) *object.Node {
	for key, property := range object.Fields(schema, "properties") {
		value := object.Get(n, key)
		if fallback := object.Get(property, "default"); fallback != nil && object.IsMap(n) && (value == nil || object.IsNull(value) && !object.As[bool](property, "nullable")) {
			value = object.Copy(fallback)
			object.Set(n, value, key)
		}
		if value != nil {
			Default(value, property)
		}
	}
	for _, item := range object.Items(n) {
		Default(item, object.Get(schema, "items"))
	}
	if each := object.Get(schema, "additionalProperties"); each != nil {
		for _, value := range object.Fields(n) {
			Default(value, each)
		}
	}
	return n
}

func (j *Judge) compile(name string) (*version, error) {
	if v := j.versions[name]; v != nil {
		return v, nil
	}
	n := Version(j.crd, name)
	if !object.As[bool](n, "served") {
		return nil, fmt.Errorf("apiVersion: %s does not serve %q; use one of: %s", j.crd.Name(), name, strings.Join(Served(j.crd), ", "))
	}
	var external apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	v := &version{hasStatus: object.Get(n, "subresources", "status") != nil}
	err := object.Decode(Schema(n), &external)
	if err == nil {
		err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	}
	if err == nil {
		v.structural, err = schema.NewStructural(&internal)
	}
	if err == nil {
		v.openAPI, _, err = validation.NewSchemaValidator(&internal)
	}
	if err != nil {
		return nil, fmt.Errorf("the schema of %s is broken: %w", j.crd.Name(), err)
	}
	v.rules = cel.NewValidator(v.structural, true, celconfig.PerCallLimit)
	j.versions[name] = v
	return v, nil
}

// Check returns why `kubectl create` would refuse the resource.
func (j *Judge) Check(resource *object.Node) []Problem { return j.CheckUpdate(nil, resource) }

// CheckUpdate is Check with the rules that compare a resource with the stored one, if that is not nil.
func (j *Judge) CheckUpdate(stored, resource *object.Node) []Problem {
	v, err := j.compile(VersionOf(resource))
	var data map[string]any // the API server's validators take no typed value
	var meta metav1.ObjectMeta
	if err == nil {
		err = json.Unmarshal(object.JSON(resource), &data)
	}
	if err == nil {
		err = object.Decode(object.Get(resource, "metadata"), &meta)
	}
	if err != nil {
		return []Problem{{Text: err.Error()}}
	}
	if v.hasStatus && !j.WithStatus {
		delete(data, "status")
	}
	var problems []Problem
	for _, path := range pruning.PruneWithOptions(data, v.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		problems = append(problems, Problem{pathOf(path), path + ": unknown field"})
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(data, v.structural)
	defaulting.Default(data, v.structural)
	errs := metavalidation.ValidateObjectMeta(&meta, meta.Namespace != "", metavalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	errs = append(errs, validation.ValidateCustomResource(nil, data, v.openAPI)...)
	errs = append(errs, objectmeta.Validate(context.Background(), nil, data, v.structural, false)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structural, data)...)
	if len(errs) == 0 && v.rules != nil { // rules would trip over a missing or mistyped field
		var old any
		if stored != nil && json.Unmarshal(object.JSON(stored), &old) == nil {
			defaulting.Default(old, v.structural)
		}
		errs, _ = v.rules.Validate(context.Background(), nil, v.structural, data, old, celconfig.RuntimeCELCostBudget)
	}
	for _, err := range errs {
		problems = append(problems, Problem{pathOf(err.Field), strings.TrimPrefix(err.Error(), "<nil>: ")})
	}
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Text, b.Text) })
	return problems
}

func pathOf(name string) object.Path {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".[]", r) })
}
