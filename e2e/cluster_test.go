//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	_ "github.com/bundle-gen/bundle-gen/generator/envtest"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

// cluster is a control plane of one test's own, as `verify` starts it. Its shell is a cluster admin's.
type cluster struct {
	shell
	plane *controlplane.Plane
}

// namespaces exist in every cluster. Nothing ever watches "elsewhere" by name.
var namespaces = []string{"ops", "a", "b", "elsewhere"}

func startCluster(t *testing.T) cluster {
	t.Helper()
	binaries, err := controlplane.Find(t.Context(), nil)
	fixture.Must(t, err)
	owner, err := tether.New("bundle-gen-e2e")
	fixture.Must(t, err)
	t.Cleanup(owner.Close)

	tokens := filepath.Join(owner.Dir, "tokens")
	fixture.Write(t, tokens, "admin,admin,1,system:masters\ntenant-a,tenant-a,2\ntenant-b,tenant-b,3\n"+
		"tenant-c,tenant-c,4,team-c\ntenant-d,tenant-d,5\n")
	plane, err := controlplane.Start(t.Context(), owner, binaries, map[string]string{
		"token-auth-file":           tokens,
		"enable-admission-plugins":  "OwnerReferencesPermissionEnforcement",
		"disable-admission-plugins": "",
	})
	fixture.Must(t, err)
	t.Cleanup(plane.Stop)
	showOnFailure(t, plane.Path(controlplane.APIServerLog))

	c := cluster{shell: on(t), plane: plane}
	c.shell = c.as("admin")
	c.startControllers("clusterrole-aggregation,namespace,garbagecollector,serviceaccount")
	for _, namespace := range namespaces {
		fixture.Must(t, addons.Namespace(t.Context(), plane.Client, namespace, nil))
	}
	for _, version := range addons.StandInVersions {
		fixture.Must(t, addons.StandIns(t.Context(), plane.Client, version))
	}
	c.run("kubectl", "apply", "-f", "testdata/stand-ins.yaml")
	c.awaitCRDs()
	eventually(t, "the admin role", func() error {
		return want(strings.Contains(c.run(words("kubectl get clusterrole admin -o json")...), "deployments/status"), "it is not aggregated")
	})
	return c
}

// startControllers runs some of the controller manager's until the test ends.
func (c cluster) startControllers(names string) {
	c.t.Helper()
	program, err := exec.LookPath("kube-controller-manager")
	fixture.Must(c.t, err)
	cmd, err := c.plane.Tether.Command(c.t.Context(), nil, program,
		"--kubeconfig", c.kubeconfig("admin"), "--secure-port", "0", "--leader-elect=false", "--controllers", names)
	fixture.Must(c.t, err)
	log, err := os.Create(filepath.Join(c.t.TempDir(), "kube-controller-manager.log"))
	fixture.Must(c.t, err)
	cmd.Stderr = log
	fixture.Must(c.t, cmd.Start())
	showOnFailure(c.t, log.Name())
	c.t.Cleanup(func() {
		_ = cmd.Wait()
		_ = log.Close()
	})
}

// showOnFailure prints the end of a log if the test fails.
func showOnFailure(t *testing.T, log string) {
	t.Cleanup(func() {
		if t.Failed() {
			text := fixture.Read(t, log)
			t.Logf("%s:\n%s", filepath.Base(log), text[max(0, len(text)-1500):])
		}
	})
}

func want(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// in returns the cluster for use in a subtest.
func (c cluster) in(t *testing.T) cluster { c.t = t; return c }

func (c cluster) kubeconfig(token string) string {
	config := rest.AnonymousClientConfig(c.plane.Config)
	config.BearerToken = token
	path, err := c.plane.Kubeconfig(config)
	fixture.Must(c.t, err)
	return path
}

// as returns the shell of whoever holds the token.
func (c cluster) as(token string) shell {
	return shell{t: c.t, env: []string{"KUBECONFIG=" + c.kubeconfig(token), "KUBECACHEDIR=" + c.plane.Path("cache")}}
}

func (c cluster) awaitCRDs() {
	c.t.Helper()
	eventually(c.t, "the CRDs", func() error {
		_, _, err := c.try(words("kubectl wait --for condition=Established crd --all")...)
		return err
	})
}

func (c cluster) apply(yaml string) {
	c.t.Helper()
	c.with(yaml).run(words("kubectl apply --server-side -f -")...)
}

// rules asks the authorizer what a ServiceAccount may do in a namespace.
func (c cluster) rules(home, account, namespace string) []rbacv1.PolicyRule {
	c.t.Helper()
	user, err := c.plane.As("system:serviceaccount:" + home + ":" + account)
	fixture.Must(c.t, err)
	client, err := kubernetes.NewForConfig(user.Config)
	fixture.Must(c.t, err)
	review, err := client.AuthorizationV1().SelfSubjectRulesReviews().Create(c.t.Context(),
		&authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}, metav1.CreateOptions{})
	fixture.Must(c.t, err)
	var rules []rbacv1.PolicyRule
	for _, r := range review.Status.ResourceRules {
		rules = append(rules, rbacv1.PolicyRule{Verbs: r.Verbs, APIGroups: r.APIGroups, Resources: r.Resources, ResourceNames: r.ResourceNames})
	}
	for _, r := range review.Status.NonResourceRules {
		rules = append(rules, rbacv1.PolicyRule{Verbs: r.Verbs, NonResourceURLs: r.NonResourceURLs})
	}
	return rules
}

// served returns the resources of a scope, as `kubectl api-resources` names them.
func (c cluster) served(namespaced bool) []string {
	// An APIService without a pod makes kubectl fail after it has listed the rest.
	out, stderr, _ := c.try("kubectl", "api-resources", "-o", "name", "--namespaced="+strconv.FormatBool(namespaced))
	if out == "" {
		c.t.Fatalf("kubectl api-resources: %s", stderr)
	}
	return strings.Fields(out)
}

// grants lists the bindings that name the ServiceAccount.
func (c cluster) grants(account string) []string {
	var keys []string
	list := c.objects(words("kubectl get rolebindings,clusterrolebindings -A -o json")...)[0]
	for _, binding := range fixture.At(list, "items") {
		if strings.Contains(strings.Join(fixture.Strings(binding, "subjects name"), " ")+" ", account+" ") {
			path := append(fixture.Strings(binding, "metadata namespace"), fixture.Strings(binding, "metadata name")...)
			keys = append(keys, strings.Join(append(fixture.Strings(binding, "kind"), path...), "/"))
		}
	}
	return keys
}
