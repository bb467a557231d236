package generator_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	goConfig  = "apiVersion: bundle-gen/v1\nname: app\nimage: example.com/app\n" + watchEnv
	podMarker = "// +kubebuilder:rbac:groups=core,resources=pods,verbs=get;list\n"
	thingAPI  = `// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Thing struct {
	metav1.TypeMeta   ` + "`json:\",inline\"`" + `
	metav1.ObjectMeta ` + "`json:\"metadata,omitempty\"`" + `
	// +kubebuilder:validation:Maximum=3
	Size int ` + "`json:\"size\"`" + `
}
`
	webhookMarker = "// +kubebuilder:webhook:name=v.example.com,path=/new,mutating=false,failurePolicy=fail,sideEffects=None,groups=example.com,resources=things,verbs=create,versions=v1,admissionReviewVersions=v1\n"
)

func goService(t *testing.T, markers string, manifests ...string) string {
	t.Helper()
	files := map[string]string{"api/v1/types.go": thingAPI, "c/c.go": "package c\n\n" + markers, "bundle-gen.yaml": goConfig + "sources: {go: [./...]}\n"}
	if len(manifests) > 0 {
		files["install.yaml"] = stream(append(manifests, account, controller)...)
		files["bundle-gen.yaml"] = goConfig + "sources: {go: [./...], manifests: [install.yaml]}\n"
	}
	return fixture.Folder(t, files)
}

func TestMarkersAlone(t *testing.T) {
	dir := fixture.Service(t, "markers")
	wide := render(t, dir, clusterWide)
	fixture.Equal(t, "the Role in shared", rulesOf(t, wide, "Role/shared/loom"), list("/configmaps:get"))
	fixture.Equal(t, "the ClusterRole of that name", rulesOf(t, wide, "ClusterRole/loom"), list("loom.example.com/cloths:get,list,watch", "loom.example.com/cloths/status:update"))
	for _, install := range []fixture.Install{wide, render(t, dir, inOps("shared"))} {
		if !fixture.Can(install.Rules(t, "loom", "shared"), "get", "", "configmaps") {
			t.Error("the Role in shared is not bound")
		}
		fixture.Equal(t, "dangling references", install.Dangling(), []string(nil))
		cloths := install.Get(t, "CustomResourceDefinition/cloths.loom.example.com")
		fixture.Equal(t, "the hub's conversion", fixture.Strings(cloths, "spec conversion webhook clientConfig service path"), list("/convert"))
		fixture.Equal(t, "annotations", cloths.GetAnnotations(), map[string]string{"cert-manager.io/inject-ca-from": "ops/loom-webhook"})
	}
}

func TestMarkersWinForWhatTheyDescribe(t *testing.T) {
	install := render(t, goService(t, podMarker+webhookMarker,
		strings.Replace(crd("things", "Thing", "Namespaced"), "metadata: {", "metadata: {labels: {kept: 'yes'}, ", 1),
		role("x-manager-role", secrets), binding("x", "ClusterRole/x-manager-role", ourSubject), webService,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: checks}, webhooks: [{name: v.example.com,
  objectSelector: {matchLabels: {kept: 'yes'}}, rules: [], clientConfig: {caBundle: `+encodedCertificate(t)+`, service: {name: web, namespace: home, path: /old}}}]}`), clusterWide)
	fixture.Equal(t, "objects", install.Keys(), list("ClusterRole/x-manager-role", "ClusterRoleBinding/x", "CustomResourceDefinition/things.example.com",
		"Deployment/ops/app", "Service/ops/web", "ServiceAccount/ops/app", "ValidatingWebhookConfiguration/checks"))
	fixture.Equal(t, "rules", rulesOf(t, install, "ClusterRole/x-manager-role"), list("/pods:get,list"))
	things, checks := install.Get(t, "CustomResourceDefinition/things.example.com"), install.Get(t, "ValidatingWebhookConfiguration/checks")
	fixture.Equal(t, "the CRD's labels", things.GetLabels(), map[string]string{"kept": "yes"})
	fixture.Equal(t, "the CRD's schema", fixture.Strings(things, "spec versions schema openAPIV3Schema required"), list("size"))
	for path, want := range map[string]string{"rules resources": "things", "clientConfig service path": "/new", "clientConfig service name": "web", "objectSelector matchLabels kept": "yes"} {
		fixture.Equal(t, path, fixture.Strings(checks, "webhooks "+path), list(want))
	}
}

func TestMarkersFindTheirRole(t *testing.T) {
	auth := list(role("auth", rule("authentication.k8s.io", "tokenreviews", "create")), binding("auth", "ClusterRole/auth", ourSubject))
	for key, manifests := range map[string][]string{
		"ClusterRole/alike":    list(role("alike", pods), binding("b", "ClusterRole/alike", ourSubject)),
		"ClusterRole/app-role": list(binding("b", "ClusterRole/app-role", ourSubject)),
		"ClusterRole/app":      nil,
	} {
		install := render(t, goService(t, podMarker, append(manifests, auth...)...), clusterWide)
		fixture.Equal(t, key, rulesOf(t, install, key), list("/pods:get,list"))
		fixture.Equal(t, key+": roles and bindings", len(rbacKeys(install)), 4)
		fixture.Equal(t, key+": dangling references", install.Dangling(), []string(nil))
	}
}

func TestAPIInAModuleOfItsOwn(t *testing.T) {
	dir := goService(t, podMarker)
	fixture.Module(t, filepath.Join(dir, "api"), "example.com/service/api")
	for _, sources := range []string{"[./api/..., ./c]", "[api/v1, c]", "[./...]"} {
		fixture.Write(t, filepath.Join(dir, "bundle-gen.yaml"), goConfig+"sources: {go: "+sources+"}\n")
		render(t, dir, clusterWide).Get(t, "CustomResourceDefinition/things.example.com")
	}
}

func TestOnlyWhatAnAPIsTypesUseMustBeThere(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=readonly")
	const missing = "import _ \"example.com/service/missing\"\n\n"
	dir := goService(t, missing+podMarker)
	fixture.Equal(t, "rules", rulesOf(t, render(t, dir, clusterWide), "ClusterRole/app"), list("/pods:get,list"))
	fixture.Write(t, dir+"/api/v1/more.go", "package v1\n\nimport \"example.com/service/missing\"\n\ntype More missing.Type\n")
	failsCleanly(t, dir, "example.com/service/missing")
}

func TestLongNamesFitAndStayDistinct(t *testing.T) {
	dir := fixture.Service(t, "markers")
	name := "3" + strings.Repeat("x", 59)
	fixture.Write(t, dir+"/bundle-gen.yaml", strings.Replace(fixture.Read(t, dir, "bundle-gen.yaml"), "name: loom", "name: "+name, 1))
	install := render(t, dir, generator.RenderOptions{CreateNamespace: true})
	fixture.Equal(t, "distinct objects", len(slices.Compact(install.Keys())), len(install))
	fixture.Equal(t, "dangling references", install.Dangling(), []string(nil))
	for _, o := range install.OfKind("Service", "Namespace") {
		if len(o.GetName()) > 63 || o.GetKind() == "Service" && o.GetName()[0] == '3' {
			t.Errorf("invalid name: %s", fixture.Key(o))
		}
	}
}

func TestBadGo(t *testing.T) {
	for code, message := range map[string]string{
		"func broken( {\n": "c.go:3: expected ')', found '{'; this Go does not parse",
		"// +kubebuilder:rbac:group=core,resources=pods,verbs=get\n":             `c.go:3: unknown argument "group"`,
		"// +kubebuilder:rbac:groups=core,namespace=,resources=pods,verbs=get\n": "c.go:3: bad marker: namespace= is empty",
		"// +kubebuilder:rbac:groups=core,resources=pods,verbs=get,namespace=\n": "c.go:3: ",
		"// +kubebuilder:rbac:resources=pods,verbs=get\n":                        "c.go:3: bad marker: a rule needs groups",
		"// +kubebuilder:rbac groups=core,resources=pods,verbs=get\n":            "c.go:3: bad marker",
		strings.Replace(podMarker, "rbac", "rbca", 1):                            "c.go:3: bad marker: it looks like an RBAC or webhook marker",
		podMarker + "func Reconcile() {}\n":                                      "c.go:3: this marker is inside a declaration or directly above one",
		podMarker + "type Reconciler struct{}\n":                                 "c.go:3: this marker is inside a declaration or directly above one",
		"func f() {\n" + podMarker + "}\n":                                       "c.go:4: this marker is inside a declaration or directly above one",
		strings.Replace(webhookMarker, "=None", "=Some", 1):                      "c.go:3: bad marker: a webhook needs sideEffects",
	} {
		failsCleanly(t, goService(t, code), message)
	}
	dir := goService(t, podMarker)
	fixture.Write(t, dir+"/api/v1/types.go", strings.Replace(thingAPI, "Maximum=3", "Maximum=three", 1))
	failsCleanly(t, dir, "types.go:9: ")
	for sources, message := range map[string]string{"./nowhere/...": "bundle-gen.yaml:5: source ./nowhere/...: no such folder", "./api": "source ./api: it matches no Go package"} {
		fixture.Write(t, dir+"/bundle-gen.yaml", goConfig+"sources: {go: ["+sources+"]}\n")
		failsCleanly(t, dir, message)
	}
}

// TestSameAsControllerGen compares with controller-gen itself, on our own services and
// on the checkouts that BUNDLE_GEN_CHECKOUTS lists.
func TestSameAsControllerGen(t *testing.T) {
	bin := t.TempDir() // `go tool` would ignore GOFLAGS' -trimpath, and so share nothing with this test's build
	fixture.Must(t, exec.Command("go", "build", "-C", fixture.Root("hack", "bench", "controller-gen"), "-o", bin, "tool").Run())
	checkouts := filepath.SplitList(os.Getenv("BUNDLE_GEN_CHECKOUTS"))
	if len(checkouts) == 0 {
		t.Log("only our own services; BUNDLE_GEN_CHECKOUTS can list controllers' checkouts")
	}
	for _, checkout := range append(checkouts, fixture.Root("examples", "widget-controller"), fixture.Large(t, 2)) {
		t.Run(filepath.Base(checkout), func(t *testing.T) {
			out := t.TempDir()
			cmd := exec.Command(filepath.Join(bin, "controller-gen"), "crd:allowDangerousTypes=true", "rbac:roleName=r", "paths=./...", "output:dir="+out)
			cmd.Dir = checkout
			if text, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, text)
			}
			theirs := fixture.Parse(t, []byte(strings.Join(slices.Collect(maps.Values(fixture.Tree(t, out))), "")))
			dir := fixture.Folder(t, map[string]string{"bundle-gen.yaml": goConfig + "sources: {go: ['" + checkout + "/...']}\n"})
			ours := render(t, dir, clusterWide)
			generate(t, dir)

			fixture.Equal(t, "CRDs", ours.OfKind("CustomResourceDefinition").Keys(), theirs.OfKind("CustomResourceDefinition").Keys())
			for name, text := range fixture.Tree(t, out) {
				if name == "role.yaml" {
					continue
				}
				_, got, _ := strings.Cut(fixture.Read(t, dir, "deploy/kustomize/crd", name), "\n")
				if strings.Contains(got, "\n  conversion:") { // controller-gen leaves that to a patch
					_, got, _ = strings.Cut(got, "\n  group:")
					_, text, _ = strings.Cut(text, "\n  group:")
				}
				text = strings.Replace(text, "    controller-gen.kubebuilder.io/version: v0.23.0\n", "", 1)
				fixture.Equal(t, "the bytes of "+name, got, strings.Replace(text, "  annotations:\n  name:", "  name:", 1))
			}
			want := append(theirs, fixture.Parse(t, []byte(stream(binding("b", "ClusterRole/r", ourSubject))))...).Rules(t, "app", "")
			if got := ours.Rules(t, "app", ""); len(want) == 0 || len(fixture.Beyond(got, want))+len(fixture.Beyond(want, got)) > 0 {
				t.Errorf("got the rules %v, want %v", got, want)
			}
		})
	}
}
