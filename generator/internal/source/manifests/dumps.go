package manifests

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// assigned are the fields that one cluster gives an object, and that another
// would refuse or misread. Steps are separated by spaces.
var assigned = map[string][]string{
	"": {
		"metadata finalizers",
		"metadata ownerReferences",
		"metadata deletionTimestamp",
		"metadata deletionGracePeriodSeconds",
		"metadata annotations meta.helm.sh/release-name",
		"metadata annotations meta.helm.sh/release-namespace",
	},
	"Service": {"spec clusterIP", "spec clusterIPs", "spec ipFamilies", "spec healthCheckNodePort"},
	"Job": {
		"spec selector",
		"metadata labels controller-uid",
		"metadata labels batch.kubernetes.io/controller-uid",
		"spec template metadata labels controller-uid",
		"spec template metadata labels batch.kubernetes.io/controller-uid",
	},
	"PersistentVolumeClaim": {
		"spec volumeName",
		"metadata annotations pv.kubernetes.io/bind-completed",
		"metadata annotations pv.kubernetes.io/bound-by-controller",
		"metadata annotations volume.kubernetes.io/selected-node",
	},
}

// removeAssigned cleans an object that was dumped from a cluster, as its uid shows.
// In a manifest that someone wrote, the same fields are meant.
func removeAssigned(doc *object.Node) {
	id := object.IDOf(doc)
	if object.Text(doc, "metadata", "uid") == "" {
		return
	}
	fields := assigned[""]
	if kinds.IsBuiltin(id.GroupKind) {
		fields = slices.Concat(fields, assigned[id.Kind])
	}
	for _, field := range fields {
		if !isMeant(doc, field) {
			object.Delete(doc, strings.Fields(field)...)
		}
	}
	for i, secret := range slices.Backward(object.Items(doc, "secrets")) {
		if id.GroupKind == kinds.ServiceAccount && strings.HasPrefix(object.Text(secret, "name"), id.Name+"-token-") {
			object.Delete(doc, object.Path{"secrets"}.Index(i)...)
		}
	}
}

// isMeant reports whether a user chose what the cluster usually assigns.
func isMeant(doc *object.Node, field string) bool {
	switch field {
	case "spec clusterIP":
		return object.Text(doc, "spec", "clusterIP") == "None"
	case "spec selector":
		return object.Equal(object.Get(doc, "spec", "manualSelector"), object.Bool(true))
	}
	return false
}

var (
	serverMetadata    = []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"}
	serverAnnotations = []string{"kubectl.kubernetes.io/last-applied-configuration", "deployment.kubernetes.io/revision"}
)

// removeServerFields removes what the API server sets, and the empty metadata
// that some tools drop and others keep.
func removeServerFields(doc *object.Node) {
	removeAssigned(doc)
	object.Delete(doc, "status")
	for _, key := range serverMetadata {
		object.Delete(doc, "metadata", key)
	}
	for _, key := range serverAnnotations {
		object.Delete(doc, "metadata", "annotations", key)
	}
	for _, key := range []string{"labels", "annotations", "namespace"} {
		n := object.Get(doc, "metadata", key)
		if object.IsNull(n) || n.Value == "" && len(n.Content) == 0 {
			object.Delete(doc, "metadata", key)
		}
	}
	path := object.Path{"spec", "template", "metadata", "creationTimestamp"}
	if object.IsNull(object.Get(doc, path...)) {
		object.Delete(doc, path...)
	}
}
