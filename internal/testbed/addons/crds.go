package addons

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

var (
	certManager = schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}
	prometheus  = schema.GroupVersion{Group: "monitoring.coreos.com", Version: "v1"}
)

// standIn is a kind of an add-on.
type standIn struct {
	kind  string
	scope apiextensionsv1.ResourceScope
}

// standIns are the kinds that installs commonly hold. Whoever has one of a group has them all.
var standIns = map[schema.GroupVersion][]standIn{
	certManager: {
		{"Certificate", apiextensionsv1.NamespaceScoped},
		{"Issuer", apiextensionsv1.NamespaceScoped},
		{"ClusterIssuer", apiextensionsv1.ClusterScoped},
	},
	prometheus: {
		{"ServiceMonitor", apiextensionsv1.NamespaceScoped},
		{"PodMonitor", apiextensionsv1.NamespaceScoped},
		{"PrometheusRule", apiextensionsv1.NamespaceScoped},
	},
}

// StandInVersions lists the API versions that have stand-ins.
var StandInVersions = []schema.GroupVersion{certManager, prometheus}

// StandIns makes CRDs without a schema for an add-on's kinds, where the cluster has none.
// It does nothing for a version that is not among StandInVersions.
func StandIns(ctx context.Context, c *kubeapi.Client, version schema.GroupVersion) error {
	for _, s := range standIns[version] {
		crd := s.definition(version)
		if err := ensure(kubeapi.CRDs.Create(ctx, c, "", crd)); err != nil {
			return err
		}
		if err := AwaitCRD(ctx, c, crd.Name); err != nil {
			return err
		}
	}
	return nil
}

func (s standIn) definition(version schema.GroupVersion) *apiextensionsv1.CustomResourceDefinition {
	plural := strings.ToLower(s.kind) + "s"
	anything := &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + version.Group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: version.Group,
			Scope: s.scope,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: s.kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name:    version.Version,
				Served:  true,
				Storage: true,
				Schema:  &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: anything},
			}},
		},
	}
}

// AwaitCRD waits until the API server offers each version that a CRD serves.
func AwaitCRD(ctx context.Context, c *kubeapi.Client, name string) error {
	return kubeapi.Poll(ctx, func(ctx context.Context) (bool, error) {
		crd, err := kubeapi.CRDs.Get(ctx, c, "", name)
		if err != nil {
			return false, err
		}
		for _, condition := range crd.Status.Conditions {
			if condition.Type == apiextensionsv1.NamesAccepted && condition.Status == apiextensionsv1.ConditionFalse {
				return false, fmt.Errorf("its names are not accepted: %s", condition.Message)
			}
		}
		for _, version := range crd.Spec.Versions {
			if !version.Served {
				continue
			}
			kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			_, err := c.Find(ctx, kind)
			if _, isEarly := errors.AsType[*kubeapi.NotServed](err); isEarly {
				return false, nil
			}
			if err != nil {
				return false, err
			}
		}
		return true, nil
	})
}
