package webhook

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// CAHolders returns the maps in which an object has a caBundle, or would. An APIService has one too.
func CAHolders(root *object.Node) []object.Path {
	if object.IDOf(root).GroupKind == kinds.APIService {
		return []object.Path{{"spec"}}
	}
	return ClientConfigs(root)
}

// IsInjection reports whether an annotation asks cert-manager or OpenShift for a CA.
func IsInjection(key string, value *object.Node) bool {
	asks := strings.Contains(key, "inject-ca") || strings.HasSuffix(key, "/inject-apiserver-ca")
	return asks && value.Value != "false"
}

// Injection returns the annotation by which an object gets a CA, or "".
func Injection(root *object.Node) string {
	for key, value := range object.Fields(root, "metadata", "annotations") {
		if IsInjection(key, value) {
			return key
		}
	}
	return ""
}
