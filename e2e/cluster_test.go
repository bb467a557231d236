//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// cluster is a control plane of one test's own. Its shell is a cluster admin's.
type cluster struct {
	shell
	// home holds tls.crt and tls.key, for the API server and for webhooks.
	home, server string
	certificate  []byte
}

// namespaces exist in every cluster. Nothing ever watches "elsewhere" by name.
var namespaces = []string{"ops", "a", "b", "elsewhere"}

func startCluster(t *testing.T) cluster {
	t.Helper()
	c := cluster{home: t.TempDir()}
	file := func(name string) string { return filepath.Join(c.home, name) }
	var key []byte
	var err error
	c.certificate, key, err = cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	fixture.Must(t, err)
	fixture.Write(t, file("tls.crt"), string(c.certificate))
	fixture.Write(t, file("tls.key"), string(key))
	fixture.Write(t, file("tokens"), "admin,admin,1,system:masters\ntenant-a,tenant-a,2\ntenant-b,tenant-b,3\n")

	etcd, peer, port := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t), freePort(t)
	c.server, c.t = "https://127.0.0.1:"+port, t
	start(t, []string{"ETCD_UNSUPPORTED_ARCH=arm64"}, "etcd", "--unsafe-no-fsync", "--data-dir", file("etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	start(t, nil, "kube-apiserver", "--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port,
		"--tls-cert-file", file("tls.crt"), "--tls-private-key-file", file("tls.key"), "--token-auth-file", file("tokens"),
		"--authorization-mode", "RBAC", "--endpoint-reconciler-type", "none",
		"--service-account-key-file", file("tls.key"), "--service-account-signing-key-file", file("tls.key"), "--service-account-issuer", c.server,
		// A Service's address is then a loopback one, and its webhook is looked up
		// among endpoints, of which there are none: no call leaves this machine.
		"--service-cluster-ip-range", "127.1.0.0/16", "--enable-aggregator-routing",
		"--enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	c.shell = c.as("admin")
	eventually(t, "the API server", func() error { _, _, err := c.try("kubectl", "get", "--raw", "/readyz"); return err })
	start(t, nil, "kube-controller-manager", "--kubeconfig", c.kubeconfig("admin"), "--secure-port", "0", "--leader-elect=false",
		"--controllers", "clusterrole-aggregation,namespace,garbagecollector,serviceaccount")
	for _, namespace := range namespaces {
		c.run("kubectl", "create", "namespace", namespace)
	}
	c.run("kubectl", "apply", "-f", "testdata/stand-ins.yaml")
	c.awaitCRDs()
	eventually(t, "the admin role", func() error {
		return want(strings.Contains(c.run(words("kubectl get clusterrole admin -o json")...), "deployments/status"), "it is not aggregated")
	})
	return c
}

func want(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// portsTried counts through ports below those that the system gives to outgoing
// connections, so that nothing takes one between the check and its use.
var portsTried atomic.Int32

func freePort(t *testing.T) string {
	t.Helper()
	const first, count = 20_000, 10_000
	for range count {
		port := strconv.Itoa(first + (os.Getpid()*100+int(portsTried.Add(1)))%count)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			fixture.Must(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

// process runs until it is stopped or its test ends.
type process struct {
	cmd *exec.Cmd
	log string
}

func start(t *testing.T, env []string, args ...string) process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	fixture.Must(t, err)
	p := process{exec.Command(args[0], args[1:]...), log.Name()}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), env...), log, log
	fixture.Must(t, p.cmd.Start())
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
		_ = log.Close()
		if text := fixture.Read(t, p.log); t.Failed() {
			t.Logf("%s:\n%s", args[0], text[max(0, len(text)-1500):])
		}
	})
	return p
}

// stop lets a controller give up its lease.
func (p process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	timer := time.AfterFunc(30*time.Second, func() { _ = p.cmd.Process.Kill() })
	defer timer.Stop()
	_ = p.cmd.Wait()
}

// in returns the cluster for use in a subtest.
func (c cluster) in(t *testing.T) cluster { c.t = t; return c }

func (c cluster) kubeconfig(token string) string {
	path := filepath.Join(c.t.TempDir(), "kubeconfig")
	fixture.Must(c.t, clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{"e2e": {Server: c.server, CertificateAuthorityData: c.certificate}},
		AuthInfos:      map[string]*api.AuthInfo{"e2e": {Token: token}},
		Contexts:       map[string]*api.Context{"e2e": {Cluster: "e2e", AuthInfo: "e2e"}},
		CurrentContext: "e2e",
	}, path))
	return path
}

// as returns the shell of whoever holds the token.
func (c cluster) as(token string) shell {
	return shell{t: c.t, env: []string{"KUBECONFIG=" + c.kubeconfig(token), "KUBECACHEDIR=" + filepath.Join(c.home, "cache")}}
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
	client, err := kubernetes.NewForConfig(&rest.Config{
		Host: c.server, BearerToken: "admin", TLSClientConfig: rest.TLSClientConfig{CAData: c.certificate},
		Impersonate: rest.ImpersonationConfig{UserName: "system:serviceaccount:" + home + ":" + account},
	})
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
