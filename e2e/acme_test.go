//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// acme is a small service whose versions the tests of upgrades describe.
type acme struct {
	version, config string
	// container and pod are more fields of those, each with a comma after it.
	container, pod string
	objects        []string
}

func (a acme) folder(t *testing.T) string {
	t.Helper()
	controller := fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: acme, namespace: acme-system}, spec: {
  selector: {matchLabels: {app: acme}},
  template: {metadata: {labels: {app: acme}}, spec: {%s containers: [{%s name: manager, image: example.com/acme}]}}}}`,
		a.pod, a.container)
	config := "apiVersion: bundle-gen/v1\nname: acme\nsources: {manifests: [install.yaml]}\nwatch: {env: WATCH}\n"
	if !strings.Contains(a.config, "\nimage:") {
		config += "image: example.com/acme\n"
	}
	return fixture.Folder(t, map[string]string{
		"bundle-gen.yaml": config + "version: " + a.version + "\n" + a.config + "\n",
		"install.yaml":    "---\n" + strings.Join(append([]string{controller}, a.objects...), "\n---\n") + "\n",
	})
}

// chart generates the service, and returns its chart for a command line.
func (a acme) chart(t *testing.T) []string {
	t.Helper()
	return generated(t, a.folder(t)).chart()
}

// releasedChart is chart with the released bundle-gen.
func (a acme) releasedChart(t *testing.T) []string {
	t.Helper()
	dir := a.folder(t)
	on(t).run(releasedBinary(t), "generate", dir)
	return []string{filepath.Join(dir, "deploy", "helm")}
}

// acmeCRD serves the versions, and stores the last.
func acmeCRD(kind string, versions ...string) string {
	var list []string
	for i, version := range versions {
		list = append(list, fmt.Sprintf(`{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object,
  properties: {spec: {type: object, properties: {size: {type: integer}, note: {type: string}}}}}}}`, version, i == len(versions)-1))
	}
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.acme.example},
  spec: {group: acme.example, scope: Namespaced, names: {kind: %[2]s, plural: %[1]ss}, versions: [%[3]s]}}`,
		strings.ToLower(kind), kind, strings.Join(list, ", "))
}

func acmeResource(kind, name string) string {
	return fmt.Sprintf("{apiVersion: acme.example/v1, kind: %s, metadata: {name: %s}, spec: {size: 1}}", kind, name)
}

const (
	defaultWidget = "defaultConfig: {kind: Widget, spec: {size: 1}}\n"
	dataNamespace = "{apiVersion: v1, kind: Namespace, metadata: {name: acme-data}}"
)

// field reads a live object. Its words are those of `kubectl get`.
func (c cluster) field(object, jsonPath string) string {
	c.t.Helper()
	return c.run(words("kubectl get", object, []string{"-o", "jsonpath=" + jsonPath})...)
}

// state is what must not change in an object of the user's. It is empty if the object is gone.
func (c cluster) state(object string) string {
	c.t.Helper()
	return c.field("--ignore-not-found "+object, "{.metadata.uid} {.metadata.deletionTimestamp} {.spec}")
}

func (c cluster) edit(object, spec string) {
	c.t.Helper()
	c.run(words("kubectl patch", object, "--type merge -p", []string{`{"spec": ` + spec + `}`})...)
}

// onEachHelm runs a test with Helm 3 and with Helm 4, on one cluster that it clears of acme in between.
func onEachHelm(t *testing.T, shared cluster, name string, test func(t *testing.T, c cluster, helm string)) {
	t.Helper()
	for _, helm := range helms {
		t.Run(name+"/"+helm, func(t *testing.T) {
			c := shared.in(t)
			defer func() {
				for _, namespace := range namespaces {
					for _, release := range strings.Fields(c.run(words("helm3 list --all -q -n", namespace)...)) {
						c.run(helm, "uninstall", release, "-n", namespace)
					}
				}
				c.run(words("kubectl delete --ignore-not-found crd widgets.acme.example gadgets.acme.example")...)
			}()
			test(t, c, helm)
		})
	}
}
