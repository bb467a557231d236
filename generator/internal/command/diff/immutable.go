package diff

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
)

// immutable lists the fields that the API server lets no update change, each with
// what it means when it is absent. The end-to-end tests hold them against a server.
var immutable = []struct{ kinds, field, absent string }{
	{"Deployment DaemonSet ReplicaSet StatefulSet", "spec.selector", ""},
	{"StatefulSet", "spec.serviceName", ""},
	{"StatefulSet", "spec.podManagementPolicy", "OrderedReady"},
	{"StatefulSet", "spec.volumeClaimTemplates", ""},
	{"Job", "spec.template", ""},
	{"Job", "spec.completionMode", "NonIndexed"},
	{"RoleBinding ClusterRoleBinding", "roleRef.kind", ""},
	{"RoleBinding ClusterRoleBinding", "roleRef.name", ""},
	{"Secret", "type", "Opaque"},
	{"PersistentVolumeClaim", "spec.accessModes", ""},
	{"PersistentVolumeClaim", "spec.volumeMode", "Filesystem"},
	{"PriorityClass", "value", "0"},
	{"PriorityClass", "preemptionPolicy", "PreemptLowerPriority"},
	{"StorageClass", "provisioner", ""},
	{"StorageClass", "parameters", ""},
	{"StorageClass", "reclaimPolicy", "Delete"},
	{"StorageClass", "volumeBindingMode", "Immediate"},
	{"RuntimeClass", "handler", ""},
	{"IngressClass", "spec.controller", ""},
	{"CSIDriver", "spec.attachRequired", "true"},
	{"CustomResourceDefinition", "spec.names.kind", ""},
}

func immutableChanges(old, next *object.Node) []string {
	kind := object.IDOf(next).GroupKind
	// Helm deletes a hook before it creates it again.
	if !kinds.IsBuiltin(kind) || object.Text(next, "metadata", "annotations", "helm.sh/hook") != "" {
		return nil
	}
	old, next = stored.Form(old), stored.Form(next) // an empty field is the same as none
	var changed []string
	check := func(field, absent string) {
		if path := strings.Split(field, "."); meaning(object.Get(old, path...), absent) != meaning(object.Get(next, path...), absent) {
			changed = append(changed, field)
		}
	}
	for _, row := range immutable {
		if slices.Contains(strings.Fields(row.kinds), kind.Kind) {
			check(row.field, row.absent)
		}
	}
	switch {
	case (kind == kinds.ConfigMap || kind == kinds.Secret) && object.As[bool](old, "immutable"):
		for _, field := range []string{"data", "binaryData", "stringData", "immutable"} {
			check(field, "")
		}
	case kind == kinds.Service && object.Text(next, "spec", "clusterIP") != "" && object.Text(old, "spec", "type") != "ExternalName":
		check("spec.clusterIP", "") // an absent one keeps what the cluster has
	case kind.Kind == "PersistentVolumeClaim":
		if object.Get(old, "spec", "storageClassName") != nil {
			check("spec.storageClassName", "")
		}
		size := func(claim *object.Node) *resource.Quantity {
			return new(object.As[resource.Quantity](claim, "spec", "resources", "requests", "storage"))
		}
		if size(next).Cmp(*size(old)) < 0 {
			changed = append(changed, "spec.resources.requests.storage can only grow, and so")
		}
	}
	return changed
}

// meaning is a field as text, in which absent and empty are alike.
func meaning(n *object.Node, absent string) string {
	var text strings.Builder
	object.Walk(n, func(path object.Path, n *object.Node) bool {
		if n.Value != "" && !object.IsNull(n) {
			value := n.Value
			if quantity, err := resource.ParseQuantity(value); err == nil && slices.Contains(path, "resources") {
				value = strconv.FormatInt(quantity.MilliValue(), 10)
			}
			text.WriteString(path.Pointer() + "\x00" + value + "\x00")
		}
		return true
	})
	if text.Len() == 0 && absent != "" {
		return "\x00" + absent + "\x00"
	}
	return text.String()
}
