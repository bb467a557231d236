package kinds

import (
	"path"
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var policyBinding = kind(AdmissionGroup, "ValidatingAdmissionPolicyBinding")

// Shapes are the types of the kinds whose fields the stages read, or whose lists
// a strategic merge patch merges by key.
var Shapes = map[object.GroupKind]reflect.Type{
	Deployment:           reflect.TypeFor[appsv1.Deployment](),
	StatefulSet:          reflect.TypeFor[appsv1.StatefulSet](),
	DaemonSet:            reflect.TypeFor[appsv1.DaemonSet](),
	CronJob:              reflect.TypeFor[batchv1.CronJob](),
	kind("batch", "Job"): reflect.TypeFor[batchv1.Job](),
	ServiceAccount:       reflect.TypeFor[corev1.ServiceAccount](),
	Service:              reflect.TypeFor[corev1.Service](),
	ConfigMap:            reflect.TypeFor[corev1.ConfigMap](),
	Role:                 reflect.TypeFor[rbacv1.Role](),
	ClusterRole:          reflect.TypeFor[rbacv1.ClusterRole](),
	RoleBinding:          reflect.TypeFor[rbacv1.RoleBinding](),
	ClusterRoleBinding:   reflect.TypeFor[rbacv1.ClusterRoleBinding](),
	policyBinding:        reflect.TypeFor[admissionv1.ValidatingAdmissionPolicyBinding](),
	ValidatingWebhooks:   reflect.TypeFor[admissionv1.ValidatingWebhookConfiguration](),
	MutatingWebhooks:     reflect.TypeFor[admissionv1.MutatingWebhookConfiguration](),
}

// otherTypes are those of further kinds that installs hold, by their names.
var otherTypes = byName(
	admissionv1.ValidatingAdmissionPolicy{},
	apiextensionsv1.CustomResourceDefinition{},
	appsv1.ReplicaSet{},
	autoscalingv2.HorizontalPodAutoscaler{},
	corev1.LimitRange{},
	corev1.Namespace{},
	corev1.PersistentVolumeClaim{},
	corev1.Pod{},
	corev1.ReplicationController{},
	corev1.ResourceQuota{},
	corev1.Secret{},
	networkingv1.Ingress{},
	networkingv1.IngressClass{},
	networkingv1.NetworkPolicy{},
	policyv1.PodDisruptionBudget{},
	schedulingv1.PriorityClass{},
)

func byName(values ...any) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, value := range values {
		t := reflect.TypeOf(value)
		types[t.Name()] = t
	}
	return types
}

// TypeOf returns the Go type of an object, or nil if we have none for its kind and version.
func TypeOf(root *object.Node) reflect.Type {
	k := object.IDOf(root).GroupKind
	t := Shapes[k]
	if t == nil && IsBuiltin(k) {
		t = otherTypes[k.Kind]
	}
	// A type's package is named for its version.
	if t == nil || path.Base(t.PkgPath()) != path.Base(object.Text(root, "apiVersion")) {
		return nil
	}
	return t
}
