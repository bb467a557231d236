package vet

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func parse(t *testing.T, text string) *object.Node {
	t.Helper()
	docs, err := object.Parse("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return docs[0]
}

// expect checks that there is one problem that starts as wanted, or none for "".
func expect(t *testing.T, input string, problems []Problem, want string) {
	t.Helper()
	var lines []string
	for _, problem := range problems {
		if problem.Doubtful {
			lines = append(lines, "note: "+problem.Text)
		} else {
			lines = append(lines, "error: "+problem.Text)
		}
	}
	got := strings.Join(lines, "\n")
	if !strings.HasPrefix(got, want) || len(lines) > 1 || want == "" && got != "" {
		t.Errorf("%s\n got: %s\nwant: %s", input, got, want)
	}
}

func typed(t *testing.T, apiVersionAndKind, rest string) *object.Node {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(apiVersionAndKind, " ")
	return parse(t, "{apiVersion: "+apiVersion+", kind: "+kind+", "+rest+"}")
}

func TestKnownKinds(t *testing.T) {
	for input, want := range map[string]string{
		"apps/v1 Deployment":                    "",
		"extensions/v1beta1 Ingress":            "",
		"events.k8s.io/v1 Event":                "",
		"scheduling.k8s.io/v1alpha3 Workload":   "",
		"serving.knative.dev/v1 Service":        "",
		"azmonitoring.coreos.com/v1 PodMonitor": "",
		"apps/v1 deployment":                    `error: apps/v1 has no kind "deployment"; did you mean "Deployment"?`,
		"apps/v1 Deploymnet":                    `error: apps/v1 has no kind "Deploymnet"; did you mean "Deployment"?`,
		"apps/v1 Deploy":                        `error: apps/v1 has no kind "Deploy"`,
		"v1 Secrets":                            `error: v1 has no kind "Secrets"; did you mean "Secret"?`,
		"cert-manager.io/v1 issuer":             `error: cert-manager.io/v1 has no kind "issuer"`,
		"v1 Deployment":                         `error: the apiVersion of Deployment is apps/v1, not "v1"`,
		"v1 Ingress":                            `error: the apiVersion of Ingress is networking.k8s.io/v1`,
		"Apps/v1 Deployment":                    `error: the apiVersion of Deployment is apps/v1`,
		"apps/V1 Deployment":                    `error: the apiVersion of Deployment is apps/v1`,
		"apps Deployment":                       `error: the apiVersion of Deployment is apps/v1`,
		"core/v1 Service":                       `error: the apiVersion of Service is v1`,
		"rbac.k8s.io/v1 Role":                   `error: the apiVersion of Role is rbac.authorization.k8s.io/v1`,
		"authorization.k8s.io/v1 Role":          `error: the apiVersion of Role is rbac.authorization.k8s.io/v1`,
		"certmanager.io/v1 Issuer":              `note: the apiVersion of Issuer is cert-manager.io/v1`,
		"Example.com/v1 Pot":                    `error: invalid apiVersion "Example.com/v1"`,
		"example.com Pot":                       `error: invalid apiVersion "example.com"`,
		"apps/v2 Deployment":                    "error: Kubernetes has no apps/v2",
		"v2 Service":                            "error: Kubernetes has no v2",
		"cert-manager.io/v2 Issuer":             `note: unknown apiVersion "cert-manager.io/v2"`,
	} {
		root := typed(t, input, "")
		problems := Kind(root)
		if problems == nil {
			problems = Version(root)
		}
		expect(t, input, problems, want)
	}
}

func TestOwnKinds(t *testing.T) {
	own := Own{{Group: "example.com", Kind: "Widget"}: {"v1"}, {Group: "example.com", Kind: "Service"}: {"v1"}}
	for input, want := range map[string]string{
		"example.com/v1 Widget": "",
		"example.com/v1 Kettle": "",
		"other.org/v1 Widget":   "",
		"v1 Service":            "",
		"example.com/v2 Widget": `error: its CRD serves no version "v2"`,
		"example.com/v1 widget": `error: the bundle's CRDs have no kind "widget"; did you mean "Widget"?`,
		"example.com/v1 Widgte": `note: the bundle's CRDs have no kind "Widgte"`,
		"exmaple.com/v1 Widget": "note: the bundle's CRD for this kind has the group example.com",
		"policy/v1 Widget":      "error: the bundle's CRD for this kind has the group example.com",
	} {
		expect(t, input, own.Kind(typed(t, input, "")), want)
	}
}

const (
	aPod     = "v1 Pod"
	aRole    = "rbac.authorization.k8s.io/v1 Role"
	aBinding = "rbac.authorization.k8s.io/v1 RoleBinding"
	aCRD     = "apiextensions.k8s.io/v1 CustomResourceDefinition"
	aPot     = "example.com/v1 Pot"
)

func schema(text string) string {
	return "spec: {versions: [{schema: {openAPIV3Schema: " + text + "}}]}"
}

func TestFieldsAndReferences(t *testing.T) {
	for _, c := range []struct{ kind, rest, want string }{
		{aRole, "Rules: []", `error: unknown field "Rules"; did you mean "rules"?`},
		{aRole, "rules: null", ""},
		{aRole, "rules: [null]", "error: rules has an empty item"},
		{aRole, "rules: [{apiGroups: [null]}]", ""},
		{aPod, "spec: {serviceaccountName: a}", `error: unknown field "spec.serviceaccountName"; did you mean`},
		{aPod, "spec: {volumes: [{emptydir: {}}]}", `error: unknown field "spec.volumes[0].emptydir"; did you mean`},
		{aPod, "spec: {newerThanUs: 1}", `note: unknown field "spec.newerThanUs"`},
		{aPod, "spec: {containers: [{args: [~]}]}", "error: spec.containers[0].args has an empty item"},
		{aPod, "spec: {$retainKeys: [a]}", "error: spec.$retainKeys is a patch's directive"},
		{aPod, "spec: {$setElementOrder/volumes: []}", "error: spec.$setElementOrder/volumes is a patch's directive"},
		{aPod, "metadata: {labels: {$extend: a}}", "error: metadata.labels.$extend is a patch's directive"},
		{"v1 ConfigMap", "data: {$patch: delete, Data: a}", ""},
		{aCRD, schema("{properties: {$patch: {type: string}}, enum: [null], default: {$patch: a}}"), ""},
		{aCRD, schema("{items: {Type: string}}"), `error: unknown field "spec.versions[0].schema.openAPIV3Schema.items.Type"`},
		{aPot, "Spec: {a: [null]}", ""},
		{aPot, "metadata: {Labels: {}}", `error: unknown field "metadata.Labels"`},
		{aPot, "$patch: delete", "error: $patch is a patch's directive"},
		{aPot, "spec: {a: {$patch: delete}}", "note: spec.a.$patch is a patch's directive"},
		{"cert-manager.io/v1 Certificate", "spec: {dnsNames: [~]}", "error: spec.dnsNames has an empty item"},
		{"cert-manager.io/v1 Certificate", "Spec: {}", `error: unknown field "Spec"`},
		{"cert-manager.io/v1 Certificate", "spec: {issuerRef: {kind: issuer}}", `error: unknown kind "issuer"`},
		{aBinding, "subjects: [{kind: Group, apiGroup: rbac.authorization.k8s.io}]", ""},
		{aBinding, "subjects: [{kind: Serviceaccount}]", `error: unknown kind of subject "Serviceaccount"; did you mean`},
		{aBinding, "subjects: [{kind: ServiceAccount, apiGroup: v1}]", "error: the apiGroup of a subject of the kind ServiceAccount"},
		{aBinding, "roleRef: {apiGroup: rbac.authorization.k8s.io/v1}", "error: the apiGroup of roleRef"},
	} {
		root := typed(t, c.kind, c.rest)
		expect(t, c.rest, append(Fields(root), References(root)...), c.want)
	}
}

func TestRepeats(t *testing.T) {
	container := func(text string) string { return "spec: {containers: [{name: c, " + text + "}]}" }
	const twice = "error: spec.containers[0]."
	for _, c := range []struct{ kind, rest, settled, want string }{
		{aPod, container("args: [-v, -v]"), "", ""},
		{aPod, container("env: [{name: A}, {name: B}, {name: A}]"), container("env: [{name: A}, {name: B}]"), "note:"},
		{
			aPod, container("env: [{name: A, value: a}, {name: A, value: b}, {name: A, value: a}]"),
			container("env: [{name: A, value: a}]"), "note: spec.containers[0].env has two entries",
		},
		{aPod, container("env: [{name: A, value: a}, {name: A, value: '$(A):b'}]"), "", twice + "env has two entries"},
		{aPod, container("ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]"), "", ""},
		{aPod, container("ports: [{containerPort: 1}, {containerPort: 1, protocol: TCP}]"), "", twice + "ports has two"},
		{aPod, container("ports: [{containerPort: 1, name: a}, {containerPort: 2, name: a}]"), "", twice + "ports has two"},
		{aPod, container("volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /b}]"), "", ""},
		{aPod, container("volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /a}]"), "", twice + "volumeMounts"},
		{aPod, "spec: {imagePullSecrets: [{name: a}, {name: a}]}", "spec: {imagePullSecrets: [{name: a}]}", "note:"},
		{aPod, "spec: {volumes: [{name: a}, {name: a, emptyDir: {}}]}", "", "error: spec.volumes has two"},
		{aPod, "spec: {containers: [{name: a}], initContainers: [{name: a}]}", "", "error: a container and an init"},
		{aPot, "metadata: {finalizers: [a, a]}", "metadata: {finalizers: [a]}", "note:"},
		{aPot, "spec: {ports: [{name: a}, {name: a}]}", "", ""},
		{aCRD, "spec: {versions: [{name: v1}, {name: v1, served: true}]}", "", "error: spec.versions has two"},
		{
			"admissionregistration.k8s.io/v1 MutatingWebhookConfiguration",
			"webhooks: [{name: a}, {name: a, sideEffects: None}]", "", "error: webhooks has two",
		},
	} {
		root, want := typed(t, c.kind, c.rest), typed(t, c.kind, c.rest)
		if c.settled != "" {
			want = typed(t, c.kind, c.settled)
		}
		problems := Settle(root)
		expect(t, c.rest, slices.CompactFunc(problems, func(a, b Problem) bool { return a.Text == b.Text }), c.want)
		if !object.Equal(root, want) {
			t.Errorf("%s settles as %s", c.rest, object.JSON(root))
		}
	}
}

func TestCSV(t *testing.T) {
	for spec, want := range map[string]string{
		"displayname: a, installModes: [{type: OwnNamespace}]": "",
		"installModes: [{type: ownNamespace}]":                 `note: unknown install mode "ownNamespace"`,
		"install: {spec: {permissions: [{Rules: []}]}}":        `error: unknown field "spec.install.spec.permissions[0].Rules"`,
		"webhookdefinitions: [null]":                           "error: spec.webhookdefinitions has an empty item",
	} {
		expect(t, spec, CSV(parse(t, "spec: {"+spec+"}")), want)
	}
}
