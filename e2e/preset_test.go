//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const pathStyle = "values: [{path: aws.endpoint_use_path_style, default: false, flag: --aws-endpoint-use-path-style}]\n"

// ackCheckouts returns the repositories that BUNDLE_GEN_ACK lists, or else our stand-in for one.
func ackCheckouts(t *testing.T) []string {
	t.Helper()
	paths := filepath.SplitList(os.Getenv("BUNDLE_GEN_ACK"))
	if len(paths) == 0 {
		return []string{fixture.Root("e2e", "testdata", "ack")}
	}
	return paths
}

// movedOver follows docs/ack.md in a copy of a checkout.
func movedOver(t *testing.T, checkout string) string {
	t.Helper()
	files := fixture.Tree(t, checkout)
	for path := range files {
		if strings.HasPrefix(path, ".git/") || strings.HasPrefix(path, "test/") {
			delete(files, path)
		}
	}
	dir := fixture.Folder(t, files)
	on(t).run("bundle-gen", "init", dir)
	if strings.Contains(files["helm/values.yaml"], "endpoint_use_path_style") {
		fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+pathStyle)
	}
	on(t).run("bundle-gen", "generate", "--force", dir)
	fixture.Must(t, os.RemoveAll(dir+"/helm/crds"))
	return dir
}

// likeS3 is our own service, with the names and rules of the corpus's.
func likeS3(t *testing.T) string {
	t.Helper()
	install := fixture.Parse(t, []byte(fixture.Read(t, fixture.Corpus(t, "ack-s3"))))
	markers := "package resource\n\n"
	for _, rule := range fixture.At(install.Get(t, "ClusterRole/ack-s3-controller"), "rules") {
		join := func(key string) string { return strings.Join(fixture.Strings(rule, key), ";") }
		markers += fmt.Sprintf("// +kubebuilder:rbac:groups=%q,resources=%s,verbs=%s\n", join("apiGroups"), join("resources"), join("verbs"))
	}
	dir := fixture.Service(t, "preset")
	types, _, _ := strings.Cut(fixture.Read(t, dir, "apis/v1alpha1/types.go"), "// JarRack")
	fixture.Write(t, dir+"/apis/v1alpha1/types.go", strings.NewReplacer("pantry", "s3", "Jar", "Bucket").Replace(types))
	fixture.Write(t, dir+"/pkg/resource/registry.go", markers)
	fixture.Write(t, dir+"/bundle-gen.yaml", "apiVersion: bundle-gen/v1\nname: s3\npreset: ack\n"+pathStyle)
	on(t).run("bundle-gen", "generate", "--version", "v1.10.0", dir)
	return dir
}

// stored drops what the API server reads as absent, and the keys given.
func stored(value any, without ...string) any {
	switch v := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, child := range v {
			_, isText := child.(string)
			if child != nil && (key != "value" || child != "") && (!isText || !slices.Contains(without, key)) {
				kept[key] = stored(child, without...)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(v))
		for i := range v {
			kept[i] = stored(v[i], without...)
		}
		return kept
	}
	return value
}

// sameAsACK compares two installs field for field, but for these differences of
// docs/ack.md: the CRDs, the Roles' dead rules, and a cache role that is not needed.
func sameAsACK(t *testing.T, what string, ours, theirs fixture.Install, needsCache bool) {
	t.Helper()
	ours = ours.Without("CustomResourceDefinition")
	theirs = slices.DeleteFunc(theirs.Without("CustomResourceDefinition"), func(o fixture.Object) bool {
		return !needsCache && strings.HasSuffix(o.GetName(), "-namespaces-cache")
	})
	for _, role := range theirs.OfKind("Role") {
		var live []any
		for _, rule := range fixture.At(role, "rules") {
			resources := slices.DeleteFunc(fixture.At(rule, "resources"), func(r any) bool {
				return r == "namespaces" || strings.HasPrefix(r.(string), "iamroleselectors")
			})
			if rule.(map[string]any)["resources"] = resources; len(resources) > 0 {
				live = append(live, rule)
			}
		}
		role.Object["rules"] = live
	}
	fixture.Equal(t, what, ours.Keys(), theirs.Keys())
	for _, o := range theirs {
		if our := ours.Find(fixture.Key(o)); our != nil {
			fixture.Equal(t, what+": "+fixture.Key(o), stored(our.Object), stored(o.Object))
		}
	}
}

func sameKustomization(t *testing.T, what string, ours, theirs fixture.Install) {
	t.Helper()
	for _, role := range theirs.OfKind("Role") {
		role.SetNamespace("ack-system") // the reader and the writer follow the install
	}
	sameAsACK(t, what, ours, theirs, false)
}

func TestPresetRendersWhatACKDoes(t *testing.T) {
	t.Parallel()
	dir := likeS3(t)
	renders := filepath.Join(filepath.Dir(fixture.Corpus(t, "ack-s3")), "..", "ack", "chart-renders")
	for name, needsCache := range map[string]bool{"plain": true, "tuned": true, "namespaced": false} {
		for _, helm := range helms {
			ours := on(t).objects(helm, "template", "ack-s3", dir+"/helm", "-n", "ops", "-f", filepath.Join(renders, name+".values.yaml"))
			sameAsACK(t, helm+" "+name, ours, fixture.Parse(t, []byte(fixture.Read(t, renders, name+".yaml"))), needsCache)
		}
	}
	on(t).run("helm", "lint", "--strict", dir+"/helm", "-f", filepath.Join(renders, "..", "s3.values.yaml"))
	sameKustomization(t, "kustomize", on(t).objects("kustomize", "build", dir+"/config/default"), fixture.Parse(t, []byte(fixture.Read(t, fixture.Corpus(t, "ack-s3")))))
}

// ackSettings reach each value of ACK's chart that the corpus's files leave alone.
var ackSettings = map[string]bool{
	"it": true,
	"my-s3-chart.x --set nameOverride=other,metrics.service.create=true,metrics.service.type=ExternalName":                     true,
	strings.Repeat("r", 53) + " --set installScope=namespace,watchNamespace=a\\,b,role.labels.a=b,leaderElection.enabled=true": true,
	"it --set installScope=namespace": false,
	"it --set installScope=namespace,watchNamespace=a,serviceAccount.create=false,serviceAccount.name=":                           false,
	"it --set watchNamespace=a,enableCARM=false,enableCrossNamespace=false,retired.key=1,global.imageRegistry=a,aws.account_id=2": false,
	"it --set aws.identity_endpoint_url=https://sts,aws.allow_unsafe_aws_endpoint_urls=true,aws.credentials.secretName=login":     true,
	"it --set reconcile.defaultResyncPeriod=0,reconcile.defaultMaxConcurrentSyncs=0,reconcile.resources=null,featureGates=null":   true,
	"it --set deployment.containerPort=9,deployment.hostNetwork=true,deployment.dnsPolicy=None,deployment.replicas=0":             true,
	"it --set deployment.affinity.a.b=c,deployment.nodeSelector.a=b,resources.limits.cpu=2,leaderElection.namespace=unused":       true,
	"it --set image.repository=mirror/app@sha256,image.tag=0abc":                                                                  true,
}

func TestPresetOnACKsRepositories(t *testing.T) {
	t.Parallel()
	for _, checkout := range ackCheckouts(t) {
		t.Run(filepath.Base(checkout), func(t *testing.T) {
			dir, sh := movedOver(t, checkout), on(t)
			for args, needsCache := range ackSettings {
				release, values, _ := strings.Cut(args, " ")
				render := func(root string) fixture.Install {
					return sh.objects(words("helm template -n ops", release, []string{root + "/helm"}, values)...)
				}
				sameAsACK(t, args, render(dir), render(checkout), needsCache)
			}
			ours, theirs := sh.objects("kustomize", "build", dir+"/config/default"), sh.objects("kustomize", "build", checkout+"/config/default")
			sameKustomization(t, "kustomize", ours, theirs)
			fixture.Equal(t, "CRDs", ours.OfKind("CustomResourceDefinition").Keys(), theirs.OfKind("CustomResourceDefinition").Keys())
			for _, crd := range theirs.OfKind("CustomResourceDefinition") {
				our := ours.Get(t, fixture.Key(crd))
				fixture.Equal(t, crd.GetName(), stored(our.Object["spec"], "description"), stored(crd.Object["spec"], "description"))
			}
		})
	}
}

func TestPresetChartGrantsWhatTheRuntimeNeeds(t *testing.T) {
	t.Parallel()
	dir := fixture.Service(t, "preset")
	c := startCluster(t)
	c.run("bundle-gen", "generate", dir)
	const gate = "enableCARM=false,featureGates.IAMRoleSelector=true"
	rights := map[string][]bool{
		`enableCARM=true`: {false, false}, `watchNamespace=a`: {false, false}, `watchNamespace=a\,b,enableCARM=false`: {false, false},
		`watchNamespace=a\,b`: {true, false}, gate: {true, true}, `watchNamespace=a\,b,` + gate: {true, true},
	}
	for _, values := range slices.Sorted(maps.Keys(rights)) {
		c.run("helm", "upgrade", "--install", "it", dir+"/helm", "-n", "ops", "--set", "installScope=namespace,"+values)
		eventually(t, values, func() error {
			wide := c.rules("ops", "ack-pantry-controller", "elsewhere")
			got := []bool{fixture.Can(wide, "watch", "", "namespaces"), fixture.Can(wide, "watch", "services.k8s.aws", "iamroleselectors")}
			return wantEqual(got, rights[values])
		})
	}
	notes := c.run(words("helm upgrade it -n ops", []string{dir + "/helm"}, "--set watchNamespace=a,featureGates.IAMRoleSelector=true,leaderElection.enabled=true,leaderElection.namespace=b")...)
	for _, warning := range []string{"watchNamespace is ignored", "aws.region is empty", "both enableCARM and"} {
		if !strings.Contains(notes, warning) {
			t.Errorf("no %q in:\n%s", warning, notes)
		}
	}
	for namespace, holds := range map[string]bool{"b": true, "ops": false} {
		fixture.Equal(t, "the lease in "+namespace, fixture.Can(c.rules("ops", "ack-pantry-controller", namespace), "update", "coordination.k8s.io", "leases"), holds)
	}
}

func wantEqual(got, wanted []bool) error {
	return want(slices.Equal(got, wanted), "got %v, want %v", got, wanted)
}

func TestUpgradeFromACKsChart(t *testing.T) {
	t.Parallel()
	checkout, base := ackCheckouts(t)[0], startCluster(t)
	for _, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			dir, c := movedOver(t, checkout), base.in(t)
			upgrade := func(root string, more ...any) string {
				return c.run(words(helm, "upgrade --install ack", []string{root + "/helm"}, "-n ops --set aws.region=eu-west-1,metrics.service.create=true", words(more...))...)
			}
			get := func(what string) *unstructured.Unstructured {
				return c.objects(words("kubectl get -n ops -o json", what)...)[0]
			}
			upgrade(checkout)
			c.awaitCRDs()
			c.apply("{apiVersion: s3.services.k8s.aws/v1alpha1, kind: Bucket, metadata: {name: kept, namespace: ops}, spec: {name: kept}}")
			bucket := get("bucket kept").GetUID()

			upgrade(dir, "--reuse-values")
			notes := upgrade(dir)
			fixture.Equal(t, "the Deployment's generation", get("deployment ack-s3-chart").GetGeneration(), int64(1))
			_, adopt, found := strings.Cut(notes, "To take them over:\n  helm")
			if adopt, _, _ = strings.Cut(adopt, "\n"); !found {
				t.Fatalf("no step that adopts the CRDs in:\n%s", notes)
			}
			c.run("sh", "-c", `CHART=$0; `+helm+adopt, dir+"/helm")

			types := filepath.Join(dir, "apis", "v1alpha1", "bucket.go")
			fixture.Write(t, types, strings.Replace(fixture.Read(t, types), "type BucketSpec struct {", "type BucketSpec struct {\nBrandNew *string `json:\"brandNew,omitempty\"`", 1))
			c.run("bundle-gen", "generate", dir)
			upgrade(dir)
			fixture.Equal(t, "the new field", fixture.Strings(get("crd buckets.s3.services.k8s.aws"), "spec versions schema openAPIV3Schema properties spec properties brandNew type"), []string{"string"})

			upgrade(dir, "--set installScope=namespace")
			fixture.Equal(t, "cluster-scoped objects", c.run(words("kubectl get clusterroles,clusterrolebindings -l app.kubernetes.io/instance=ack -o name")...), "")
			fixture.Equal(t, "the Bucket", get("bucket kept").GetUID(), bucket)
			fixture.Equal(t, "its controller's rights", fixture.Can(c.rules("ops", "ack-s3-controller", "ops"), "update", "s3.services.k8s.aws", "buckets"), true)

			c.run(words(helm, "uninstall ack -n ops")...)
			c.run("kubectl", "delete", "-f", checkout+"/helm/crds")
		})
	}
}
