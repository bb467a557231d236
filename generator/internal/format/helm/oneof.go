package helm

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// exclusiveKeys are the groups of fields of which Kubernetes allows only one.
var exclusiveKeys = [][]string{
	append(keysOf[corev1.ProbeHandler](), "sleep"), // sleep is a lifecycle handler's
	keysOf[corev1.EnvVarSource](),
	keysOf[corev1.VolumeSource](), // a TLS config's choice of secret or configMap too
	{"value", "valueFrom"},
	{"minAvailable", "maxUnavailable"},
	{"ca", "caFile"},
	{"cert", "certFile"},
	{"keySecret", "keyFile"},
}

// typedKeys are the fields that Kubernetes allows only beside one value of `type`.
var typedKeys = []struct {
	key, itsType string
	otherTypes   []string
}{
	{"rollingUpdate", "RollingUpdate", []string{"Recreate", "OnDelete"}},
	{"localhostProfile", "Localhost", []string{"RuntimeDefault", "Unconfined"}},
}

func keysOf[Choices any]() []string {
	var keys []string
	for field := range reflect.TypeFor[Choices]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}

// choice is a place in a value's default where a user can choose otherwise.
type choice struct {
	path object.Path
	// helper settles it, given the map at the path and then the words.
	helper string
	words  []string
}

// choicesIn finds the choices that a default has made.
func choicesIn(initial *object.Node) []choice {
	var found []choice
	object.Walk(initial, func(path object.Path, n *object.Node) bool {
		for _, group := range exclusiveKeys {
			set := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return object.Get(n, key) == nil })
			if len(set) != 1 {
				continue
			}
			others := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return key == set[0] })
			found = append(found, choice{slices.Clone(path), "values.oneOf", append(set, others...)})
		}
		for _, typed := range typedKeys {
			ownType := object.Text(n, "type")
			if object.Get(n, typed.key) != nil || slices.Contains(typed.otherTypes, ownType) {
				words := []string{typed.key, typed.itsType, ownType}
				found = append(found, choice{slices.Clone(path), "values.onlyWithType", words})
			}
		}
		return object.IsMap(n) // Helm replaces a list whole
	})
	return found
}

// serviceFields are those that Kubernetes allows only in Services of some types.
var serviceFields = map[string][]string{
	"clusterIP":                     {"ClusterIP"},
	"nodePort":                      {"NodePort", "LoadBalancer"},
	"externalTrafficPolicy":         {"NodePort", "LoadBalancer"},
	"allocateLoadBalancerNodePorts": {"LoadBalancer"},
	"healthCheckNodePort":           {"LoadBalancer"},
	"loadBalancerClass":             {"LoadBalancer"},
	"loadBalancerSourceRanges":      {"LoadBalancer"},
}

// yieldToServiceType drops the source's fields that the chosen type does not allow.
func (c *chart) yieldToServiceType(spec place, value string) {
	chosen := call("default", `"ClusterIP"`, value)
	source := cmp.Or(object.Text(c.source(spec), "type"), "ClusterIP")
	c.editAt(spec, nil, func(tree *object.Node, path object.Path) {
		for _, holder := range append(possibleItems(object.Get(tree, path.At("ports")...)), object.Get(tree, path...)) {
			for field, allowed := range serviceFields {
				own := object.Get(holder, field)
				isAddress := field == "clusterIP" && object.Text(own) != "None" // any type can have one
				if own != nil && !isPlaceholder(own) && !isAddress {
					if !slices.Contains(allowed, source) { // externalIPs allow some in a ClusterIP Service
						allowed = append([]string{source}, allowed...)
					}
					kept := call("has", chosen, call("list", quoteAll(allowed)...))
					object.Set(holder, when(kept, own), field)
				}
			}
		}
	})
}

func quoteAll(words []string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return quoted
}

// yieldChoices makes a map value's default give way where the user chooses otherwise.
func (c *chart) yieldChoices(value string, initial *object.Node) {
	for _, each := range choicesIn(initial) {
		holder := value
		for _, key := range each.path {
			holder = call("get", call("default", "dict", holder), strconv.Quote(key))
		}
		c.prepare(each.helper, append([]string{holder}, quoteAll(each.words)...)...)
	}
}
