//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestExplainAgreesWithTheAuthorizer(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.run(words("kubectl create namespace shared")...)
	for _, name := range []string{"example", "markers", "minimal"} {
		s := ours(t, name)
		for _, m := range s.modes {
			c.apply(c.run(s.render(m.flags())...))
			var explained struct {
				Rights []struct {
					Subject, Group, Resource, NonResourceURL string
					ResourceNames, Verbs, Namespaces         []string
				}
			}
			fixture.Must(t, json.Unmarshal([]byte(c.run(words("bundle-gen explain -o json", []string{s.dir}, m.flags())...)), &explained))
			account := strings.TrimPrefix(explained.Rights[0].Subject, "ServiceAccount ops/")
			for _, namespace := range namespaces {
				listed := c.rules("ops", "nobody", namespace)
				for _, r := range explained.Rights {
					rule := rbacv1.PolicyRule{Verbs: r.Verbs, APIGroups: []string{r.Group}, Resources: strings.Fields(r.Resource), ResourceNames: r.ResourceNames, NonResourceURLs: strings.Fields(r.NonResourceURL)}
					if strings.HasSuffix(r.Subject, "/"+account) && (len(r.Namespaces) == 0 || slices.Contains(r.Namespaces, namespace)) {
						listed = append(listed, rule)
					}
				}
				eventually(t, name+" in "+m.name+", in "+namespace, func() error {
					held := c.rules("ops", account, namespace)
					difference := slices.Concat(fixture.Beyond(held, listed), fixture.Beyond(listed, held))
					return want(len(difference) == 0, "explain and the authorizer differ in %v", difference)
				})
			}
			c.with(c.run(s.render(m.flags(), "--parts cluster,controller")...)).run(words("kubectl delete -f -")...)
		}
	}
}

func TestInstallerRBACIsEnough(t *testing.T) {
	t.Parallel()
	s, shared := ours(t, "example"), startCluster(t)
	shared.run(words("kubectl create serviceaccount deployer -n elsewhere")...)
	token := strings.TrimSpace(shared.run(words("kubectl create token deployer -n elsewhere")...))
	for _, tool := range append([]string{"kubectl"}, helms...) {
		for _, m := range modes {
			t.Run(tool+"/"+m.name, func(t *testing.T) {
				c := shared.in(t)
				rights := c.run(words("bundle-gen installer-rbac --service-account elsewhere/deployer --tool", strings.TrimSuffix(tool, "3"), []string{s.dir}, m.flags())...)
				c.apply(rights)
				deployer := c.as(token)
				for _, tag := range []string{"1.0.0", "2.0.0"} {
					if tool == "kubectl" {
						deployer = deployer.with(c.run(s.render(m.flags(), "--version", tag)...))
						deployer.run(words("kubectl apply -f - --server-side=" + fmt.Sprint(m.scope() == "cluster"))...)
					} else {
						deployer.run(words(tool, "upgrade --install widget", s.chart(), m.values(), "--set image.tag="+tag+",commonLabels.step=v"+tag)...)
					}
					fixture.Equal(t, "the image", c.run(words("kubectl get deployments -n ops -o jsonpath={..image}")...), "example.com/widget-controller:"+tag)
				}
				deployer.refused("Forbidden", words("kubectl get secrets -n elsewhere")...)
				deployer.refused("Forbidden", words("kubectl delete clusterrole view")...)
				if tool == "kubectl" {
					deployer.run(words("kubectl delete -f -")...)
				} else {
					deployer.run(words(tool, "uninstall widget -n ops")...)
					c.run(words("kubectl delete crd widgets.widgets.example.com")...)
				}
				fixture.Equal(t, "grants that are left", c.grants("widget-controller"), []string(nil))
				c.with(rights).run(words("kubectl delete -f -")...)
			})
		}
	}
}

// Each change is written <old|new>. The API server must refuse just those that diff reports.
func TestImmutableChangesAreRefused(t *testing.T) {
	t.Parallel()
	const (
		pod    = "template: {metadata: {labels: {a: b, c: d}}, spec: {containers: [{name: c, image: i}]}}"
		chosen = "spec: {selector: {matchLabels: {a: b}}, " + pod
		claim  = "resources: {requests: {storage: 1Gi}}, accessModes: "
		job    = "batch/v1 Job spec: {completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: c, image: "
		rbac   = "rbac.authorization.k8s.io/v1 "
		class  = "storage.k8s.io/v1 StorageClass provisioner: "
		crd    = "apiextensions.k8s.io/v1 CustomResourceDefinition spec: {group: example.com, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}], "
	)
	cases := []string{
		"apps/v1 Deployment " + chosen + ", replicas: <1|2>}",
		"apps/v1 StatefulSet " + chosen + ", serviceName: <a|b>}",
		"apps/v1 StatefulSet " + chosen + "<|, podManagementPolicy: Parallel>}",
		"apps/v1 StatefulSet " + chosen + "<|, podManagementPolicy: OrderedReady>}",
		"apps/v1 StatefulSet " + chosen + ", volumeClaimTemplates: [{metadata: {name: <a|b>}, spec: {" + claim + "[ReadWriteOnce]}}]}",
		job + "<a|b>}]}}}", job + "a}]}}<|, completionMode: Indexed>}",
		rbac + "RoleBinding roleRef: {apiGroup: rbac.authorization.k8s.io, kind: <Role|ClusterRole>, name: a}",
		rbac + "ClusterRoleBinding roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: <a|b>}",
		"v1 Secret type: <Opaque|example.com/a>", "v1 Secret immutable: true, stringData: {a: <b|c>}",
		"v1 ConfigMap immutable: true, data: {a: <b|c>}", "v1 ConfigMap immutable: <false|true>, data: {a: <b|c>}",
		"v1 Service spec: {ports: [{port: 1}]<|, clusterIP: None>}", "v1 Service spec: {ports: [{port: <1|2>}]}",
		"v1 PersistentVolumeClaim spec: {" + claim + "[<ReadWriteOnce|ReadWriteMany>]}",
		"v1 PersistentVolumeClaim spec: {" + claim + "[ReadWriteOnce]<|, volumeMode: Block>}",
		"v1 PersistentVolumeClaim spec: {" + claim + "[ReadWriteOnce], storageClassName: <a|b>}",
		"v1 PersistentVolumeClaim spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: <2Gi|1Gi>}}}",
		"apps/v1 StatefulSet " + chosen + ", volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: <1Gi|1024Mi>}}}}]}",
		"scheduling.k8s.io/v1 PriorityClass value: <1|2>", "scheduling.k8s.io/v1 PriorityClass value: 1<|, preemptionPolicy: Never>",
		class + "<a|b>", class + "a, parameters: {a: <b|c>}", class + "a<|, reclaimPolicy: Retain>", class + "a<|, volumeBindingMode: WaitForFirstConsumer>",
		"node.k8s.io/v1 RuntimeClass handler: <a|b>", "networking.k8s.io/v1 IngressClass spec: {controller: example.com/<a|b>}",
		"storage.k8s.io/v1 CSIDriver spec: {<|attachRequired: false>}",
		crd + "scope: <Cluster|Namespaced>, names: {plural: NAME, kind: A}}", crd + "scope: Cluster, names: {plural: NAME, kind: <B|C>}}",
	}
	for _, kind := range []string{"Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"} {
		cases = append(cases, "apps/v1 "+kind+" spec: {selector: {matchLabels: {<a: b|c: d>}}, "+pod+"}")
	}
	c, dir, refusals := startCluster(t), t.TempDir(), 0
	for i, text := range cases {
		fields, name := strings.SplitN(text, " ", 3), fmt.Sprint("o", i)
		body := strings.ReplaceAll(fields[2], "NAME", name)
		if body != fields[2] {
			name += ".example.com"
		}
		for side, file := range []string{"/old.yaml", "/new.yaml"} {
			parts := strings.FieldsFunc(strings.ReplaceAll(" "+body+" ", "<|", "< |"), func(r rune) bool { return r == '<' || r == '>' })
			for j := 1; j < len(parts); j += 2 {
				parts[j] = strings.Split(parts[j], "|")[side]
			}
			fixture.Write(t, dir+file, fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}", fields[0], fields[1], name, strings.Join(parts, "")))
		}
		c.run("kubectl", "apply", "-f", dir+"/old.yaml")
		if strings.HasSuffix(name, ".com") {
			c.awaitCRDs()
		}
		report, _, _ := c.try("bundle-gen", "diff", dir+"/old.yaml", dir+"/new.yaml")
		_, stderr, err := c.try("kubectl", "apply", "-f", dir+"/new.yaml")
		if fixture.Equal(t, text+"\n"+report+stderr, strings.Contains(report, "cannot change"), err != nil); err != nil {
			refusals++
		}
	}
	fixture.Equal(t, "the changes that are allowed", len(cases)-refusals, 5)
}

func TestAReleaseInstalls(t *testing.T) {
	t.Parallel()
	c, out := startCluster(t), t.TempDir()
	c.run("bundle-gen", "release", example, "--strict", "--version", "v1.2.3", "--out", out)
	for _, helm := range helms {
		c.run(words(helm, "install widget -n ops", []string{out + "/widget-controller-1.2.3.tgz"})...)
		fixture.Equal(t, "the image", c.run(words("kubectl get deployments -n ops -o jsonpath={..image}")...)+"\n", fixture.Read(t, out, "images.txt"))
		c.run(words(helm, "uninstall widget -n ops")...)
	}
	c.run("tar", "-C", out, "-xzf", out+"/widget-controller-kustomize-1.2.3.tar.gz")
	// The whole installs come first: they bring the Namespace, which the parts leave out.
	for _, pair := range [][2]string{{"cluster", "default"}, {"namespaced", "overlays/namespaced"}, {"crds", "crd"}, {"admin", "overlays/admin"}, {"tenant", "overlays/tenant"}} {
		file, overlay := pair[0], pair[1]
		released := fixture.Read(t, out, file+".yaml")
		fixture.Parity(t, file, fixture.Parse(t, []byte(released)), c.objects("kustomize", "build", out+"/widget-controller-kustomize/"+overlay))
		c.with(released).run(words("kubectl apply -f -")...)
	}
}

func TestTheWorkflowIsValid(t *testing.T) {
	t.Parallel()
	// With the action in place, actionlint checks its inputs too.
	workflow := fixture.Read(t, fixture.Root("examples", "release-workflow.yaml"))
	sh := on(t)
	sh.dir = fixture.Folder(t, map[string]string{
		".git/HEAD": "", "action.yml": fixture.Read(t, fixture.Root("action.yml")),
		".github/workflows/as-written.yaml": workflow, ".github/workflows/local.yaml": strings.ReplaceAll(workflow, "bundle-gen/bundle-gen@main", "./"),
	})
	sh.run("actionlint")
}

// runAction runs the action's steps as on one of GitHub's runners. It returns what they asked of sudo.
func runAction(t *testing.T, sh shell, temp, args string) (asked string) {
	t.Helper()
	var action struct {
		Runs struct{ Steps []struct{ If, Run string } }
	}
	fixture.Must(t, yaml.Unmarshal([]byte(fixture.Read(t, fixture.Root("action.yml"))), &action))
	sh.env = []string{"GITHUB_ACTION_PATH=" + fixture.Root(), "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + temp + "/path", "ARGS=" + args}
	const runner = `sysctl() { echo 1; }; sudo() { echo "$@" >>"$RUNNER_TEMP/sudo"; }; `
	fixture.Write(t, temp+"/sudo", "")
	for _, step := range action.Runs.Steps {
		if !strings.Contains(step.If, "startsWith(inputs.args, 'verify')") || strings.HasPrefix(args, "verify") {
			sh.run("bash", "-eo", "pipefail", "-c", runner+step.Run)
		}
	}
	return fixture.Read(t, temp, "sudo")
}

func TestTheActionAndTheHookRun(t *testing.T) {
	t.Parallel()
	temp, sh := t.TempDir(), on(t)
	sh.dir = fixture.Folder(t, fixture.Tree(t, example))
	fixture.Equal(t, "sudo", runAction(t, sh, temp, "release --version 1.0.0\n  --out 'a $(b)'"), "")
	fixture.Equal(t, "the images", fixture.Read(t, sh.dir, "a $(b)", "images.txt"), "example.com/widget-controller:1.0.0\n")

	var hooks []struct{ Entry string }
	fixture.Must(t, yaml.Unmarshal([]byte(fixture.Read(t, fixture.Root(".pre-commit-hooks.yaml"))), &hooks))
	for _, hook := range hooks {
		sh.run(words(hook.Entry)...)
	}

	needSandbox(t)
	asked := runAction(t, sh, temp, "verify --install-scope cluster -o github --logs verify-logs")
	fixture.Equal(t, "sudo", asked, "sysctl kernel.apparmor_restrict_unprivileged_userns=0\n")
	holds(t, fixture.Read(t, sh.dir, "verify-logs", allNamespaces.name, "controller.log"), "Starting workers")
}
