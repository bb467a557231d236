package vet

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAChangesChoiceReplacesTheEarlierOne(t *testing.T) {
	container := func(fields string) string { return "template: {spec: {containers: [{name: c, " + fields + "}]}}" }
	volumes := func(items string) string { return "template: {spec: {volumes: [" + items + "]}}" }
	const rolling = "rollingUpdate: {maxSurge: 1}"
	for _, c := range []struct{ name, kind, before, after, want, problem string }{
		{
			name:   "a type removes the other type's settings",
			before: "strategy: {" + rolling + "}", after: "strategy: {type: Recreate, " + rolling + "}",
			want: "strategy: {type: Recreate}",
		},
		{
			name:   "settings bring their type",
			before: "strategy: {type: Recreate}", after: "strategy: {type: Recreate, " + rolling + "}",
			want: "strategy: {type: RollingUpdate, " + rolling + "}",
		},
		{
			name: "a DaemonSet may have both", kind: "DaemonSet",
			before: "updateStrategy: {" + rolling + "}", after: "updateStrategy: {type: OnDelete, " + rolling + "}",
		},
		{
			name:   "a probe's handler",
			before: container("livenessProbe: {httpGet: {port: 1}}"),
			after:  container("livenessProbe: {httpGet: {port: 1}, tcpSocket: {port: 2}}"),
			want:   container("livenessProbe: {tcpSocket: {port: 2}}"),
		},
		{
			name:   "a variable's source",
			before: container("env: [{name: A, valueFrom: {fieldRef: {fieldPath: x}}}]"),
			after:  container("env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: x}}}]"),
			want:   container("env: [{name: A, value: a}]"),
		},
		{
			name:   "an empty value is no choice",
			before: container("env: [{name: A, value: ''}]"),
			after:  container("env: [{name: A, value: '', valueFrom: {fieldRef: {fieldPath: x}}}]"),
		},
		{
			name:   "a volume's kind, where the volume has moved",
			before: volumes("{name: a, emptyDir: {}}"),
			after:  volumes("{name: b, emptyDir: {}}, {name: a, emptyDir: {}, secret: {secretName: s}}"),
			want:   volumes("{name: b, emptyDir: {}}, {name: a, secret: {secretName: s}}"),
		},
		{
			name:  "labels may have such keys",
			after: "template: {metadata: {labels: {type: Recreate, rollingUpdate: x}}}",
		},
		{
			name:    "two new choices are a mistake",
			after:   volumes("{name: a, emptyDir: {}, secret: {secretName: s}}"),
			problem: "error: spec.template.spec.volumes[0] has emptyDir and secret",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			of := func(spec string) *object.Node {
				if c.kind == "" {
					c.kind = "Deployment"
				}
				return typed(t, "apps/v1 "+c.kind, "metadata: {name: a}, spec: {"+spec+"}")
			}
			if c.want == "" {
				c.want = c.after
			}
			after := of(c.after)
			expect(t, c.after, Choose(of(c.before), after), c.problem)
			fixture.Equal(t, "whether it is as wanted: "+string(object.JSON(after)), object.Equal(after, of(c.want)), true)
			expect(t, c.after, Choices(after), c.problem)
		})
	}
}
