package olmrules

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// The first two lists mirror ExecutePlan and supportedresources.go, in
// pkg/controller/operators/catalog of operator-lifecycle-manager at 992bb0977.
var (
	// typedKinds are those that OLM v0 decodes as Kubernetes' own, whatever their group.
	typedKinds = []object.GroupKind{
		kinds.ClusterRole, kinds.ClusterRoleBinding, kinds.ConfigMap, kinds.CRD, kinds.Role,
		kinds.RoleBinding, kinds.Secret, kinds.Service, kinds.ServiceAccount,
	}
	// discoveredKinds are those that it looks up in the cluster, so any group will do.
	discoveredKinds = []string{
		"ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin", "ConsoleQuickStart", "ConsoleYAMLSample",
		"NetworkPolicy", "PodDisruptionBudget", "PriorityClass", "PrometheusRule", "ServiceMonitor",
		"VerticalPodAutoscaler",
	}
	// v1Kinds are valid in a bundle, and OLM v1 installs them, but they fail v0's whole install.
	v1Kinds = []string{"PodMonitor"}
)

// Allows reports whether a bundle may hold a kind beside its CSV.
func Allows(kind string) bool {
	typed := slices.ContainsFunc(typedKinds, func(k object.GroupKind) bool { return k.Kind == kind })
	return typed || slices.Contains(discoveredKinds, kind) || slices.Contains(v1Kinds, kind)
}

// Installs reports whether both versions of OLM install a kind from a bundle.
func Installs(kind object.GroupKind) bool {
	return slices.Contains(typedKinds, kind) || slices.Contains(discoveredKinds, kind.Kind)
}
