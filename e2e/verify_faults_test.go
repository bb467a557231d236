//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	reconciler  = "internal/controller/widget.go"
	inCluster   = "--install-scope cluster"
	inOwn       = "--install-scope namespace"
	watchingOne = inOwn + " --watch-namespace a"
	watchingTwo = inOwn + " --watch-namespace a,b"
)

func withConfig(lines string) edit { return edit{exampleConfig, "", lines + "\n"} }

func withVerify(line string) edit {
	return edit{exampleConfig, "verify:\n", "verify:\n  " + line + "\n"}
}

// withPod patches the controller's pod, beside the example's own patch.
func withPod(fields string) edit {
	patch := "{target: Deployment/widget-controller, patch: {spec: {template: {spec: {" + fields + "}}}}}"
	return edit{exampleConfig, "patches:\n", "patches:\n- " + patch + "\n"}
}

func withContainer(fields string) edit {
	return withPod("containers: [{name: manager, " + fields + "}]")
}

// fault is one way to break the example.
type fault struct {
	name  string
	edits []edit
	// flags choose the mode. Without them, the edits name the modes.
	flags string
	// rule is that of the one finding. Its message and its remedy hold the texts.
	rule, remedy string
	message      []string
	// cure follows the remedy. It is nil where that gives the example as it is.
	cure func(remedy string) []edit
}

// quotedIn returns the first piece of code in a remedy.
func quotedIn(remedy string) string {
	return regexp.MustCompile("`(.*?)`").FindStringSubmatch(remedy)[1]
}

const gadgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.other.example.com}
spec:
  group: other.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

var faults = []fault{
	{
		name: "the markers lack a right",
		edits: []edit{
			{reconciler, `configmaps,verbs=get;list;watch;create;update`, `secrets,verbs=get`},
			withConfig("installModes: [AllNamespaces, OwnNamespace]"),
		},
		rule:    "forbidden",
		message: []string{"request: create configmaps", "log: ", "configmaps is forbidden"},
		remedy:  "`// +kubebuilder:rbac:groups=\"\",resources=configmaps,verbs=create;list;watch`",
		cure: func(remedy string) []edit {
			return []edit{{reconciler, "// +kubebuilder:rbac", quotedIn(remedy) + "\n// +kubebuilder:rbac"}}
		},
	},
	{
		name: "a binding misspells its account",
		edits: []edit{withConfig("installModes: [AllNamespaces]"), {exampleConfig, "patches:\n", "patches:\n" +
			"- {target: ClusterRoleBinding/widget-controller, patch: [{op: replace, path: /subjects/0/name, value: widget}]}\n"}},
		rule:    "forbidden",
		message: []string{"to ServiceAccount widget-system/widget, but the controller runs as", "request: "},
		remedy:  "make that subject name the controller's ServiceAccount",
	},
	{
		name: "it ignores its watch setting",
		edits: []edit{
			{exampleConfig, "env: WATCH_NAMESPACE", "env: NAMESPACES"},
			withConfig("installModes: [OwnNamespace, MultiNamespace]"),
		},
		rule:    "forbidden",
		message: []string{"ignores its watch setting, NAMESPACES", "in all namespaces", "log: "},
		remedy:  "`watch: {env: WATCH_NAMESPACE}`",
	},
	{
		name:    "it takes no list",
		edits:   []edit{{"main.go", `strings.SplitSeq(list, ",")`, `strings.FieldsSeq(list)`}},
		flags:   watchingTwo,
		rule:    "forbidden",
		message: []string{"no list", "in a,b"},
		remedy:  "`installModes: [AllNamespaces, OwnNamespace, SingleNamespace]`",
	},
	{
		name:    "it needs its own namespace",
		edits:   []edit{{"main.go", `SplitSeq(list, `, `SplitSeq(list+","+os.Getenv("POD_NAMESPACE"), `}},
		flags:   watchingOne,
		rule:    "forbidden",
		message: []string{"its own namespace", "in widget-system"},
		remedy:  "`ownNamespace: true` under `watch:`",
		cure: func(remedy string) []edit {
			return []edit{{exampleConfig, "watch:\n", "watch:\n  " + quotedIn(remedy) + "\n"}}
		},
	},
	{
		name:    "it cannot do without what is dropped",
		edits:   []edit{{exampleConfig, "  args: [--cluster-features=false]\n", ""}},
		flags:   inOwn,
		rule:    "forbidden",
		message: []string{"namespaceScope.drop takes it away", "nodes is forbidden"},
		remedy:  "remove nodes from `namespaceScope.drop`",
		cure:    func(string) []edit { return []edit{{exampleConfig, "  drop: [nodes]\n", ""}} },
	},
	{
		name: "it needs another's CRD",
		edits: []edit{
			{reconciler, "// +kubebuilder:rbac", "// +kubebuilder:rbac:groups=other.example.com,resources=gadgets,verbs=list;watch\n// +kubebuilder:rbac"},
			{reconciler, "Owns(", `Owns(&metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "other.example.com/v1", Kind: "Gadget"}}).Owns(`},
		},
		flags:   inCluster,
		rule:    "missing-kind",
		message: []string{"log: ", "no matches for kind"},
		remedy:  "the CRD of Gadget.other.example.com",
		cure: func(string) []edit {
			return []edit{{"testdata/crds/gadget.yaml", "", gadgetCRD}, withVerify("manifests: [testdata/crds]")}
		},
	},
	{
		name:    "it exits",
		edits:   []edit{{exampleConfig, "--cluster-features=false", "--cluster=false"}},
		flags:   inOwn,
		rule:    "exited",
		message: []string{"exit code 2", "log: flag provided but not defined: -cluster"},
		remedy:  "no flag --cluster; correct it in namespaceScope.args",
	},
	{
		name:    "its probe is wrong",
		edits:   []edit{withContainer("readinessProbe: {httpGet: {path: /ready}}")},
		flags:   inCluster,
		rule:    "not-ready",
		message: []string{"GET /ready", "404"},
		remedy:  "check the probe's port and path",
	},
	{
		name:    "its webhook has another path",
		edits:   []edit{{"internal/webhook/widget.go", "path=/validate-widgets", "path=/check-widgets"}},
		flags:   inCluster,
		rule:    "webhook-failed",
		message: []string{"vwidget.widgets.example.com did not answer", "API server: "},
		remedy:  "the marker's `path=`",
	},
	{
		name: "it passes a sample over",
		edits: []edit{
			{reconciler, `"context"`, `"context"; "sigs.k8s.io/controller-runtime/pkg/predicate"`},
			{reconciler, "Owns(", "WithEventFilter(predicate.NewPredicateFuncs(func(client.Object) bool { return false })).Owns("},
		},
		flags:   inOwn,
		rule:    "not-reconciled",
		message: []string{"caused no write"},
		remedy:  "what its filters ask for",
	},
	{
		name:    "it never stops writing",
		edits:   []edit{{reconciler, "Message: message}", "Message: message + metav1.Now().String()}"}},
		flags:   inOwn + " --strict",
		rule:    "not-settled",
		message: []string{"update widgets.widgets.example.com/status world"},
		remedy:  "write only when something has changed",
	},
	{
		name:    "the API server refuses an object",
		edits:   []edit{withContainer("terminationMessagePolicy: Never")},
		flags:   inOwn,
		rule:    "install-refused",
		message: []string{"terminationMessagePolicy"},
		remedy:  "correct the object",
	},
	{
		name:    "a sample is invalid",
		edits:   []edit{{"config/samples/widget.yaml", ".Name", ".Unknown"}},
		flags:   inCluster,
		rule:    "invalid-sample",
		message: []string{"refused by the controller"},
		remedy:  "correct it",
	},
}

func TestVerifyCatchesEachFaultWithItsCure(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			sh := inExample(t, f.edits...)
			flags := words(f.flags)
			if !f.changesTheProgram() {
				flags = append(flags, "--binary", exampleBinary(t))
			}
			v := sh.verify(flags)
			if v.code != 1 || len(v.Findings) != 1 {
				t.Fatalf("want exit code 1 and one finding, got %s", v)
			}
			found := v.Findings[0]
			fixture.Equal(t, "the rule", found.Rule, f.rule)
			holds(t, found.Message, f.message...)
			holds(t, found.Remedy, f.remedy)
			if f.cure != nil {
				sh.edit(f.cure(found.Remedy)...)
				sh.passes(flags)
			}
		})
	}
}

// changesTheProgram is false for most, which saves linking it anew.
func (f fault) changesTheProgram() bool {
	for _, e := range f.edits {
		isMarker := strings.Contains(e.old, "verbs=") || strings.Contains(e.old, "path=")
		if strings.HasSuffix(e.file, ".go") && !isMarker {
			return true
		}
	}
	return false
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestVerifyGivesAVolumeFromFiles(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh := inExample(t, withPod("volumes: [{name: key, secret: {secretName: licence}}], "+
		"containers: [{name: manager, volumeMounts: [{name: key, mountPath: /etc/widget}]}]"))
	flags := words(inCluster, "--binary", []string{exampleBinary(t)})
	v := sh.verify(flags)
	fixture.Equal(t, "the exit code", v.code, 2)
	holds(t, v.stderr, "the volume at /etc/widget needs Secret/licence", "`verify.files: {/etc/widget: FILE-OR-FOLDER}`")

	sh.edit(edit{"testdata/licence/key", "", "a key"}, withVerify("files: {/etc/widget: testdata/licence}"))
	sh.passes(flags)
}

func TestVerifySaysWhatDoesNotBuild(t *testing.T) {
	t.Parallel()
	v := inExample(t, edit{"main.go", "func run() error {", "func run() error { undefined()"}).verify("--no-isolation")
	fixture.Equal(t, "the exit code", v.code, 2)
	holds(t, v.stderr, "bundle-gen.yaml:", "does not build", "--binary", "undefined: undefined")
}
