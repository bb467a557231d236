package stored

import (
	"reflect"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// builtinTypes are those of the stable APIs that an install may hold. client-go's
// scheme would link every version of every group, and register them at start-up.
var builtinTypes = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	groups := runtime.NewSchemeBuilder(
		admissionv1.AddToScheme,
		apiextensionsv1.AddToScheme,
		appsv1.AddToScheme,
		autoscalingv1.AddToScheme,
		autoscalingv2.AddToScheme,
		batchv1.AddToScheme,
		coordinationv1.AddToScheme,
		corev1.AddToScheme,
		discoveryv1.AddToScheme,
		flowcontrolv1.AddToScheme,
		networkingv1.AddToScheme,
		nodev1.AddToScheme,
		policyv1.AddToScheme,
		rbacv1.AddToScheme,
		resourcev1.AddToScheme,
		schedulingv1.AddToScheme,
		storagev1.AddToScheme,
	)
	scheme := runtime.NewScheme()
	utilruntime.Must(groups.AddToScheme(scheme))
	types := scheme.AllKnownTypes()
	aggregator := schema.GroupVersion{Group: kinds.APIService.Group, Version: "v1"}
	types[aggregator.WithKind(kinds.APIService.Kind)] = reflect.TypeFor[apiService]()
	return types
})

// apiService has the fields of k8s.io/kube-aggregator's type that may be empty.
type apiService struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Service               *admissionv1.ServiceReference `json:"service,omitempty"`
		Group                 string                        `json:"group,omitempty"`
		InsecureSkipTLSVerify bool                          `json:"insecureSkipTLSVerify,omitempty"`
		CABundle              []byte                        `json:"caBundle,omitempty"`
	} `json:"spec"`
	Status struct{} `json:"status"`
}

// typeOf returns an object's Go type. Of any other kind, only the metadata is known.
func typeOf(root *object.Node) reflect.Type {
	kind := schema.FromAPIVersionAndKind(object.Text(root, "apiVersion"), object.Text(root, "kind"))
	if t, ok := builtinTypes()[kind]; ok {
		return t
	}
	return reflect.TypeFor[metav1.PartialObjectMetadata]()
}
