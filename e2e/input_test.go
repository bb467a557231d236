//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const patchedSources = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: ops, labels: {a: b, c: d}}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      volumes: [{name: one, emptyDir: {}}, {name: two, emptyDir: {}}]
      containers:
      - {name: proxy, image: example.com/proxy:1}
      - name: manager
        image: example.com/app:1
        args: [--old]
        env: [{name: DEBUG, value: "1"}, {name: REGION, value: north}]
        ports: [{containerPort: 80}, {containerPort: 81}]
        lifecycle: {preStop: {sleep: {seconds: 1}}}
        volumeMounts: [{name: one, mountPath: /one}, {name: two, mountPath: /two}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: ops}, data: {a: b, c: d}}
`

// TestDirectivesMeanTheSameInAChartsPatch holds each patch under chart.patches against
// the same one under patches.
func TestDirectivesMeanTheSameInAChartsPatch(t *testing.T) {
	t.Parallel()
	const config = `apiVersion: bundle-gen/v1
name: app
sources: {manifests: [app.yaml]}
watch: {env: WATCH}
values:
- {path: lean, default: false, flag: --lean, when: values.level == "never"}
- {path: level, default: info, flag: --level}
`
	with := func(more string) service {
		return service{dir: fixture.Folder(t, map[string]string{"bundle-gen.yaml": config + more, "app.yaml": patchedSources})}
	}
	pod := func(spec string) string {
		return "target: Deployment/app, patch: {spec: {template: {spec: {" + spec + "}}}}"
	}
	manager := func(fields string) string { return pod("containers: [{name: manager, " + fields + "}]") }
	unpatched := on(t).objects(with("").render(ownNamespace.flags())...)
	for _, entry := range []string{
		manager("env: [{name: DEBUG, $patch: delete}], ports: [{containerPort: 80, $patch: delete}], lifecycle: {$patch: delete}"),
		manager("env: [{$patch: replace}, {name: ZONE, value: a}], args: [{$patch: replace}, --new]"),
		manager("env: [{name: DEBUG, $patch: replace, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
		manager("envFrom: [{$patch: replace}, {secretRef: {name: s, $patch: replace}}], volumeMounts: [{mountPath: /one, $patch: delete}]"),
		manager("volumeMounts: [{$patch: replace}, {name: one, mountPath: /a}, {name: one, mountPath: /b}]"),
		pod("containers: [{name: proxy, $patch: delete}], volumes: [{$patch: replace}, {name: two, secret: {secretName: s}}]"),
		"target: Deployment/app, patch: {metadata: {labels: {$patch: replace, c: e}}}",
		"target: ConfigMap/app, patch: {data: {$patch: replace, e: f}}",
		"target: ConfigMap/app, scope: namespace, patch: {$patch: delete}",
	} {
		want := on(t).objects(with("patches: [{" + entry + "}]").render(ownNamespace.flags())...)
		template := func(s service, lean bool) fixture.Install {
			return on(t).objects(words("helm template it --set", fmt.Sprint("lean=", lean), s.chart(), ownNamespace.values())...)
		}
		always, switched := with("chart: {patches: [{"+entry+"}]}"), with("chart: {patches: [{when: values.lean, "+entry+"}]}")
		on(t).run("bundle-gen", "generate", always.dir, switched.dir)
		fixture.Parity(t, entry, template(always, false), want)
		fixture.Parity(t, "while it holds: "+entry, template(switched, true), want)
		fixture.Parity(t, "while it does not: "+entry, template(switched, false), unpatched)
	}
}

func TestControlCharactersInTheConfigsTexts(t *testing.T) {
	t.Parallel()
	const text = `"a\e[31m\0\t\r\N\L\P\x7f\x80\uFFFE: b"`
	dir := fixture.Service(t, "minimal")
	fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+fmt.Sprintf(`
values: [{path: color, default: "\e[31m", env: COLOR, description: %[1]s}]
chart: {description: %[1]s, notes: [{text: %[1]s}], annotations: {a: %[1]s}}
`, text))
	s := generated(t, dir)
	want := on(t).objects(s.render(ownNamespace.flags())...)
	for _, helm := range helms {
		fixture.Parity(t, helm, on(t).objects(words(helm, "template it", s.chart(), ownNamespace.values())...), want)
	}
}

const handWrittenTemplate = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  namespace: {{ .Release.Namespace }}
  labels: &labels
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
    app.kubernetes.io/managed-by: {{ .Release.Service }}
    app.kubernetes.io/version: {{ .Chart.AppVersion }}
    app.kubernetes.io/instance: {{ .Release.Name }}
spec:
  selector: {matchLabels: {app.kubernetes.io/instance: "{{ .Release.Name }}"}}
  template:
    metadata: {labels: *labels}
    spec:
      containers:
      - name: manager
        image: example.com/app:{{ .Chart.AppVersion }}
        env: [{name: A, value: a}, {name: A, value: a}, {name: B, value: early}, {name: B, value: late}]
`

// The old chart repeats variables, which only Helm 3 installs.
func TestAChartFromHelmTemplateUpgradesItsRelease(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	old := fixture.Folder(t, map[string]string{
		"Chart.yaml":         "{apiVersion: v2, name: app, version: 0.9.0, appVersion: 0.9.0}",
		"templates/app.yaml": handWrittenTemplate,
	})
	s := service{dir: t.TempDir()}
	c.with(c.run("helm", "template", "app", old)).run("bundle-gen", "init", s.dir, "--from", "-")
	c.run("bundle-gen", "generate", s.dir, "--version", "2.0.0")
	for _, helm := range helms {
		c.run(words("helm3 install app --create-namespace -n", helm, []string{old})...)
		c.run(words(helm, "upgrade app -n", helm, s.chart())...)
		c.run(words(helm, "upgrade app -n", helm, s.chart())...) // as the note on repeats says
		live := c.objects(words("kubectl get deployment app -o yaml -n", helm)...)[0]
		fixture.Equal(t, helm+": the version", live.GetLabels()["app.kubernetes.io/version"], "")
		fixture.Equal(t, helm+": the pods' labels", fixture.At(live, "spec", "template", "metadata", "labels"),
			[]any{map[string]any{"app.kubernetes.io/instance": "app"}})
		fixture.Equal(t, helm+": the variables", fixture.Strings(live, "spec template spec containers env value"),
			[]string{"a", "late"})
	}
}
