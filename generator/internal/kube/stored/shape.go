package stored

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// shape is what Kubernetes' Go types say of one place in an object.
type shape struct {
	// of is the type, without its pointer.
	of reflect.Type
	// omitsEmpty is set if the API server cannot tell an empty value from none.
	omitsEmpty bool
}

// orSchema are the types that have a JSON form of their own, and are a schema where that is a map.
var orSchema = []reflect.Type{
	reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrArray](),
	reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrBool](),
	reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrStringArray](),
}

// statements are the fields that say something even when they are empty: users'
// patches replace a variable's value, and policy scanners look for the others.
var statements = map[reflect.Type][]string{
	reflect.TypeFor[corev1.EnvVar]():  {"value"},
	reflect.TypeFor[corev1.PodSpec](): {"hostIPC", "hostNetwork", "hostPID"},
}

func shapeOf(t reflect.Type) shape {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if slices.Contains(orSchema, t) {
		t = reflect.TypeFor[apiextensionsv1.JSONSchemaProps]()
	}
	return shape{of: t}
}

func shapeOfField(field reflect.StructField, options []string) shape {
	s := shapeOf(field.Type)
	switch field.Type.Kind() {
	case reflect.Pointer:
		// It is a pointer so that an empty value can mean something.
	case reflect.Slice, reflect.Map:
		// Storage loses an empty one whatever the tag says: `rules: []` comes back as null.
		s.omitsEmpty = true
	case reflect.Struct:
		// An empty struct comes back as it went in, and some are required. But a port
		// of 0 is replaced, and empty metadata is all that a null timestamp leaves.
		s.omitsEmpty = s.of == reflect.TypeFor[intstr.IntOrString]() || s.of == reflect.TypeFor[metav1.ObjectMeta]()
	default:
		s.omitsEmpty = slices.Contains(options, "omitempty")
	}
	return s
}

// knownFields holds what fieldsOf has worked out, by type.
var knownFields sync.Map

// fieldsOf returns a struct's fields by their keys. A type with a JSON form of
// its own, such as a schema's default, has none: what it holds is the user's.
func fieldsOf(t reflect.Type) map[string]shape {
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]shape)
	}
	fields := map[string]shape{}
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		addFields(fields, t)
	}
	knownFields.Store(t, fields)
	return fields
}

func addFields(fields map[string]shape, t reflect.Type) {
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		if field.Anonymous && tag[0] == "" {
			addFields(fields, field.Type)
		} else {
			s := shapeOfField(field, tag[1:])
			s.omitsEmpty = s.omitsEmpty && !slices.Contains(statements[t], tag[0])
			fields[tag[0]] = s
		}
	}
}

// child returns the shape of a field, of a map's value or of a list's item.
func (s shape) child(step string) (child shape, known bool) {
	switch s.of.Kind() {
	case reflect.Struct:
		child, known = fieldsOf(s.of)[step]
		return child, known
	case reflect.Map, reflect.Slice:
		return shapeOf(s.of.Elem()), true
	}
	return shape{}, false
}

// holdsText reports whether the JSON form is a string, as that of bytes is too.
func (s shape) holdsText() bool {
	return s.of.Kind() == reflect.String || s.of == reflect.TypeFor[[]byte]()
}

// OmitsEmpty reports whether the API server drops the field at the path when it is empty.
func OmitsEmpty(root *object.Node, path object.Path) bool {
	s := shapeOf(typeOf(root))
	for _, step := range path {
		child, known := s.child(step)
		if !known {
			return false
		}
		s = child
	}
	return s.omitsEmpty
}
