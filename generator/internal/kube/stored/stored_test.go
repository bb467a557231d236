package stored

import (
	"cmp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const (
	pod     = "apiVersion: v1, kind: Pod"
	service = "apiVersion: v1, kind: Service"
	binding = "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding"
	crd     = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition"
	policy  = "apiVersion: networking.k8s.io/v1, kind: NetworkPolicy"
	custom  = "apiVersion: example.com/v1, kind: Pod"
)

func parse(t *testing.T, kind, fields string) *object.Node {
	t.Helper()
	docs, err := object.Parse("test", []byte("---\n{"+kind+", "+fields+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return docs[0]
}

func inSchema(schema string) string {
	return "spec: {versions: [{served: true, storage: false, schema: {openAPIV3Schema: {" + schema + "}}}]}"
}

func TestForm(t *testing.T) {
	// An empty want means that nothing changes.
	for name, test := range map[string]struct{ kind, fields, want string }{
		"empty lists and maps": {pod, "spec: {tolerations: [], nodeSelector: {}, affinity: null}", "spec: {}"},
		"zero values":          {pod, "spec: {containers: [{stdin: false}], nodeName: ''}", "spec: {containers: [{}]}"},
		"statements":           {pod, "spec: {hostPID: false, containers: [{env: [{value: ''}]}]}", ""},
		"pointers":             {pod, "spec: {priority: 0, hostUsers: false, affinity: {}, volumes: [{emptyDir: {}}]}", ""},
		"zero as text":         {pod, "spec: {nodeName: '0', hostname: 'false'}", ""},
		"an inlined struct": {
			pod, "spec: {volumes: [{configMap: {name: '', items: []}}]}", "spec: {volumes: [{configMap: {}}]}",
		},
		"items and keys":   {pod, "spec: {nodeSelector: {a: ''}, containers: [{args: [''], resources: {}}]}", ""},
		"a null text":      {pod, "metadata: {labels: {a: null}}", "metadata: {labels: {a: ''}}"},
		"an unknown field": {pod, "spec: {newer: [], later: {a: false}}", ""},
		"another type":     {pod, "spec: {tolerations: text, nodeSelector: [a], affinity: 1}", ""},
		"a map left empty": {pod, "spec: {overhead: {cpu: null}}", "spec: {}"},
		"quantities":       {pod, "spec: {overhead: {a: 0.5, b: 0, c: 1024Mi}}", ""},
		"assigned addresses": {
			service, "spec: {clusterIP: '', ports: [{port: 1, nodePort: 0, targetPort: 0}]}", "spec: {ports: [{port: 1}]}",
		},
		"a list without omitempty": {
			"apiVersion: rbac.authorization.k8s.io/v1, kind: Role", "metadata: {name: a}, rules: []", "metadata: {name: a}",
		},
		"an object within another": {
			"apiVersion: apps/v1, kind: StatefulSet",
			"status: {replicas: 1}, spec: {volumeClaimTemplates: [{metadata: {uid: a}, status: {phase: Pending}}]}",
			"spec: {volumeClaimTemplates: [{}]}",
		},
		"base64 in lines": {
			"apiVersion: v1, kind: ConfigMap", `data: {a: "a\n"}, binaryData: {b: "YW\nJj\n"}`,
			`data: {a: "a\n"}, binaryData: {b: YWJj}`,
		},
		"subjects": {
			binding, "subjects: [{kind: User}, {kind: ServiceAccount, apiGroup: ''}]",
			"subjects: [{kind: User}, {kind: ServiceAccount}]",
		},
		"empty selectors and rules": {policy, "spec: {podSelector: {}, ingress: [{}, {ports: [{port: 1}]}]}", ""},
		"a CRD": {
			crd, "spec: {preserveUnknownFields: false, names: {categories: []}}", "spec: {names: {}}",
		},
		"subresources": {
			crd, "spec: {versions: [{served: true, storage: true, subresources: {status: {}}}]}", "",
		},
		"schemas": {
			crd, inSchema("required: [], items: {nullable: false}, additionalProperties: {enum: []}, not: {description: ''}"),
			inSchema("items: {}, additionalProperties: {}, not: {}"),
		},
		"a schema's data": {
			crd, inSchema("default: [], example: {required: []}, enum: ['', {}], minimum: 0, additionalProperties: false"), "",
		},
		"properties": {crd, inSchema("properties: {status: {}, metadata: {}, required: {default: false}}"), ""},
		"an APIService": {
			"apiVersion: apiregistration.k8s.io/v1, kind: APIService",
			"spec: {insecureSkipTLSVerify: false, versionPriority: 1}", "spec: {versionPriority: 1}",
		},
		"a custom resource": {custom, "spec: {tolerations: [], hostPID: false, a: null}", ""},
		"its metadata": {
			custom, "metadata: {name: a, finalizers: [], creationTimestamp: null}", "metadata: {name: a}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := parse(t, test.kind, test.fields)
			got, want := Form(root), parse(t, test.kind, cmp.Or(test.want, test.fields))
			if !object.Equal(got, want) {
				t.Errorf("got %s\nwant %s", object.JSON(got), object.JSON(want))
			}
			if !object.Equal(root, parse(t, test.kind, test.fields)) {
				t.Errorf("the input became %s", object.JSON(root))
			}
			if Form(got) != got {
				t.Error("the stored form was copied or changed again")
			}
		})
	}
}

func TestOmitsEmpty(t *testing.T) {
	for path, want := range map[string]bool{
		"spec tolerations":              true,
		"spec containers 0 env 0 value": false,
		"spec priority":                 false,
		"spec nodeSelector key":         false,
		"spec containers 0 args 0":      false,
		"spec newer field":              false,
	} {
		if got := OmitsEmpty(parse(t, pod, "spec: {}"), strings.Fields(path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
