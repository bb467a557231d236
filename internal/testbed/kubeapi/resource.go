package kubeapi

import (
	"context"
	"encoding/json"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// Resource is a resource whose objects have the Go type T. A namespace of "" is
// all of them in a list, and otherwise that of a cluster-scoped resource.
type Resource[T any] struct {
	Version schema.GroupVersion
	Plural  string
}

var (
	core      = corev1.SchemeGroupVersion
	rbac      = rbacv1.SchemeGroupVersion
	admission = admissionv1.SchemeGroupVersion
)

// The resources that a trial handles.
var (
	Namespaces      = Resource[corev1.Namespace]{core, "namespaces"}
	ServiceAccounts = Resource[corev1.ServiceAccount]{core, "serviceaccounts"}
	Services        = Resource[corev1.Service]{core, "services"}
	Secrets         = Resource[corev1.Secret]{core, "secrets"}
	ConfigMaps      = Resource[corev1.ConfigMap]{core, "configmaps"}
	Claims          = Resource[corev1.PersistentVolumeClaim]{core, "persistentvolumeclaims"}
	Pods            = Resource[corev1.Pod]{core, "pods"}
	ReplicaSets     = Resource[appsv1.ReplicaSet]{appsv1.SchemeGroupVersion, "replicasets"}

	Roles               = Resource[rbacv1.Role]{rbac, "roles"}
	RoleBindings        = Resource[rbacv1.RoleBinding]{rbac, "rolebindings"}
	ClusterRoles        = Resource[rbacv1.ClusterRole]{rbac, "clusterroles"}
	ClusterRoleBindings = Resource[rbacv1.ClusterRoleBinding]{rbac, "clusterrolebindings"}

	AccessReviews = Resource[authorizationv1.SubjectAccessReview]{
		authorizationv1.SchemeGroupVersion, "subjectaccessreviews",
	}
	CRDs = Resource[apiextensionsv1.CustomResourceDefinition]{
		apiextensionsv1.SchemeGroupVersion, "customresourcedefinitions",
	}
	Leases = Resource[metav1.PartialObjectMetadata]{
		schema.GroupVersion{Group: "coordination.k8s.io", Version: "v1"}, "leases",
	}
	// WebhookConfigurations are the mutating and the validating ones.
	WebhookConfigurations = []Resource[WebhookConfiguration]{
		{admission, "mutatingwebhookconfigurations"},
		{admission, "validatingwebhookconfigurations"},
	}
)

// WebhookConfiguration is what the two kinds of it share.
type WebhookConfiguration struct {
	metav1.ObjectMeta `json:"metadata"`
	Webhooks          []struct {
		Name         string                          `json:"name"`
		ClientConfig admissionv1.WebhookClientConfig `json:"clientConfig"`
	} `json:"webhooks"`
}

func (r Resource[T]) at(request *rest.Request, namespace string) *rest.Request {
	prefix := "/apis"
	if r.Version.Group == "" {
		prefix = "/api"
	}
	return request.AbsPath(prefix, r.Version.String()).NamespaceIfScoped(namespace, namespace != "").Resource(r.Plural)
}

// send makes a request, with the body as JSON unless that is nil.
func send[Answer any](ctx context.Context, request *rest.Request, body any) (*Answer, error) {
	if body != nil {
		text, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		request = request.Body(text)
	}
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	text, _ := result.Raw()
	answer := new(Answer)
	return answer, json.Unmarshal(text, answer)
}

// Get returns one object.
func (r Resource[T]) Get(ctx context.Context, c *Client, namespace, name string) (*T, error) {
	return send[T](ctx, r.at(c.raw.Get(), namespace).Name(name), nil)
}

type list[T any] struct{ Items []T }

// List returns all objects.
func (r Resource[T]) List(ctx context.Context, c *Client, namespace string) ([]T, error) {
	all, err := send[list[T]](ctx, r.at(c.raw.Get(), namespace), nil)
	if err != nil {
		return nil, err
	}
	return all.Items, nil
}

// ListMetadata is List for objects that are large.
func (r Resource[T]) ListMetadata(ctx context.Context, c *Client) ([]metav1.PartialObjectMetadata, error) {
	const onlyMetadata = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	request := r.at(c.raw.Get(), "").SetHeader("Accept", onlyMetadata)
	all, err := send[list[metav1.PartialObjectMetadata]](ctx, request, nil)
	if err != nil {
		return nil, err
	}
	return all.Items, nil
}

// Create returns the object as it was stored.
func (r Resource[T]) Create(ctx context.Context, c *Client, namespace string, o *T) (*T, error) {
	return send[T](ctx, r.at(c.raw.Post(), namespace), o)
}

// Operation is one step of a JSON patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// Patch changes an object.
func (r Resource[T]) Patch(ctx context.Context, c *Client, namespace, name string, steps ...Operation) error {
	request := r.at(c.raw.Patch(types.JSONPatchType), namespace).Name(name).Param("fieldManager", FieldManager)
	_, err := send[struct{}](ctx, request, steps)
	return err
}

// Delete removes an object at once.
func (r Resource[T]) Delete(ctx context.Context, c *Client, namespace, name string) error {
	return r.at(c.raw.Delete(), namespace).Name(name).Param("gracePeriodSeconds", "0").Do(ctx).Error()
}

// Token returns a ServiceAccount's token for the audiences, or for the API server if there are none.
func (c *Client) Token(ctx context.Context, namespace, account string, audiences ...string) (string, error) {
	const day = 24 * 60 * 60
	wish := authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{Audiences: audiences, ExpirationSeconds: new(int64(day))},
	}
	request := ServiceAccounts.at(c.raw.Post(), namespace).Name(account).SubResource("token")
	answer, err := send[authenticationv1.TokenRequest](ctx, request, wish)
	if err != nil {
		return "", err
	}
	return answer.Status.Token, nil
}
