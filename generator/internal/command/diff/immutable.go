package diff

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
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

var immutableField = define("immutable-field", diag.Error, "An immutable field changes.",
	"keep it, or give the object a new name")

func immutableChanges(old, next *install.Object) []diag.Finding {
	id := next.ID()
	// Helm deletes a hook before it creates it again.
	if !kinds.IsBuiltin(id.GroupKind) || len(entries(next.Object, helmHook)) > 0 {
		return nil
	}
	// In this form an empty field is the same as none.
	before, after := stored.Form(old.Root), stored.Form(next.Root)

	var changes []diag.Finding
	for _, field := range fixedFields(id.GroupKind, before, after) {
		path := strings.Split(field.path, ".")
		if !maps.Equal(field.meaningIn(before), field.meaningIn(after)) {
			changes = append(changes,
				immutableField.At(next.Source.PosOf(path...), "%s cannot change", field.path).On(id.String()))
		}
	}
	if id.Kind == claimKind && shrinks(before, after) {
		changes = append(changes, immutableField.At(next.Source.PosOf(claimSize...),
			"spec.resources.requests.storage can only grow, and so cannot change").On(id.String()))
	}
	return changes
}

// fixedField is one that an update cannot change, with what it means when it is absent.
type fixedField struct{ path, absent string }

// fixedFields returns the table's fields of a kind, and those that depend on what the object holds.
func fixedFields(kind object.GroupKind, before, after *object.Node) []fixedField {
	var fields []fixedField
	for _, row := range immutable {
		if slices.Contains(strings.Fields(row.kinds), kind.Kind) {
			fields = append(fields, fixedField{path: row.field, absent: row.absent})
		}
	}
	switch {
	case (kind == kinds.ConfigMap || kind == kinds.Secret) && isTrue(before, "immutable"):
		for _, path := range []string{"data", "binaryData", "stringData", "immutable"} {
			fields = append(fields, fixedField{path: path})
		}
	case kind == kinds.Service:
		// An absent one keeps what the cluster has.
		if object.Text(after, "spec", "clusterIP") != "" && object.Text(before, "spec", "type") != "ExternalName" {
			fields = append(fields, fixedField{path: "spec.clusterIP"})
		}
	case kind.Kind == claimKind && object.Get(before, "spec", "storageClassName") != nil:
		fields = append(fields, fixedField{path: "spec.storageClassName"})
	}
	return fields
}

// meaningIn returns the values in the field by their pointers. Absent and empty are alike.
func (f fixedField) meaningIn(root *object.Node) map[string]string {
	values := map[string]string{}
	object.Walk(object.Get(root, strings.Split(f.path, ".")...), func(path object.Path, n *object.Node) bool {
		if n.Value == "" || object.IsNull(n) {
			return true
		}
		value := n.Value
		if quantity, err := resource.ParseQuantity(value); err == nil && slices.Contains(path, "resources") {
			value = strconv.FormatInt(quantity.MilliValue(), 10)
		}
		values[path.Pointer()] = value
		return true
	})
	if len(values) == 0 && f.absent != "" {
		values[""] = f.absent
	}
	return values
}

const claimKind = "PersistentVolumeClaim"

var claimSize = object.Path{"spec", "resources", "requests", "storage"}

// shrinks reports whether a claim asks for less. Of a size that is no quantity it cannot tell.
func shrinks(before, after *object.Node) bool {
	var old, next resource.Quantity
	oldErr := object.Decode(object.Get(before, claimSize...), &old)
	nextErr := object.Decode(object.Get(after, claimSize...), &next)
	return oldErr == nil && nextErr == nil && next.Cmp(old) < 0
}
