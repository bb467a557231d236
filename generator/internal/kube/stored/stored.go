// Package stored knows how the API server stores what it is sent. It takes an
// object's tree and gives one without the fields that the server drops or sets,
// which would show as drift. Kubernetes' Go types decide.
package stored

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Form returns the object without the empty values that the API server drops and
// the fields that it sets. It leaves root alone, and shares with it whatever
// needs no change.
func Form(root *object.Node) *object.Node {
	return form(root, shapeOf(typeOf(root)))
}

// form is Form for any node. One of another type than its shape's stays as it is.
func form(n *object.Node, s shape) *object.Node {
	switch kind := s.of.Kind(); {
	case s.of == reflect.TypeFor[[]byte]() && strings.Contains(object.Text(n), "\n"):
		// Base64 may come in lines, and is stored in one.
		return object.String(strings.ReplaceAll(n.Value, "\n", ""))
	case object.IsList(n) && kind == reflect.Slice:
		return formOfList(n, s)
	case object.IsMap(n) && (kind == reflect.Map || kind == reflect.Struct):
		return formOfMap(n, s)
	}
	return n
}

// usualSize is room for most lists and maps. It stays on the stack, since withContent copies what it keeps.
const usualSize = 32

func formOfList(list *object.Node, s shape) *object.Node {
	item := shapeOf(s.of.Elem())
	items := make([]*object.Node, 0, usualSize)
	for _, n := range list.Content {
		items = append(items, form(n, item))
	}
	return withContent(list, items)
}

func formOfMap(m *object.Node, s shape) *object.Node {
	content := make([]*object.Node, 0, usualSize)
	for pair := range slices.Chunk(m.Content, 2) {
		key := pair[0]
		if value := formOfMember(s, key.Value, pair[1]); value != nil {
			content = append(content, key, value)
		}
	}
	return withContent(m, content)
}

// formOfMember returns nil for a member that is left out.
func formOfMember(parent shape, key string, value *object.Node) *object.Node {
	s, known := parent.child(key)
	switch {
	case !known:
		return value
	case setByServer(parent.of, key):
		return nil
	case object.IsNull(value) && parent.of.Kind() == reflect.Map && s.holdsText():
		// The first apply creates such a key, and the second would delete it.
		return object.String("")
	case object.IsNull(value):
		return nil
	}
	value = form(value, s)
	if s.omitsEmpty && IsEmpty(value) {
		return nil
	}
	return value
}

func withContent(n *object.Node, content []*object.Node) *object.Node {
	if slices.Equal(n.Content, content) {
		return n
	}
	changed := *n
	changed.Content = append([]*object.Node{}, content...)
	return &changed
}

// IsEmpty reports whether a node is an empty map, list or string, false or 0.
func IsEmpty(n *object.Node) bool {
	switch {
	case object.IsMap(n) || object.IsList(n):
		return len(n.Content) == 0
	case object.IsString(n):
		return n.Value == ""
	}
	return n.Value == "false" || n.Value == "0"
}

var serverMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp",
	"generation", "managedFields", "resourceVersion", "selfLink", "uid",
}

// setByServer also holds for an object within another, such as a claim template.
func setByServer(parent reflect.Type, key string) bool {
	if parent == reflect.TypeFor[metav1.ObjectMeta]() {
		return slices.Contains(serverMetadata, key)
	}
	if key != "status" || parent.Kind() != reflect.Struct {
		return false
	}
	_, isObject := fieldsOf(parent)["metadata"]
	return isObject
}
