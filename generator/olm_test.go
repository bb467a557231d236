package generator_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const withOLM = watchEnv + "version: 1.0.0\nolm: {}\n"

// validBundle loads a service's bundle as operator-sdk does, and runs its validators.
func validBundle(t *testing.T, dir string) *manifests.Bundle {
	t.Helper()
	bundle, err := manifests.GetBundleFromDir(filepath.Join(dir, "deploy", "olm"))
	fixture.Must(t, err)
	validators := validation.DefaultBundleValidators.WithValidators(
		validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator, validation.StandardCategoriesValidator, validation.ObjectValidator)
	for _, result := range validators.Validate(bundle.ObjectsToValidate()...) {
		for _, err := range result.Errors {
			t.Error(err)
		}
	}
	return bundle
}

func bundled(t *testing.T, dir string) (csv v1alpha1.ClusterServiceVersionSpec, extras fixture.Install, notes string) {
	t.Helper()
	notes = strings.Join(generate(t, dir).Notes, "\n")
	bundle := validBundle(t, dir)
	return bundle.CSV.Spec, fixture.Install(bundle.Objects).Without("ClusterServiceVersion", "CustomResourceDefinition"), notes
}

func resourcesOf(permissions []v1alpha1.StrategyDeploymentPermissions) []string {
	resources := list()
	for _, p := range permissions {
		for _, r := range p.Rules {
			resources = append(resources, r.Resources...)
		}
	}
	return resources
}

// readBack returns a service whose source is another's bundle.
func readBack(t *testing.T, bundle string) string {
	t.Helper()
	dir := t.TempDir()
	_, err := generator.Init(t.Context(), dir, generator.InitOptions{From: bundle})
	fixture.Must(t, err)
	return dir
}

func TestExampleBundleIsValid(t *testing.T) {
	validBundle(t, fixture.Root("examples", "widget-controller"))
}

func TestCorpusBundlesAreValid(t *testing.T) {
	skipIfShort(t)
	for _, operator := range fixture.Operators {
		t.Run(operator.Name, func(t *testing.T) {
			dir := t.TempDir()
			_, err := generator.Init(t.Context(), dir, generator.InitOptions{From: fixture.Corpus(t, operator.Name)})
			fixture.Must(t, err)
			fixture.Write(t, dir+"/bundle-gen.yaml", fixture.WithEveryMode(fixture.Read(t, dir, "bundle-gen.yaml"))+operator.Extra+"olm: {}\n")
			_, err = generator.Generate(t.Context(), dir, generator.GenerateOptions{Version: "1.0.0"})
			if operator.BeyondOLM != "" {
				contains(t, fmt.Sprint(err), operator.BeyondOLM)
				return
			}
			fixture.Must(t, err)
			validBundle(t, dir)
			// Whatever OLM makes of it, the controller loses no right, and can elect.
			again := readBack(t, dir+"/deploy/olm")
			for _, options := range []generator.RenderOptions{clusterWide, inOps(), inOps("a")} {
				if options.InstallScope != "" && !strings.Contains(fixture.Read(t, dir, "bundle-gen.yaml"), "\nwatch:") {
					continue
				}
				source, read := render(t, dir, options), render(t, again, options)
				account := fixture.Strings(source.OfKind("Deployment")[0], "spec template spec serviceAccountName")[0]
				for _, namespace := range []string{"", "ops", "a"} {
					fixture.Equal(t, "rights lost in "+namespace, len(fixture.Beyond(source.Rules(t, account, namespace), read.Rules(t, account, namespace))), 0)
				}
			}
		})
	}
}

func TestTiersBecomePermissions(t *testing.T) {
	docs := []string{controller, granted(rule("", "pods nodes namespaces", "list"), rule("coordination.k8s.io", "leases", "get update")),
		binding("delegate", "ClusterRole/system:auth-delegator", ourSubject), role("viewer", rule("", "pods", "get"))}
	scoped := "namespaceScope: {args: [--small], drop: [nodes]}\n"
	csv, extras, notes := bundled(t, service(t, scoped+withOLM, docs...))
	spec := csv.InstallStrategy.StrategySpec
	fixture.Equal(t, "permissions", resourcesOf(spec.Permissions), list("pods", "leases"))
	fixture.Equal(t, "clusterPermissions", resourcesOf(spec.ClusterPermissions), list("nodes", "namespaces", "tokenreviews", "subjectaccessreviews"))
	fixture.Equal(t, "extras", extras.Keys(), list("ClusterRole/viewer", "Role/app-leader-election", "RoleBinding/app-leader-election"))
	fixture.Equal(t, "a subject's namespace", fixture.At(extras.Get(t, "RoleBinding/app-leader-election"), "subjects", "namespace"), []any(nil))
	contains(t, notes, "whatever is set for namespace scope (--small)", "keeps cluster scope's on nodes;")

	csv, _, notes = bundled(t, service(t, scoped+watchEnv+"version: 1.0.0\nolm: {installModes: [OwnNamespace, SingleNamespace]}\n", docs...))
	spec = csv.InstallStrategy.StrategySpec
	fixture.Equal(t, "without cluster scope", resourcesOf(spec.ClusterPermissions), list("namespaces", "tokenreviews", "subjectaccessreviews"))
	fixture.Equal(t, "its arguments", spec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0].Args, list("--small"))
	fixture.Equal(t, "its notes", strings.Contains(notes, "OLM"), false)
}

func TestAccountWithoutRules(t *testing.T) {
	dir := service(t, withOLM, controller, granted())
	_, extras, _ := bundled(t, dir)
	fixture.Equal(t, "extras", extras.Keys(), list())
	contains(t, fixture.Read(t, dir, "deploy/olm/manifests/app.clusterserviceversion.yaml"), "- rules: []\n        serviceAccountName: app")
}

func TestSettingsComeFromThePod(t *testing.T) {
	dir := service(t, "watch: {flag: --watch, ownNamespace: true}\nversion: 1.0.0\nolm: {}\n", granted(rule("", "pods", "list")),
		deployment("app", "{name: manager, image: 'a:1', args: [--peer=web.home.svc], env: [{name: LOCK_NAMESPACE, value: home}, {name: RELATED_IMAGE_SIDE_CAR, value: 'b:2'}]}"),
		"{apiVersion: v1, kind: Service, metadata: {name: web, namespace: home}, spec: {externalName: a.home.svc}}")
	csv, extras, notes := bundled(t, dir)
	container := csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0]
	fixture.Equal(t, "arguments", container.Args, list("--peer=web.$(INSTALL_NAMESPACE).svc", "--watch=$(WATCH_NAMESPACE)"))
	var from []string
	for _, env := range container.Env[:3] {
		from = append(from, env.Name+"="+env.ValueFrom.FieldRef.FieldPath)
	}
	fixture.Equal(t, "variables", from, list("INSTALL_NAMESPACE=metadata.namespace", "WATCH_NAMESPACE=metadata.annotations['olm.targetNamespaces']", "LOCK_NAMESPACE=metadata.namespace"))
	fixture.Equal(t, "images", csv.RelatedImages, []v1alpha1.RelatedImage{{Name: "manager", Image: "a:1"}, {Name: "side-car", Image: "b:2"}})
	fixture.Equal(t, "rights in its own namespace", rulesOf(t, extras, "Role/app-own-namespace"), list("/pods:list"))
	contains(t, notes, "Service/web names the install namespace in spec.externalName")
}

func TestConversionNeedsAllNamespaces(t *testing.T) {
	dir := fixture.Service(t, "markers")
	config := fixture.Read(t, dir, "bundle-gen.yaml")
	fixture.Write(t, dir+"/bundle-gen.yaml", config+"version: 1.0.0\nolm: {omit: [Role*/loom]}\n")
	csv, extras, notes := bundled(t, dir)
	contains(t, notes, "offers AllNamespaces alone")
	fixture.Equal(t, "cert-manager's objects", len(extras.OfKind("Certificate", "Issuer")), 0)
	fixture.Equal(t, "volumes", len(csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Volumes), 0)
	fixture.Equal(t, "read back", render(t, readBack(t, dir+"/deploy/olm"), clusterWide).Dangling(), []string(nil))
	fixture.Write(t, dir+"/bundle-gen.yaml", config+"olm: {installModes: [OwnNamespace]}\n")
	failsCleanly(t, dir, "has a conversion webhook, which OLM allows only")
}

func TestListing(t *testing.T) {
	dir := service(t, watchEnv+`version: v1.1.0+b1
defaultConfig: {kind: Pot}
olm: {base: base.yaml, displayName: Ours, samples: [sample.yaml], icon: i.svg, channels: [fast, stable], replaces: 1.0.0, skipRange: "<1.1.0", categories: [Nope]}
`, controller, withSchema(crd("pots", "Pot", "Namespaced"), "{}"), withSchema(crd("lids", "Lid", "Namespaced"), "{spec: {type: object, required: [size], properties: {size: {type: integer, minimum: 3}}}}"))
	fixture.Write(t, dir+"/i.svg", "<svg/>")
	fixture.Write(t, dir+"/sample.yaml", "{apiVersion: example.com/v1, kind: Pot, metadata: {name: sample}, typo: 1}")
	fixture.Write(t, dir+"/base.yaml", `{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: old, namespace: placeholder, annotations: {createdAt: now}},
  spec: {displayName: Base, description: Kept, icon: [{base64data: "", mediatype: ""}], install: {strategy: ""},
  customresourcedefinitions: {owned: [{name: pots.example.com, version: v1, kind: Pot, displayName: A pot}, {name: gone.example.com, version: v1, kind: Gone}]}}}`)
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), "OperatorHub would refuse the bundle", "Nope", "sample.yaml:1: the API server would refuse the sample Pot/sample: typo: unknown field")
	bundle, err := manifests.GetBundleFromDir(dir + "/deploy/olm")
	fixture.Must(t, err)
	csv := bundle.CSV
	fixture.Equal(t, "the listing", list(csv.Name, csv.Spec.Replaces, csv.Spec.DisplayName, csv.Spec.Description, csv.Annotations["createdAt"], csv.Annotations["olm.skipRange"], csv.Spec.Icon[0].MediaType, csv.Spec.CustomResourceDefinitions.Owned[1].DisplayName, bundle.DefaultChannel),
		list("app.v1.1.0-b1", "app.v1.0.0", "Ours", "Kept", "", "<1.1.0", "image/svg+xml", "A pot", "fast"))
	var examples any
	fixture.Must(t, json.Unmarshal([]byte(csv.Annotations["alm-examples"]), &examples))
	fixture.Equal(t, "examples", fixture.Strings(examples, "metadata name"), list("default", "sample", "example"))
	fixture.Equal(t, "the guessed one", fixture.At(examples, "spec", "size"), []any{3.0})

	fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig)
	generate(t, dir)
	if _, err := os.Stat(dir + "/deploy/olm"); err == nil {
		t.Error("the bundle outlived its section")
	}
}

func TestWhatOLMCannotHold(t *testing.T) {
	hook := func(fields string) string {
		return "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: x}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], " + fields + "}]}"
	}
	for doc, message := range map[string]string{
		"{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {template: {spec: {serviceAccountName: app, containers: [{name: a, image: a}]}}}}": "OLM runs only Deployments",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: kube-system}}":                                                                 "into the install namespace",
		binding("x", "ClusterRole/view", ourSubject):                                                                                                     "those of ClusterRole/view are not known",
		hook("clientConfig: {url: 'https://example.com'}, rules: [{apiGroups: [''], resources: [pods]}]"):                                                "none of them serves a.b.c",
		hook("clientConfig: {service: {name: s, namespace: home}}, rules: [{apiGroups: ['*'], resources: [pods]}]"):                                      "OLM refuses a webhook for the API group *",
	} {
		config := watchEnv + "version: 1.0.0\nolm: {installModes: [OwnNamespace]"
		failsCleanly(t, service(t, config+"}\n", controller, doc), message, "/x under olm.omit")
		bundled(t, service(t, config+", omit: ['*/x']}\n", controller, doc))
	}
	csv, extras, _ := bundled(t, service(t, watchEnv+"version: 1.0.0\nolm: {omit: [ClusterRole/app]}\n", controller, granted(rule("", "pods", "get"))))
	fixture.Equal(t, "what is left of an omitted role", append(resourcesOf(csv.InstallStrategy.StrategySpec.Permissions), extras.Keys()...), list())
	_, _, notes := bundled(t, service(t, watchEnv+"version: 1.0.0\nolm:\n", controller, "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}}"))
	contains(t, notes, "leaves out Ingress/x")
	for lines, message := range map[string]string{
		"olm: {installModes: [OwnNamespace]}":     "the service offers only AllNamespaces",
		"olm: {skipRange: soon}":                  "4: invalid skipRange",
		"olm: {channels: ['a,b']}":                "invalid or repeated channel",
		"olm: {base: install.yaml}":               "must contain one ClusterServiceVersion",
		"olm: {replaces: Not A Name}":             "OLM would refuse the bundle",
		"olm: {replaces: 1.1}":                    "is not a full version",
		"olm: {skips: [2.0.0]}":                   "cannot replace or skip app.v2.0.0",
		"olm: {channels: [a], defaultChannel: b}": "is not among olm.channels",
		"olm: {icon: gone.png}":                   "olm.icon must be the path",
		"output: {olm: x}":                        "output.olm needs the section",
	} {
		failsCleanly(t, service(t, lines+"\n", controller), message)
	}
}

func TestTheBundlesOwnAnnotations(t *testing.T) {
	dir := service(t, "version: 1.0.0\nolm: {bundleAnnotations: {com.redhat.openshift.versions: v4.16-v4.19, a.b/c: 'd $e'}}\n", controller, pots)
	generate(t, dir)
	contains(t, fixture.Read(t, dir, "deploy/olm/metadata/annotations.yaml"),
		"  com.redhat.openshift.versions: v4.16-v4.19\n", "  a.b/c: d $e\n", "bundle.package.v1: app\n")
	contains(t, fixture.Read(t, dir, "deploy/olm/bundle.Dockerfile"),
		"LABEL com.redhat.openshift.versions=v4.16-v4.19\n", `LABEL a.b/c="d \$e"`+"\n", "bundle.package.v1=app\n")
}
