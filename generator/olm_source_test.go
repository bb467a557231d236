package generator_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func withConfig(text string) generator.RenderOptions {
	return generator.RenderOptions{Config: "-", Stdin: strings.NewReader(text)}
}

func extension(namespace, config string) string {
	return fmt.Sprintf("apiVersion: olm.operatorframework.io/v1\nkind: ClusterExtension\nspec:\n  namespace: %s\n%s", namespace, config)
}

func inline(config string) string { return "  config: {configType: Inline, inline: " + config + "}\n" }

// asOLMHasIt undoes the differences that docs/olm.md lists, other than those in RBAC.
func asOLMHasIt(t *testing.T, o fixture.Object) map[string]any {
	t.Helper()
	o = o.DeepCopy()
	delete(o.Object, "status")
	for _, path := range [][]string{{"metadata", "creationTimestamp"}, {"metadata", "annotations", "bundle-gen/watches"}, {"metadata", "annotations", "cert-manager.io/inject-ca-from"}} {
		unstructured.RemoveNestedField(o.Object, path...)
	}
	if len(o.GetAnnotations()) == 0 {
		o.SetAnnotations(nil)
	}
	for _, found := range fixture.At(o, "spec", "template", "metadata", "annotations") {
		annotations := found.(map[string]any)
		maps.DeleteFunc(annotations, func(key string, _ any) bool {
			return !strings.HasPrefix(key, "olm.") && !strings.HasPrefix(key, "kubectl.")
		})
		for _, env := range fixture.At(o, "spec", "template", "spec", "containers", "env") {
			env := env.(map[string]any)
			for _, from := range fixture.Strings(env, "valueFrom fieldRef fieldPath") {
				env["value"] = map[string]any{"metadata.namespace": o.GetNamespace(), "metadata.annotations['olm.targetNamespaces']": annotations["olm.targetNamespaces"]}[from]
				delete(env, "valueFrom")
			}
		}
	}
	// The reference renders had no certificate provider, so they lack the volume that OLM adds with one.
	for _, holder := range slices.Concat(fixture.At(o, "spec", "template", "spec"), fixture.At(o, "spec", "template", "spec", "containers")) {
		for _, key := range list("volumes", "volumeMounts") {
			if items, ok := holder.(map[string]any)[key].([]any); ok {
				holder.(map[string]any)[key] = slices.DeleteFunc(items, func(item any) bool {
					return fixture.Strings(item, "name")[0] == "apiservice-cert"
				})
			}
		}
	}
	return o.Object
}

func TestBundlesRenderAsUnderOLM(t *testing.T) {
	corpus := filepath.Join(filepath.Dir(fixture.Corpus(t, fixture.Operators[0].Name)), "..", "olm")
	references, err := filepath.Glob(filepath.Join(corpus, "*", "*.yaml"))
	if fixture.Must(t, err); len(references) == 0 {
		t.Fatal("no reference render in", corpus)
	}
	for _, reference := range references {
		t.Run(filepath.Base(reference), func(t *testing.T) {
			theirs := fixture.Parse(t, []byte(fixture.Read(t, reference)))
			workload := theirs.OfKind("Deployment")[0]
			home, account := workload.GetNamespace(), fixture.Strings(workload, "spec template spec serviceAccountName")[0]
			watched, config := fixture.Strings(workload, "spec template metadata annotations olm.targetNamespaces")[0], ""
			if watched != "" {
				config = inline("{watchNamespace: " + watched + "}")
			}
			dir := readBack(t, filepath.Join(filepath.Dir(reference), "bundle"))
			generate(t, dir)
			ours := render(t, dir, withConfig(extension(home, config)))

			for _, namespace := range []string{"", home, watched, "elsewhere"} {
				all := func(in fixture.Install) []rbacv1.PolicyRule {
					return append(in.Rules(t, account, ""), in.Rules(t, account, namespace)...)
				}
				fixture.Equal(t, "rights lost in "+namespace, len(fixture.Beyond(all(theirs), all(ours))), 0)
				for _, gained := range fixture.Beyond(all(ours), all(theirs)) {
					if namespace != home || gained.Resources[0] != "leases" {
						t.Errorf("gained in %q: %v", namespace, gained)
					}
				}
			}
			// Roles and bindings have other names, and are compared by their rights above.
			compared := func(in fixture.Install) fixture.Install {
				in = in.Without("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "Certificate", "Issuer")
				if len(theirs.OfKind("CustomResourceDefinition")) == 0 {
					in = in.Without("CustomResourceDefinition")
				}
				for _, o := range in.OfKind("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration") {
					o.SetNamespace("")
				}
				return in
			}
			ours, theirs = compared(ours), compared(theirs)
			fixture.Equal(t, "objects", ours.Keys(), theirs.Keys())
			for _, o := range theirs {
				fixture.Equal(t, fixture.Key(o), asOLMHasIt(t, ours.Get(t, fixture.Key(o))), asOLMHasIt(t, o))
			}
		})
	}
}

// bundleWith writes a small bundle, whose CSV has these further fields in its spec.
func bundleWith(t *testing.T, modes []string, spec string) string {
	t.Helper()
	var supported []string
	for _, mode := range modes {
		supported = append(supported, "{type: "+mode+", supported: true}")
	}
	return fixture.Folder(t, map[string]string{
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nsources: {olm: b}\n",
		"b/manifests/csv.yaml": `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: small.v1.0.0}
spec:
  version: 1.0.0
  installModes: [` + strings.Join(supported, ", ") + `]
  install:
    spec:
      permissions: [{rules: [` + rule("", "pods nodes", "list") + `]}]
      deployments: [{name: small, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c, env: [{name: A, value: old}]}]}}}}]
` + spec,
	})
}

func TestWatchNamespaceInEveryOffer(t *testing.T) {
	const all, own, single, refused = "AllNamespaces", "OwnNamespace", "SingleNamespace", "refused"
	configs := []string{"", inline("{watchNamespace: null}"), inline("{watchNamespace: ops}"), inline("{watchNamespace: a}")}
	for modes, want := range map[string][]string{
		"":                             {refused, refused, refused, refused},
		all:                            {"", refused, refused, refused},
		own:                            {refused, refused, "ops", refused},
		single:                         {refused, refused, refused, "a"},
		own + " " + single:             {refused, refused, "ops", "a"},
		all + " " + own:                {"", "", "ops", refused},
		all + " " + single:             {"", "", refused, "a"},
		all + " " + own + " " + single: {"", "", "ops", "a"},
	} {
		dir := bundleWith(t, append(strings.Fields(modes), "MultiNamespace"), "")
		var got []string
		for _, config := range configs {
			result, err := generator.Render(t.Context(), dir, withConfig(extension("ops", config)))
			if err != nil {
				contains(t, err.Error(), "this bundle offers "+strings.Join(append(strings.Fields(modes), "MultiNamespace: "), ", "))
				got = append(got, refused)
				continue
			}
			install := fixture.Parse(t, result.YAML)
			got = append(got, fixture.Strings(install.Get(t, "Deployment/ops/small"), "spec template metadata annotations olm.targetNamespaces")...)
			// OLM's Role would hold the rule for nodes, to no effect.
			fixture.Equal(t, "cluster-wide rights", len(install.Rules(t, "small", "")) > 0, got[len(got)-1] == "")
		}
		fixture.Equal(t, modes, got, want)
	}
}

func TestInlineConfigAgreesWithItsSchema(t *testing.T) {
	dir := service(t, withOLM, controller)
	generate(t, dir)
	schema, err := jsonschema.NewCompiler().Compile(dir + "/deploy/olm/config.schema.json")
	fixture.Must(t, err)
	for config, message := range map[string]string{
		"{watchNamespace: a}":     "",
		"{watchNamespace: null}":  "",
		`{watchNamespace: ""}`:    `invalid namespace ""`,
		`{watchNamespace: "a,b"}`: `invalid namespace "a,b"`,
		"{watchNamespace: [a]}":   "must be one name as a string",
		"{watchNamespace: 1}":     "must be one name as a string",
		"{}":                      "refuses an empty inline config",
		"a":                       "must be an object",
		"[a]":                     "must be an object",
		"{watchNamespaces: a}":    `unknown field "watchNamespaces"; did you mean "watchNamespace"?`,
		"{watchNamespace: " + strings.Repeat("a", 64) + "}": "at most 63",
		"{deploymentConfig: {replicas: 1}}":                 `unknown field "replicas"`,
		"{deploymentConfig: {env: [{value: a}]}}":           "needs a name",
		"{deploymentConfig: {env: [{name: a}]}}":            "",
	} {
		for _, text := range []string{config, extension("ops", inline(config))} {
			_, err := generator.Render(t.Context(), dir, withConfig(text))
			if contains(t, fmt.Sprint(err), message); message == "" {
				fixture.Must(t, err)
			}
		}
		var value any
		fixture.Must(t, yaml.Unmarshal([]byte(config), &value))
		fixture.Equal(t, "the schema accepts "+config, schema.Validate(value) == nil, message == "")
	}
	for text, message := range map[string]string{
		extension("ops", "  config: {configType: Inline}"):                            "needs `configType: Inline` and an inline config",
		extension("ops", "  config: {configType: File, inline: {watchNamespace: a}}"): "needs `configType: Inline`",
		extension("ops", "  watchNamespace: a"):                                       `unknown field "watchNamespace"`,
		extension("Ops", ""):                                                          `standard input:4: spec.namespace: invalid namespace "Ops"`,
	} {
		_, err := generator.Render(t.Context(), dir, withConfig(text))
		contains(t, fmt.Sprint(err), message)
	}
	examples := fixture.Tree(t, dir+"/deploy/olm/examples")
	fixture.Equal(t, "examples", slices.Sorted(maps.Keys(examples)), list("all-namespaces.yaml", "own-namespace.yaml", "single-namespace.yaml"))
	for file, want := range map[string]generator.RenderOptions{"all": {}, "own": {InstallScope: "namespace"}, "single": {InstallScope: "namespace", WatchNamespaces: list("watched")}} {
		fixture.Parity(t, file, render(t, dir, withConfig(examples[file+"-namespace.yaml"]+examples[file+"-namespaces.yaml"])), render(t, dir, want))
	}
}

func TestDeploymentConfig(t *testing.T) {
	install := render(t, bundleWith(t, list("AllNamespaces"), ""), withConfig(
		"deploymentConfig: {env: [{name: B, value: b}, {name: A, value: new}], nodeSelector: {disk: fast}, annotations: {team: a, olm.targetNamespaces: x}, affinity: {}}"))
	fixture.Equal(t, "settings", settings(t, install, "Deployment/small-system/small", "c"), list("A=new", "B=b"))
	for path, want := range map[string]string{"spec nodeSelector disk": "fast", "metadata annotations team": "a", "metadata annotations olm.targetNamespaces": ""} {
		fixture.Equal(t, path, fixture.Strings(install.OfKind("Deployment")[0], "spec template "+path), list(want))
	}
}

func TestBadBundles(t *testing.T) {
	all := list("AllNamespaces")
	failsCleanly(t, bundleWith(t, nil, ""), "csv.yaml:6: the bundle supports no install mode")
	for spec, message := range map[string]string{
		"customresourcedefinitions: {owned: [{name: pots.example.com}]}":    "csv.yaml:11: the bundle owns the CRD pots.example.com, which its manifests/ lacks",
		"customresourcedefinitions: {required: [{name: pots.example.com}]}": "depends on pots.example.com",
		"apiservicedefinitions: {owned: [{name: a}]}":                       "owns an APIService",
		"webhookdefinitions: [{generateName: a, deploymentName: b}]":        `the Deployment "b", which the bundle lacks`,
		"keywords: a": "malformed",
	} {
		failsCleanly(t, bundleWith(t, all, "  "+spec), message)
	}
	for file, row := range map[string][2]string{
		"manifests/two.yaml":         {"{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion}", "a second ClusterServiceVersion"},
		"manifests/pod.yaml":         {"{apiVersion: v1, kind: Pod}", "OLM refuses a bundle that contains the kind Pod"},
		"manifests/sub/a.yaml":       {"", "cannot contain a folder"},
		"metadata/dependencies.yaml": {"dependencies: [{type: olm.package, value: {packageName: other}}]", "dependencies.yaml:1: the bundle depends on olm.package other"},
		"metadata/properties.yaml":   {"properties: [{type: olm.constraint}]", "depends on olm.constraint"},
	} {
		dir := bundleWith(t, all, "")
		fixture.Write(t, filepath.Join(dir, "b", file), row[0])
		failsCleanly(t, dir, row[1])
		if strings.HasPrefix(file, "metadata") {
			fixture.Write(t, dir+"/bundle-gen.yaml", "apiVersion: bundle-gen/v1\nsources: {olm: b, ignoreDependencies: true}\n")
			generate(t, dir)
		}
	}
	dir := bundleWith(t, all, "")
	fixture.Must(t, os.Remove(dir+"/b/manifests/csv.yaml"))
	failsCleanly(t, dir, "no ClusterServiceVersion")
}
