package addons

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// The annotations by which an object asks for a CA, each with a value of namespace/name.
const (
	fromCertificate = "cert-manager.io/inject-ca-from"
	fromSecret      = "cert-manager.io/inject-ca-from-secret"
)

type injector struct {
	client       *kubeapi.Client
	certificates []certificate
}

func inject(ctx context.Context, c *kubeapi.Client, all []certificate) error {
	i := injector{client: c, certificates: all}
	for _, resource := range kubeapi.WebhookConfigurations {
		if err := i.intoWebhooks(ctx, resource); err != nil {
			return err
		}
	}
	return i.intoConversions(ctx)
}

// wanted returns the CA that the annotations ask for, or nil if there is none.
func (i injector) wanted(ctx context.Context, annotations map[string]string) ([]byte, error) {
	namespace, name, _ := strings.Cut(annotations[fromSecret], "/")
	for _, each := range i.certificates {
		if annotations[fromCertificate] == each.Namespace+"/"+each.Name {
			namespace = each.Namespace
			name = each.Spec.SecretName
		}
	}
	if namespace == "" || name == "" {
		return nil, nil
	}
	secret, err := kubeapi.Secrets.Get(ctx, i.client, namespace, name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return secret.Data[caKey], nil
}

func (i injector) intoWebhooks(ctx context.Context, resource kubeapi.Resource[kubeapi.WebhookConfiguration]) error {
	configurations, err := resource.List(ctx, i.client, "")
	if err != nil {
		return err
	}
	for _, configuration := range configurations {
		authority, err := i.wanted(ctx, configuration.Annotations)
		if err != nil {
			return err
		}
		var steps []kubeapi.Operation
		for index, webhook := range configuration.Webhooks {
			if authority != nil && !bytes.Equal(webhook.ClientConfig.CABundle, authority) {
				path := fmt.Sprintf("/webhooks/%d/clientConfig/caBundle", index)
				steps = append(steps, kubeapi.Operation{Op: "add", Path: path, Value: authority})
			}
		}
		if steps == nil {
			continue
		}
		if err := resource.Patch(ctx, i.client, "", configuration.Name, steps...); err != nil {
			return err
		}
	}
	return nil
}

func (i injector) intoConversions(ctx context.Context) error {
	all, err := kubeapi.CRDs.ListMetadata(ctx, i.client)
	if err != nil {
		return err
	}
	for _, listed := range all {
		authority, err := i.wanted(ctx, listed.Annotations)
		if err == nil && authority != nil {
			err = i.intoConversion(ctx, listed.Name, authority)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (i injector) intoConversion(ctx context.Context, name string, authority []byte) error {
	crd, err := kubeapi.CRDs.Get(ctx, i.client, "", name)
	if err != nil {
		return err
	}
	webhook := crd.Spec.Conversion.Webhook // the API server fills in Conversion, and a webhook has a ClientConfig
	if webhook == nil || bytes.Equal(webhook.ClientConfig.CABundle, authority) {
		return nil
	}
	step := kubeapi.Operation{Op: "add", Path: "/spec/conversion/webhook/clientConfig/caBundle", Value: authority}
	return kubeapi.CRDs.Patch(ctx, i.client, "", name, step)
}
