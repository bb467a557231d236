// Package stored knows how the API server stores what it is sent. It takes an
// object's tree and gives one that means the same and comes back as it was sent,
// so that a second apply finds no difference. Kubernetes' Go types decide.
package stored

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// Form returns the object without the empty values that the API server drops and
// the fields that it sets, and with values spelt as it spells them. It leaves
// root alone, and shares with it whatever needs no change.
func Form(root *object.Node) *object.Node {
	return form(root, shapeOf(typeOf(root)), false)
}

// form is Form for any node. One of another type than its shape's stays as it is.
// inWholeList is set below a list that a patch can only replace as a whole.
func form(n *object.Node, s shape, inWholeList bool) *object.Node {
	switch kind := s.of.Kind(); {
	case s.of == reflect.TypeFor[resource.Quantity]():
		return canonicalQuantity(n)
	case s.of == reflect.TypeFor[[]byte]() && strings.Contains(object.Text(n), "\n"):
		// Base64 may come in lines, and is stored in one.
		return object.String(strings.ReplaceAll(n.Value, "\n", ""))
	case object.IsList(n) && kind == reflect.Slice:
		return formOfList(n, s, inWholeList || !s.merged)
	case object.IsMap(n) && kind == reflect.Map:
		return formOfMap(n, s, inWholeList)
	case object.IsMap(n) && kind == reflect.Struct:
		return withDefaults(formOfMap(n, s, inWholeList), s.of, inWholeList)
	}
	return n
}

func formOfList(list *object.Node, s shape, inWholeList bool) *object.Node {
	item := shapeOf(s.of.Elem())
	items := make([]*object.Node, len(list.Content))
	for i, n := range list.Content {
		items[i] = form(n, item, inWholeList)
	}
	return withContent(list, items)
}

func formOfMap(m *object.Node, s shape, inWholeList bool) *object.Node {
	content := make([]*object.Node, 0, len(m.Content))
	for pair := range slices.Chunk(m.Content, 2) {
		key := pair[0]
		if value := formOfMember(s, key.Value, pair[1], inWholeList); value != nil {
			content = append(content, key, value)
		}
	}
	return withContent(m, content)
}

// formOfMember returns nil for a member that is left out.
func formOfMember(parent shape, key string, value *object.Node, inWholeList bool) *object.Node {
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
	value = form(value, s, inWholeList)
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
	changed.Content = content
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

// canonicalQuantity turns 0.5 into "500m", and 1024Mi into "1Gi".
func canonicalQuantity(n *object.Node) *object.Node {
	// Parsing 1e999999999 would take minutes, and no real quantity has such an exponent.
	if hugeExponent.MatchString(n.Value) {
		return n
	}
	quantity, err := resource.ParseQuantity(n.Value)
	if err != nil {
		return n
	}
	if text := quantity.String(); text != object.Text(n) {
		return object.String(text)
	}
	return n
}

var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{3}`)
