package kinds

import (
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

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
	kind(AdmissionGroup, "ValidatingAdmissionPolicyBinding"): reflect.TypeFor[admissionv1.ValidatingAdmissionPolicyBinding](),
	ValidatingWebhooks: reflect.TypeFor[admissionv1.ValidatingWebhookConfiguration](),
	MutatingWebhooks:   reflect.TypeFor[admissionv1.MutatingWebhookConfiguration](),
}
