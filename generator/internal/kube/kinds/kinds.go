// Package kinds is what we know about Kubernetes types. It takes a bundle's
// CRDs and the config's resourceScopes, and tells a kind's or resource's scope.
package kinds

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// API groups that the stages treat specially.
const (
	RBACGroup        = "rbac.authorization.k8s.io"
	AdmissionGroup   = "admissionregistration.k8s.io"
	CertManagerGroup = "cert-manager.io"
)

// Kinds that the stages treat specially.
var (
	Namespace          = kind("", "Namespace")
	ServiceAccount     = kind("", "ServiceAccount")
	Service            = kind("", "Service")
	ConfigMap          = kind("", "ConfigMap")
	Secret             = kind("", "Secret")
	Deployment         = kind("apps", "Deployment")
	StatefulSet        = kind("apps", "StatefulSet")
	DaemonSet          = kind("apps", "DaemonSet")
	CronJob            = kind("batch", "CronJob")
	Budget             = kind("policy", "PodDisruptionBudget")
	NetworkPolicy      = kind("networking.k8s.io", "NetworkPolicy")
	Role               = kind(RBACGroup, "Role")
	RoleBinding        = kind(RBACGroup, "RoleBinding")
	ClusterRole        = kind(RBACGroup, "ClusterRole")
	ClusterRoleBinding = kind(RBACGroup, "ClusterRoleBinding")
	CRD                = kind("apiextensions.k8s.io", "CustomResourceDefinition")
	APIService         = kind("apiregistration.k8s.io", "APIService")
	ValidatingWebhooks = kind(AdmissionGroup, "ValidatingWebhookConfiguration")
	MutatingWebhooks   = kind(AdmissionGroup, "MutatingWebhookConfiguration")
	Certificate        = kind(CertManagerGroup, "Certificate")
	Issuer             = kind(CertManagerGroup, "Issuer")
	ServiceMonitor     = kind("monitoring.coreos.com", "ServiceMonitor")
)

func kind(group, name string) object.GroupKind { return object.GroupKind{Group: group, Kind: name} }

// IsWebhooks reports whether the kind is an admission webhook configuration.
func IsWebhooks(k object.GroupKind) bool { return k == ValidatingWebhooks || k == MutatingWebhooks }

// IsRole reports whether the kind is Role or ClusterRole.
func IsRole(k object.GroupKind) bool { return k == Role || k == ClusterRole }

// IsBinding reports whether the kind is RoleBinding or ClusterRoleBinding.
func IsBinding(k object.GroupKind) bool { return k == RoleBinding || k == ClusterRoleBinding }

// PodSpec returns where a kind holds its pod spec, or nil if it is no workload.
func PodSpec(k object.GroupKind) object.Path {
	switch k {
	case Deployment, StatefulSet, DaemonSet,
		kind("apps", "ReplicaSet"), kind("batch", "Job"), kind("", "ReplicationController"):
		return object.Path{"spec", "template", "spec"}
	case CronJob:
		return object.Path{"spec", "jobTemplate", "spec", "template", "spec"}
	case kind("", "Pod"):
		return object.Path{"spec"}
	}
	return nil
}

// PodMetadata returns where a workload holds its pods' metadata.
func PodMetadata(k object.GroupKind) object.Path {
	return PodSpec(k).Parent().At("metadata")
}

// Resource is a group and a plural, as RBAC rules name them.
type Resource struct{ Group, Plural string }

// ParseResource reads the form that kubectl prints: pods, or deployments.apps.
func ParseResource(s string) Resource {
	plural, group, _ := strings.Cut(s, ".")
	return Resource{group, plural}
}

func (r Resource) String() string { return strings.TrimSuffix(r.Plural+"."+r.Group, ".") }

func guessResource(k object.GroupKind) Resource {
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.Kind})
	return Resource{k.Group, plural.Resource}
}
