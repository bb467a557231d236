//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// derivedByOLM returns the Service and the configurations that OLM v0 makes for the
// validating webhooks of one Deployment.
func derivedByOLM(t *testing.T, definitions []v1alpha1.WebhookDescription) string {
	t.Helper()
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Name: definitions[0].DeploymentName + "-service"},
	}
	objects := []any{service}
	for _, d := range definitions {
		port := corev1.ServicePort{Name: strconv.Itoa(int(d.ContainerPort)), Port: d.ContainerPort, TargetPort: *d.TargetPort}
		if !slices.Contains(service.Spec.Ports, port) {
			service.Spec.Ports = append(service.Spec.Ports, port)
		}
		objects = append(objects, admissionv1.ValidatingWebhookConfiguration{
			TypeMeta: metav1.TypeMeta{APIVersion: "admissionregistration.k8s.io/v1", Kind: "ValidatingWebhookConfiguration"},
			ObjectMeta: metav1.ObjectMeta{
				GenerateName: d.GenerateName + "-",
				Labels:       map[string]string{"olm.webhook-description-generate-name": d.GenerateName},
			},
			Webhooks: []admissionv1.ValidatingWebhook{d.GetValidatingWebhook("ops", nil, nil)},
		})
	}
	text, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
	fixture.Must(t, err)
	return string(text)
}

func TestServerTakesWhatOLMDerives(t *testing.T) {
	t.Parallel()
	deployment := "my." + strings.Repeat("a", 56)
	webhook := strings.Repeat("a", 60) + ".acme.example"
	sources := fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: manager, image: "example.com/app:1"}]}}}}`, deployment)
	for _, port := range []int{8443, 9443} {
		sources += fmt.Sprintf(`
---
{apiVersion: v1, kind: Service, metadata: {name: s%[1]d}, spec: {selector: {a: b}, ports: [{port: 443, targetPort: %[1]d}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: s%[1]d}, webhooks: [{
  name: %[2]s, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: s%[1]d, namespace: default}},
  rules: [{apiGroups: [acme.example], apiVersions: [v1], operations: [CREATE], resources: [pots]}]}]}`, port, webhook)
	}
	dir := fixture.Folder(t, map[string]string{
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: app\nversion: 1.0.0\nsources: {manifests: [app.yaml]}\nolm: {}\n",
		"app.yaml":        "---\n" + sources,
	})
	c := startCluster(t)
	c.run("bundle-gen", "generate", dir)
	bundle, err := manifests.GetBundleFromDir(dir + "/deploy/olm")
	fixture.Must(t, err)
	create := words("kubectl create --dry-run=server -n ops -f -")
	c.with(derivedByOLM(t, bundle.CSV.Spec.WebhookDefinitions)).run(create...)

	// With any of the sources' own names or ports, the server refuses them.
	for message, undo := range map[string]func(*v1alpha1.WebhookDescription){
		"metadata.name: Invalid value":   func(d *v1alpha1.WebhookDescription) { d.DeploymentName = deployment },
		"metadata.labels: Invalid value": func(d *v1alpha1.WebhookDescription) { d.GenerateName = webhook },
		"Duplicate value":                func(d *v1alpha1.WebhookDescription) { d.ContainerPort = 443 },
	} {
		definitions := slices.Clone(bundle.CSV.Spec.WebhookDefinitions)
		for i := range definitions {
			undo(&definitions[i])
		}
		c.with(derivedByOLM(t, definitions)).refused(message, create...)
	}
}
