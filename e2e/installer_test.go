//go:build e2e

package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// runPods starts the workloads' controllers, and stands in for a kubelet: every
// pod is reported ready, or done if it is a Job's.
func (c cluster) runPods() {
	c.startControllers("deployment,replicaset,job")
	client, err := kubernetes.NewForConfig(c.plane.Config)
	fixture.Must(c.t, err)
	go func(ctx context.Context) {
		for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			pending, err := client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Pending"})
			if err != nil {
				continue
			}
			for _, pod := range pending.Items {
				pod.Status.Phase = corev1.PodSucceeded
				if pod.Spec.RestartPolicy == corev1.RestartPolicyAlways {
					pod.Status.Phase = corev1.PodRunning
					pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
				}
				// After a conflict, the next round tries again.
				_, _ = client.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, &pod, metav1.UpdateOptions{})
			}
		}
	}(c.t.Context())
}

// loom generates a service with all that asks more of an installer.
func loom(t *testing.T, config string, more ...string) service {
	t.Helper()
	files := fixture.Tree(t, filepath.Join("testdata", "installer"))
	files["bundle-gen.yaml"] += config
	files["install.yaml"] = strings.Join(append([]string{files["install.yaml"]}, more...), "\n---\n")
	return generated(t, fixture.Folder(t, files))
}

// deployer returns the shell of an account with the rights for the modes, and no
// others. They are taken away when the test ends, as is what an uninstall leaves.
func (c cluster) deployer(s service, tool string, modes ...mode) shell {
	c.t.Helper()
	c.run(words("kubectl create serviceaccount deployer -n elsewhere")...)
	for _, m := range modes {
		flags := words("--service-account elsewhere/deployer --tool", tool, m.flags())
		c.apply(c.run(words("bundle-gen installer-rbac", []string{s.dir}, flags)...))
	}
	return c.as(strings.TrimSpace(c.run(words("kubectl create token deployer -n elsewhere")...)))
}

// reset removes the deployer, its rights, and what an uninstall keeps.
func (c cluster) reset() {
	c.t.Helper()
	for _, binding := range c.grants("deployer") {
		steps := strings.Split(binding, "/")
		kind, name := strings.ToLower(steps[0]), steps[len(steps)-1]
		c.run("kubectl", "delete", kind+","+strings.TrimSuffix(kind, "binding"), name, "-n", steps[1])
	}
	c.run(words("kubectl delete serviceaccount deployer -n elsewhere")...)
	c.run(words("kubectl delete --ignore-not-found crd/patterns.loom.example.com configmap/loom-seed -n ops")...)
}

func TestInstallerRBACIsEnoughForEveryChart(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	shared.runPods()
	for _, each := range []struct {
		name, config, helm, tool string
		mode                     mode
	}{
		{"hooks", "", "helm", "helm", allNamespaces},
		{"hooks", "", "helm3", "helm", single},
		{"a folder of CRDs", "crds: {placement: folder}\n", "helm", "helm", ownNamespace},
		{"a folder of CRDs", "crds: {placement: folder}\n", "helm3", "helm-wait", allNamespaces},
		{"a chart of CRDs", "crds: {placement: chart, keep: false}\n", "helm", "helm-wait", multi},
		{"release names", "chart: {names: release}\n", "helm3", "helm", allNamespaces},
	} {
		passed := t.Run(each.name+"/"+each.helm+"/"+each.tool, func(t *testing.T) {
			c, s := shared.in(t), loom(t, each.config)
			deployer := c.deployer(s, each.tool, each.mode)
			helm := func(args ...any) {
				t.Helper()
				command := words(each.helm, words(args...), "-n ops --timeout 1m")
				if each.tool == "helm-wait" {
					command = append(command, "--wait")
				}
				// Helm only logs some of what it is refused.
				if stdout, stderr, err := deployer.try(command...); err != nil || strings.Contains(stderr, "forbidden") {
					t.Fatalf("%v: %v\n%s%s", command, err, stdout, stderr)
				}
			}
			hasCRDChart := strings.Contains(each.config, "placement: chart")
			if hasCRDChart {
				helm("install crds", []string{s.chart()[0] + "-crds"})
			}
			helm("install it", s.chart(), each.mode.values())
			helm("upgrade it", s.chart(), each.mode.values(), "--set image.tag=2.0.0,drain=true")
			image := c.run(words("kubectl get deployments -n ops -o jsonpath={..image}")...)
			fixture.Equal(t, "the image", image, "example.com/loom:2.0.0")
			helm("rollback it 1")
			deployer.refused("Forbidden", words("kubectl get secrets -n elsewhere")...)
			deployer.refused("Forbidden", words("kubectl get pods -n elsewhere")...)
			helm("uninstall it")
			if hasCRDChart {
				helm("uninstall crds")
			}
			fixture.Equal(t, "grants that are left", c.grants("loom"), []string(nil))
			c.reset()
		})
		if !passed {
			return // the cluster holds its remains
		}
	}
}

func TestInstallerRBACIsEnoughToChangeScope(t *testing.T) {
	t.Parallel()
	c, s := startCluster(t), loom(t, "")
	c.runPods()
	deployer := c.deployer(s, "helm", allNamespaces, ownNamespace, single)
	for _, m := range []mode{allNamespaces, ownNamespace, single} {
		deployer.run(words("helm upgrade --install it --timeout 1m", s.chart(), m.values())...)
	}
	deployer.run(words("helm uninstall it -n ops")...)
	fixture.Equal(t, "grants that are left", c.grants("loom"), []string(nil))
}

func TestInstallerRBACIsEnoughForKubectl(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	s := loom(t, "",
		"{apiVersion: v1, kind: Namespace, metadata: {name: yarn}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: stock, namespace: yarn}}")
	deployer := c.deployer(s, "kubectl", ownNamespace)
	deployer.with(c.run(s.render(ownNamespace.flags(), "--parts crds")...)).run(words("kubectl apply -f -")...)
	c.awaitCRDs()
	deployer = deployer.with(c.run(s.render(ownNamespace.flags())...))
	deployer.run(words("kubectl apply -f -")...)
	deployer.run(words("kubectl apply --server-side --force-conflicts -f -")...)
	deployer.run(words("kubectl delete --ignore-not-found -f -")...)
	fixture.Equal(t, "grants that are left", c.grants("loom"), []string(nil))
}
