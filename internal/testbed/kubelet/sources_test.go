package kubelet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func decoded[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	fixture.Must(t, yaml.UnmarshalStrict([]byte(text), &value))
	return value
}

// sourcesOf gives a container a cluster with the Secret key and the ConfigMap settings.
func sourcesOf(t *testing.T, container corev1.Container) sources {
	t.Helper()
	stored := map[string]data{
		"Secret/key":         {"A": []byte("secret")},
		"ConfigMap/settings": {"A": []byte("a"), "B": []byte("b")},
	}
	return sources{
		pod:       new(decoded[corev1.Pod](t, "metadata: {name: p, namespace: ops, labels: {app: x}}")),
		container: container,
		stored:    func(kind, name string) (data, error) { return stored[kind+"/"+name], nil },
		token:     func(audience string) (string, error) { return "token for " + audience, nil },
	}
}

func TestVariables(t *testing.T) {
	from := func(source string) string { return "env: [{name: V, valueFrom: {" + source + "}}]" }
	const limited = "resources: {limits: {cpu: 1500m, memory: 64Mi}}\n"
	for container, want := range map[string]string{
		"env: [{name: A, value: $(B)}, {name: B, value: b}, {name: C, value: $(B)}]":       "A=$(B) B=b C=b",
		"env: [{name: OVER, value: x}, {name: A, value: $(OVER)}]":                         "A=trial",
		"env: [{name: OVER, valueFrom: {secretKeyRef: {name: gone, key: k}}}]":             "",
		"envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: key}}]":            "A=secret B=b",
		"envFrom: [{prefix: P_, secretRef: {name: key}}]\nenv: [{name: P_A, value: wins}]": "P_A=wins",
		"envFrom: [{secretRef: {name: gone, optional: true}}]":                             "",
		"envFrom: [{secretRef: {name: gone}}]":                                             "envFrom needs Secret/gone, which nothing provides",

		from("fieldRef: {fieldPath: metadata.namespace}"):                                "V=ops",
		from(`fieldRef: {fieldPath: "metadata.labels['app']"}`):                          "V=x",
		from("fieldRef: {fieldPath: status.podIP}"):                                      "V=127.0.0.1",
		from("configMapKeyRef: {name: settings, key: B}"):                                "V=b",
		from("secretKeyRef: {name: key, key: B, optional: true}"):                        "",
		from("secretKeyRef: {name: key, key: B}"):                                        "the variable V needs the key B of Secret/key, which nothing provides",
		from("resourceFieldRef: {resource: limits.cpu}"):                                 "V=2",
		limited + from("resourceFieldRef: {resource: limits.cpu, divisor: 1m}"):          "V=1500",
		limited + from("resourceFieldRef: {resource: limits.memory}"):                    "V=67108864",
		limited + from("resourceFieldRef: {resource: limits.memory, divisor: '1000Ki'}"): "V=66",
	} {
		spec := decoded[corev1.Container](t, container)
		env := environment{values: map[string]string{}}
		err := env.fill(sourcesOf(t, spec), spec, map[string]string{"OVER": "trial"})
		delete(env.values, "OVER")
		got := strings.Join(env.list(), " ")
		if err != nil {
			got = err.Error()
		}
		fixture.Equal(t, container, got, want)
	}
}

func TestVolumes(t *testing.T) {
	for _, each := range []struct{ volume, subPath, want string }{
		{"emptyDir: {}", "", ""},
		{"configMap: {name: settings}", "", "/m/A=a /m/B=b"},
		{"configMap: {name: settings}", "B", "/m=b"},
		{"configMap: {name: settings, items: [{key: A, path: in/a}]}", "", "/m/in/a=a"},
		{"configMap: {name: settings, items: [{key: A, path: in/a}, {key: B, path: inner}]}", "in", "/m/a=a"},
		{"secret: {secretName: gone, optional: true}", "", ""},
		{"secret: {secretName: gone}", "", "lacks Secret/gone"},
		{"hostPath: {path: /dev}", "", "lacks the node's /dev"},
		{"persistentVolumeClaim: {claimName: c}", "", "lacks PersistentVolumeClaim/c"},
		{"csi: {driver: d}", "", "lacks storage outside the API server"},
		{"downwardAPI: {items: [{path: l, fieldRef: {fieldPath: metadata.labels}}]}", "", `/m/l=app="x"`},
		{"projected: {sources: [{secret: {name: key}}, {serviceAccountToken: {path: t, audience: sts}}]}", "",
			"/m/A=secret /m/t=token for sts"},
	} {
		m := mount{path: "/m", subPath: each.subPath, source: decoded[corev1.VolumeSource](t, each.volume)}
		files, err := sourcesOf(t, corev1.Container{}).files(m.source)
		placed := m.place(files)
		var got []string
		for _, path := range slices.Sorted(maps.Keys(placed)) {
			got = append(got, fmt.Sprintf("%s=%s", path, placed[path]))
		}
		_ = blame(err, func(l *Lacking) { got = append(got, "lacks "+l.What) })
		fixture.Equal(t, each.volume, strings.Join(got, " "), each.want)
	}
}

func TestWhoGetsAToken(t *testing.T) {
	const (
		on  = "automountServiceAccountToken: true"
		off = "automountServiceAccountToken: false"
	)
	for _, each := range []struct {
		pod, account string
		mounts       int
	}{{"", "", 1}, {off, on, 0}, {"", off, 0}, {on, off, 1}} {
		pod := corev1.Pod{Spec: decoded[corev1.PodSpec](t, each.pod)}
		mounts := mountsOf(&pod, corev1.Container{}, new(decoded[corev1.ServiceAccount](t, each.account)))
		fixture.Equal(t, fmt.Sprint("the mounts for ", each), len(mounts), each.mounts)
	}
}
