//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// helmRelease is installed as Flux does it. Its rules are those of internal/action and
// internal/postrender in fluxcd/helm-controller at 0f61a86, which links Helm 4.
type helmRelease struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Chart struct {
			Spec struct {
				Chart string `json:"chart"`
			} `json:"spec"`
		} `json:"chart"`
		ReleaseName        string              `json:"releaseName"`
		TargetNamespace    string              `json:"targetNamespace"`
		StorageNamespace   string              `json:"storageNamespace"`
		ServiceAccountName string              `json:"serviceAccountName"`
		DependsOn          []metav1.ObjectMeta `json:"dependsOn"`
		Install            struct {
			CreateNamespace bool `json:"createNamespace"`
		} `json:"install"`
		Values values `json:"values"`
	} `json:"spec"`
}

func (r helmRelease) releaseName() string {
	if r.Spec.ReleaseName == "" && r.Spec.TargetNamespace != "" {
		return r.Spec.TargetNamespace + "-" + r.Metadata.Name
	}
	return cmp.Or(r.Spec.ReleaseName, r.Metadata.Name)
}

// helm returns a command on the release, as the account that Flux would impersonate.
func (r helmRelease) helm(c cluster, command string) []string {
	c.t.Helper()
	namespace := cmp.Or(r.Spec.TargetNamespace, r.Metadata.Namespace)
	if storage := cmp.Or(r.Spec.StorageNamespace, r.Metadata.Namespace); storage != namespace {
		c.t.Fatalf("Flux would keep the release of %s in %s, where `helm list` does not look", namespace, storage)
	}
	line := words("helm", command, r.releaseName(), "-n", namespace)
	if r.Spec.ServiceAccountName != "" {
		line = words(line, "--kube-as-user", accountUser(r.Metadata.Namespace, r.Spec.ServiceAccountName))
	}
	return line
}

func accountUser(namespace, name string) string {
	return "system:serviceaccount:" + namespace + ":" + name
}

// reconcile installs or upgrades the release from a repository's folder.
func (r helmRelease) reconcile(c cluster, repository string) {
	c.t.Helper()
	for _, needed := range r.Spec.DependsOn {
		c.run("helm", "status", needed.Name, "-n", cmp.Or(needed.Namespace, r.Metadata.Namespace))
	}
	chart := r.packaged(c, repository)

	// Flux creates what is in crds/ by itself, and waits for it.
	if folder := c.objects("helm", "show", "crds", chart); len(folder) > 0 {
		c.with(jsonStream(c.t, folder)).run(words("kubectl apply --server-side -f -")...)
		c.awaitCRDs()
	}

	const always = "--skip-crds --server-side=true --force-conflicts --take-ownership --wait --timeout 1m"
	line := words(r.helm(c, "upgrade --install"), []string{chart}, always, r.Spec.Values.flags(c.t))
	if strings.Contains(c.run("helm", "show", "values", chart), "replicaCount:") {
		// No pod runs here, so only a Deployment without replicas gets ready.
		line = words(line, "--set replicaCount=0")
	}
	if r.Spec.Install.CreateNamespace {
		line = words(line, "--create-namespace")
	}
	c.env = words(c.env, []string{"HELM_PLUGINS=" + r.postRenderer(c)})
	c.run(words(line, "--post-renderer origin")...)
}

func (r helmRelease) uninstall(c cluster) {
	c.t.Helper()
	c.run(r.helm(c, "uninstall")...)
}

// packaged returns the chart as source-controller builds it, with the commit in its version.
func (r helmRelease) packaged(c cluster, repository string) string {
	c.t.Helper()
	source, archives := filepath.Join(repository, r.Spec.Chart.Spec.Chart), c.t.TempDir()
	var chart struct{ Name, Version string }
	fixture.Must(c.t, yaml.Unmarshal([]byte(fixture.Read(c.t, source, "Chart.yaml")), &chart))
	version := chart.Version + "+0123456789ab"
	c.run("helm", "package", source, "--version", version, "--destination", archives)
	return filepath.Join(archives, chart.Name+"-"+version+".tgz")
}

const (
	originPlugin = `{apiVersion: v1, type: postrenderer/v1, name: origin, version: 1.0.0, runtime: subprocess,
  runtimeConfig: {platformCommand: [{command: "${HELM_PLUGIN_DIR}/run"}]}}`
	originScript = "#!/bin/sh\ncd \"$(dirname \"$0\")\" && cat >all.yaml && kustomize build .\n"
	originLabels = `{resources: [all.yaml], sortOptions: {order: fifo},
  labels: [{pairs: {helm.toolkit.fluxcd.io/name: %s, helm.toolkit.fluxcd.io/namespace: %s}}]}`
)

// postRenderer returns a folder of plugins. Like Flux's own post-renderer, the one in it
// sends every object through kustomize, which refuses an object that occurs twice.
func (r helmRelease) postRenderer(c cluster) string {
	c.t.Helper()
	plugins := fixture.Folder(c.t, map[string]string{
		"origin/plugin.yaml":        originPlugin,
		"origin/run":                originScript,
		"origin/kustomization.yaml": fmt.Sprintf(originLabels, r.Metadata.Name, r.Metadata.Namespace),
	})
	fixture.Must(c.t, os.Chmod(filepath.Join(plugins, "origin", "run"), 0o755))
	return plugins
}

// fluxKustomization is applied as Flux does it. Its rules are those of fluxcd/kustomize-controller
// at 186fb3b, and of ApplyAllStaged in fluxcd/pkg at e2cfd1a.
type fluxKustomization struct {
	Spec struct {
		Path  string `json:"path"`
		Prune bool   `json:"prune"`
	} `json:"spec"`
	// user is whom Flux impersonates, if anyone.
	user string
	// customStage holds the kinds of the controller's --custom-apply-stage-kinds.
	customStage []string
}

func (k fluxKustomization) build(c cluster, repository string) fixture.Install {
	c.t.Helper()
	return c.objects("kustomize", "build", filepath.Join(repository, k.Spec.Path))
}

// reconcile applies the objects in stages. It tries all of a stage before it applies any.
func (k fluxKustomization) reconcile(c cluster, repository string) error {
	c.t.Helper()
	objects := k.build(c, repository)
	definitions := []string{"CustomResourceDefinition", "Namespace", "ClusterRole"}
	webhooks := []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}
	rest := objects.Without(slices.Concat(definitions, k.customStage, webhooks)...)
	stages := []fixture.Install{
		objects.OfKind(definitions...),
		objects.OfKind(k.customStage...),
		slices.Concat(rest, objects.OfKind(webhooks...)),
	}

	apply := words("kubectl apply --server-side --force-conflicts --field-manager kustomize-controller -f - --as=" + k.user)
	for _, stage := range stages {
		if len(stage) == 0 {
			continue
		}
		input := c.with(jsonStream(c.t, stage))
		if _, stderr, err := input.try(words(apply, "--dry-run=server")...); err != nil {
			return fmt.Errorf("the dry run: %w: %s", err, strings.TrimSpace(stderr))
		}
		input.run(apply...)
		if len(stage.OfKind("CustomResourceDefinition")) > 0 {
			c.awaitCRDs()
		}
	}
	return nil
}

// remove deletes the Kustomization, and so what it prunes.
func (k fluxKustomization) remove(c cluster, repository string) {
	c.t.Helper()
	pruned := slices.DeleteFunc(k.build(c, repository), func(o fixture.Object) bool {
		return !k.Spec.Prune || hasOption(o, "kustomize.toolkit.fluxcd.io/prune", "disabled")
	})
	c.with(jsonStream(c.t, pruned)).run(words("kubectl delete --wait=false -f -")...)
}
