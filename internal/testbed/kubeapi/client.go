// Package kubeapi is a typed client for the few resources that a trial handles. It stands on
// client-go's dynamic client, since the typed one would add every API group to each build.
package kubeapi

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Client makes requests as one user.
type Client struct {
	Config  *rest.Config
	Dynamic dynamic.Interface

	raw *rest.RESTClient
}

// FieldManager is the name under which a trial writes.
const FieldManager = "bundle-gen-verify"

// New returns a client that neither limits its rate nor prints the API server's warnings.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	raw, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	if err != nil {
		return nil, err
	}
	client, err := dynamic.NewForConfig(config)
	return &Client{Config: config, Dynamic: client, raw: raw}, err
}

// As returns the client of another user, who is in no group but that of all who are logged in.
func (c *Client) As(user string) (*Client, error) {
	config := rest.CopyConfig(c.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user}
	return New(config)
}

// Raw gets a path that is no resource.
func (c *Client) Raw(ctx context.Context, path string) ([]byte, error) {
	return c.raw.Get().AbsPath(path).SetHeader("Accept", "application/json, */*").DoRaw(ctx)
}

// Poll asks until the answer is yes or an error, or the context ends.
func Poll(ctx context.Context, condition func(context.Context) (bool, error)) error {
	return wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, condition)
}

// AwaitReady waits until the API server has made its built-in roles and namespaces.
func (c *Client) AwaitReady(ctx context.Context) error {
	return Poll(ctx, func(ctx context.Context) (bool, error) {
		_, unready := c.Raw(ctx, "/readyz")
		_, unmade := Namespaces.Get(ctx, c, "", metav1.NamespaceDefault)
		return unready == nil && unmade == nil, nil
	})
}

// Served returns the resources of a group's version, without their subresources. It has none if that is not served.
func (c *Client) Served(ctx context.Context, version schema.GroupVersion) ([]metav1.APIResource, error) {
	path := "/apis/" + version.String()
	if version.Group == "" {
		path = "/api/" + version.Version
	}
	text, err := c.Raw(ctx, path)
	if apierrors.IsNotFound(err) || apierrors.IsServiceUnavailable(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var list metav1.APIResourceList
	if err := json.Unmarshal(text, &list); err != nil {
		return nil, err
	}
	var resources []metav1.APIResource
	for _, resource := range list.APIResources {
		if !strings.Contains(resource.Name, "/") {
			resources = append(resources, resource)
		}
	}
	return resources, nil
}

// NotServed is the error for a kind that the API server does not have.
type NotServed struct{ Kind schema.GroupVersionKind }

func (n *NotServed) Error() string {
	return fmt.Sprintf("the cluster has no kind %s in %s", n.Kind.Kind, n.Kind.GroupVersion())
}

// Mapping is how the objects of a kind are addressed.
type Mapping struct {
	schema.GroupVersionResource
	Namespaced bool
}

// Find returns a kind's mapping, or *NotServed.
func (c *Client) Find(ctx context.Context, kind schema.GroupVersionKind) (Mapping, error) {
	resources, err := c.Served(ctx, kind.GroupVersion())
	if err != nil {
		return Mapping{}, err
	}
	for _, resource := range resources {
		if resource.Kind == kind.Kind {
			return Mapping{kind.GroupVersion().WithResource(resource.Name), resource.Namespaced}, nil
		}
	}
	return Mapping{}, &NotServed{kind}
}

// In returns the resource in a namespace, which a cluster-scoped one passes over.
func (c *Client) In(m Mapping, namespace string) dynamic.ResourceInterface {
	if !m.Namespaced {
		namespace = ""
	}
	return c.Dynamic.Resource(m.GroupVersionResource).Namespace(namespace)
}

// Apply does what `kubectl apply --server-side` does, and like that refuses unknown fields.
func (c *Client) Apply(ctx context.Context, o *unstructured.Unstructured) error {
	mapping, err := c.Find(ctx, o.GroupVersionKind())
	if err != nil {
		return err
	}
	if !mapping.Namespaced {
		o = o.DeepCopy()
		o.SetNamespace("")
	}
	text, err := o.MarshalJSON()
	if err != nil {
		return err
	}
	options := metav1.PatchOptions{
		FieldManager:    FieldManager,
		FieldValidation: metav1.FieldValidationStrict,
		Force:           new(true),
	}
	_, err = c.In(mapping, o.GetNamespace()).Patch(ctx, o.GetName(), "application/apply-patch+yaml", text, options)
	return err
}
