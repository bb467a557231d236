package helm_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func (c chart) schema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	const url = "file:///values.schema.json"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(c["values.schema.json"]))
	fixture.Must(t, err)
	compiler := jsonschema.NewCompiler()
	fixture.Must(t, compiler.AddResource(url, document))
	schema, err := compiler.Compile(url)
	fixture.Must(t, err)
	return schema
}

func TestWhatTheSchemaAccepts(t *testing.T) {
	const own = `values:
- {path: level, default: info, enum: [debug, info], flag: --level}
- {path: ratio, default: 0.5, flag: --ratio}
- {path: workers, default: 1, flag: --workers}
- {path: gates, default: {Fast: true}, flag: --gates}
- {path: hosts, default: [], flag: --host}
- {path: pull.secrets, renames: imagePullSecrets}
`
	closed, open := chartOf(t, own), chartOf(t, own+"chart: {openSchema: true}")
	closedSchema, openSchema := closed.schema(t), open.schema(t)
	for _, c := range []struct {
		name, values   string
		closed, opened bool
	}{
		{"no mistyped key, unless it is open", "replicaCont: 1", false, true},
		{"nor one in a group", "image: {tga: x}", false, true},
		{"nor a renamed value's old path", "imagePullSecrets: []", false, true},
		{"any key where Kubernetes knows the fields", "resources: {limits: {a.b/gpu: 1}}", true, true},
		{"what a parent chart hands down", "enabled: true, global: {theirs: 1}", true, true},
		{"no replicas", "replicaCount: 0", true, true},
		{"not fewer", "replicaCount: -1", false, false},
		{"a watch list as a list", "watchNamespace: [a, 1]", true, true},
		{"or as a text", "watchNamespace: 'a,b'", true, true},
		{"a name that --set made a number", "fullnameOverride: 123", true, true},
		{"null in the place of a map", "resources: null", true, true},
		{"not in that of a switch that is on", "rbac: {create: null}", false, false},
		{"no text for a switch, which would count as true", "rbac: {create: 'false'}", false, false},
		{"no variable without a name", "extraEnv: [{value: x}]", false, false},

		{"one of an enum", "level: debug", true, true},
		{"no other", "level: loud", false, false},
		{"a fraction that --set made a text", "ratio: '0.25'", true, true},
		{"no fraction for an integer", "workers: 1.5", false, false},
		{"new keys in a map of the service's own", "gates: {Slow: false}", true, true},
		{"no structure in a list that becomes text", "hosts: [[a]]", false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if err := closedSchema.Validate(closed.values(t, c.values)); (err == nil) != c.closed {
				t.Errorf("the closed schema gives %v", err)
			}
			if err := openSchema.Validate(open.values(t, c.values)); (err == nil) != c.opened {
				t.Errorf("the open schema gives %v", err)
			}
		})
	}
}
