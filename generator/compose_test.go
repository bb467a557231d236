package generator_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// sameAs compares a part of an object with what is written as YAML.
func sameAs(t *testing.T, got any, want string) {
	t.Helper()
	gotJSON, err := json.Marshal(got)
	fixture.Must(t, err)
	var gotValue, wantValue any
	fixture.Must(t, json.Unmarshal(gotJSON, &gotValue))
	fixture.Must(t, yaml.Unmarshal([]byte(want), &wantValue))
	fixture.Equal(t, "the field", gotValue, wantValue)
}

func TestAScopedPatchAndAValueOnOneFieldCompose(t *testing.T) {
	const manager = `{name: manager, image: 'example.com/app:1', args: [--serve], workingDir: /data,
  resources: {limits: {cpu: '2', memory: 2Gi}}, livenessProbe: {httpGet: {port: 8081}, periodSeconds: 5}}`
	onPod := func(fields string) string { return "{spec: {template: {spec: {" + fields + "}}}}" }
	resources := func(t *testing.T, in fixture.Install) any { return containerOf(t, in, "manager").Resources }
	probe := func(t *testing.T, in fixture.Install) any { return containerOf(t, in, "manager").LivenessProbe }
	args := func(t *testing.T, in fixture.Install) any { return containerOf(t, in, "manager").Args }
	image := func(t *testing.T, in fixture.Install) any { return containerOf(t, in, "manager").Image }
	tolerations := func(t *testing.T, in fixture.Install) any { return podOf(t, in).Tolerations }
	workingDirs := func(t *testing.T, in fixture.Install) any {
		return list(containerOf(t, in, "manager").WorkingDir, containerOf(t, in, "proxy").WorkingDir)
	}
	const level = "values: [{path: level, default: info, flag: --level}]\n"
	const workDir = "values: [{path: workDir, default: /data, field: {object: Deployment/app, path: /spec/template/spec/containers/0/workingDir}}]\n"

	for name, c := range map[string]struct {
		config, patch, values string
		field                 func(*testing.T, fixture.Install) any
		want                  string
	}{
		"a map keeps the patch's other keys": {
			patch: onManager("resources: {limits: {memory: 256Mi}}"), values: "resources: {limits: {cpu: '1'}}",
			field: resources, want: "limits: {cpu: '1', memory: 256Mi}",
		},
		"on one key the user's value wins": {
			patch: onManager("resources: {limits: {memory: 256Mi}}"), values: "resources: {limits: {memory: 1Gi}}",
			field: resources, want: "limits: {cpu: '2', memory: 1Gi}",
		},
		"a key that the patch removes stays away": {
			patch: onManager("resources: {limits: {cpu: null}}"), values: "resources: {requests: {memory: 1Gi}}",
			field: resources, want: "{limits: {memory: 2Gi}, requests: {memory: 1Gi}}",
		},
		"null removes a key that the patch changes": {
			patch: onManager("resources: {limits: {memory: 256Mi}}"), values: "resources: {limits: {memory: null}}",
			field: resources, want: "limits: {cpu: '2'}",
		},
		"null removes a key that the patch adds": {
			patch: onManager("resources: {requests: {cpu: '1', memory: 1Gi}}"), values: "resources: {requests: {cpu: null}}",
			field: resources, want: "{limits: {cpu: '2', memory: 2Gi}, requests: {memory: 1Gi}}",
		},
		"the patch's choice of a handler replaces the source's": {
			patch: onManager("livenessProbe: {tcpSocket: {port: 1}}"),
			field: probe, want: "{tcpSocket: {port: 1}, periodSeconds: 5}",
		},
		"a tag goes with the patch's repository": {
			patch: onManager("image: 'example.org/small:7'"), values: "image: {tag: '8'}",
			field: image, want: "example.org/small:8",
		},
		"a registry goes with the patch's tag": {
			patch: onManager("image: 'example.org/small:7'"), values: "image: {registry: mirror.example.com}",
			field: image, want: "mirror.example.com/small:7",
		},
		"the user's choice of a handler replaces the patch's": {
			patch: onManager("livenessProbe: {httpGet: null, tcpSocket: {port: 1}, periodSeconds: 9}"), values: "livenessProbe: {exec: {command: [ok]}}",
			field: probe, want: "{exec: {command: [ok]}, periodSeconds: 9}",
		},
		"a list has the items of both": {
			patch: onPod("tolerations: [{key: tenant, operator: Exists}]"), values: "tolerations: [{key: mine, operator: Exists}]",
			field: tolerations, want: "[{key: mine, operator: Exists}, {key: tenant, operator: Exists}]",
		},
		"a flag that the patch drops is not there by default": {
			config: level, patch: onManager("args: [--small]"),
			field: args, want: "[--small]",
		},
		"a flag that the patch drops comes when it is set": {
			config: level, patch: onManager("args: [--small]"), values: "level: debug",
			field: args, want: "[--small, --level=debug]",
		},
		"a flag that the patch sets is that scope's default": {
			config: level, patch: onManager("args: [--level=warn, --small]"),
			field: args, want: "[--level=warn, --small]",
		},
		"a flag that the patch sets gives way to the user's": {
			config: level, patch: onManager("args: [--level=warn, --small]"), values: "level: debug",
			field: args, want: "[--level=debug, --small]",
		},
		"a field's value stays with its container": {
			config: workDir, patch: onPod("containers: [{name: proxy, image: 'example.com/proxy:1', workingDir: /proxy}]"), values: "workDir: /mine",
			field: workingDirs, want: "[/mine, /proxy]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			config := watchEnv + everyMode + c.config + "patches:\n" + inNamespaceScope("Deployment/app", c.patch)
			dir := service(t, config, guarded(manager)...)
			withEachHelm(t, dir, func(t *testing.T, chart chart) {
				install := chart.render(t, inOps("a"), c.values)
				sameAs(t, c.field(t, install), c.want)
				holdsScope(t, install, inOps("a"))
				for _, options := range []generator.RenderOptions{clusterWide, inOps("a")} {
					fixture.Parity(t, "at the defaults", chart.render(t, options, ""), render(t, dir, options))
				}
			})
		})
	}
}

func TestAUsersChoiceInAnOwnValueReplacesTheOneBesideIt(t *testing.T) {
	const manager = `{name: manager, image: 'example.com/app:1',
  env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}],
  lifecycle: {preStop: {exec: {command: [stop]}}}}`
	const store = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store, namespace: home},
  spec: {selector: {matchLabels: {a: b}}, 
    template: {metadata: {labels: {a: b}}, spec: {containers: [{name: store, image: 'example.com/store:1'}],
      initContainers: [{name: init, image: 'example.com/init:1', securityContext: {seccompProfile: {type: Localhost, localhostProfile: p}}}]}}}}`
	const config = `controller: Deployment/app
values:
- {path: a, default: "", field: {object: Deployment/app, path: /spec/template/spec/containers/0/env/0/value}}
- {path: wait, default: {seconds: 5}, field: {object: Deployment/app, path: /spec/template/spec/containers/0/lifecycle/preStop/sleep}}
- {path: profile, default: Localhost, field: {object: StatefulSet/store, path: /spec/template/spec/initContainers/0/securityContext/seccompProfile/type}}
patches:
`
	patch := inNamespaceScope("Deployment/app", onManager("lifecycle: {preStop: {tcpSocket: {port: 1}}}"))
	dir := service(t, watchEnv+everyMode+config+patch, append(guarded(manager), store)...)
	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		for _, options := range []generator.RenderOptions{clusterWide, inOps("a")} {
			fixture.Parity(t, "at the defaults", chart.render(t, options, ""), render(t, dir, options))
		}
		byDefault := containerOf(t, chart.render(t, clusterWide, ""), "manager")
		sameAs(t, byDefault.Env[0], "{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}")
		sameAs(t, byDefault.Lifecycle.PreStop, "sleep: {seconds: 5}")
		sameAs(t, containerOf(t, chart.render(t, inOps("a"), ""), "manager").Lifecycle.PreStop, "tcpSocket: {port: 1}")

		for _, options := range []generator.RenderOptions{clusterWide, inOps("a")} {
			install := chart.render(t, options, "{a: mine, wait: {seconds: 9}, profile: RuntimeDefault}")
			sameAs(t, containerOf(t, install, "manager").Env[0], "{name: A, value: mine}")
			sameAs(t, containerOf(t, install, "manager").Lifecycle.PreStop, "sleep: {seconds: 9}")
			pod := fixture.As[appsv1.StatefulSet](t, install.Get(t, "StatefulSet/ops/store")).Spec.Template.Spec
			sameAs(t, pod.InitContainers[0].SecurityContext.SeccompProfile, "type: RuntimeDefault")
		}
	})
}

func TestAnEmptyDefaultLeavesTheSourcesChoice(t *testing.T) {
	const manager = `{name: manager, image: 'example.com/app:1',
  env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, value: ""}]}`
	const config = `values:
- {path: a, default: "", field: {object: Deployment/app, path: /spec/template/spec/containers/0/env/0/value}}
- {path: b, default: {}, field: {object: Deployment/app, path: /spec/template/spec/containers/0/env/1/valueFrom}}
- {path: c, default: {}, field: {object: Deployment/app, path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef}}
- {path: d, default: {}, field: {object: Deployment/app, path: /spec/template/spec/containers/0/env/0/valueFrom/configMapKeyRef}}
patches:
`
	const secret = "{secretKeyRef: {name: s, key: k}}"
	const first = "{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}"
	patch := inNamespaceScope("Deployment/app", onManager("env: [{name: B, value: tenant}]"))
	dir := service(t, watchEnv+everyMode+config+patch, guarded(manager)...)
	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		scopes := map[string]generator.RenderOptions{"{name: B}": clusterWide, "{name: B, value: tenant}": inOps("a")}
		for second, options := range scopes {
			for values, want := range map[string]string{
				"":                          "[" + first + ", " + second + "]",
				"{a: null, b: null}":        "[" + first + ", " + second + "]",
				"{a: 0, b: " + secret + "}": "[{name: A, value: '0'}, {name: B, valueFrom: " + secret + "}]",
			} {
				env := containerOf(t, chart.render(t, options, values), "manager").Env
				env = slices.DeleteFunc(env, func(v corev1.EnvVar) bool { return v.Name != "A" && v.Name != "B" })
				slices.SortFunc(env, func(a, b corev1.EnvVar) int { return strings.Compare(a.Name, b.Name) })
				sameAs(t, env, want)
			}
			fixture.Parity(t, "at the defaults", chart.render(t, options, ""), render(t, dir, options))
			_, refusal := chart.try(t, options, "{c: {name: s, key: k}, d: {name: m, key: k}}")
			if !strings.Contains(refusal, "c and d are both set") {
				t.Errorf("two choices at once give %q", refusal)
			}
		}
	})
}

func TestTheCertificatesVolumeIsFoundAfterAPatchMovesIt(t *testing.T) {
	const volumes = "/spec/template/spec/volumes"
	const both = "- {target: Deployment/app, patch: {spec: {template: {spec: {volumes: [{name: cache, emptyDir: {}}]}}}}}\n"
	for name, patch := range map[string]string{
		"added in front": "[{op: add, path: " + volumes + "/0, value: {name: scratch, emptyDir: {}}}]",
		"removed":        "{spec: {template: {spec: {volumes: [{name: cache, $patch: delete}]}}}}",
	} {
		t.Run(name, func(t *testing.T) {
			dir := service(t, watchEnv+"patches:\n"+both+inNamespaceScope("Deployment/app", patch), guarded(plainManager)...)
			withEachHelm(t, dir, func(t *testing.T, chart chart) {
				planned := render(t, dir, inOps())
				fixture.Parity(t, "at the defaults", chart.render(t, inOps(), ""), planned)

				want := podOf(t, planned).Volumes
				for _, volume := range want {
					if volume.Secret != nil {
						volume.Secret.SecretName = "mine"
					}
				}
				install := chart.render(t, inOps(), ownCertificate)
				fixture.Equal(t, "the volumes", podOf(t, install).Volumes, want)
			})
		})
	}
}

func TestAKeyAtItsDefaultKeepsFollowingTheInstall(t *testing.T) {
	const config = `values:
- {path: settings, default: {HOST: app-hooks.home.svc, MODE: fast}, field: {object: ConfigMap/app-env, path: /data}}
`
	reader := deployment("app", "{name: manager, image: 'example.com/app:1', envFrom: [{configMapRef: {name: app-env}}]}")
	dir := service(t, config, reader, guardService, "{apiVersion: v1, kind: ConfigMap, metadata: {name: app-env, namespace: home}}")
	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		for values, want := range map[string]string{
			"":                          "{HOST: app-hooks.ops.svc, MODE: fast}",
			"settings: {MODE: slow}":    "{HOST: app-hooks.ops.svc, MODE: slow}",
			"settings: {HOST: my.host}": "{HOST: my.host, MODE: fast}",
		} {
			sameAs(t, chart.render(t, clusterWide, values).Get(t, "ConfigMap/ops/app-env").Object["data"], want)
		}
	})
}

func TestEnablesSwitchesEveryObjectThatItNames(t *testing.T) {
	board := func(namespace string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: board, namespace: %s}}", namespace)
	}
	dir := service(t, "values: [{path: board, default: false, enables: [ConfigMap/board]}]", controller, board("east"), board("west"))
	fixture.Equal(t, "render's", len(render(t, dir, clusterWide).OfKind("ConfigMap")), 0)
	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		fixture.Equal(t, "off", len(chart.render(t, clusterWide, "").OfKind("ConfigMap")), 0)
		fixture.Equal(t, "on", chart.render(t, clusterWide, "board: true").OfKind("ConfigMap").Keys(), list("ConfigMap/east/board", "ConfigMap/west/board"))
	})
}

func valueForField(pointer, initial string) string {
	return fmt.Sprintf("values: [{path: mine, default: %s, field: {object: Deployment/app, path: /spec/template/%s}}]\n", initial, pointer)
}

func TestAValueForAListThatOthersAddTo(t *testing.T) {
	for pointer, c := range map[string]struct{ watch, initial, values, want string }{
		"spec/containers/0/env": {
			watchEnv, "[{name: REGION, value: north}]",
			"{mine: [{name: ZONE, value: z}], extraEnv: [{name: MORE, value: m}]}", "--serve ZONE=z WATCH=a MORE=m",
		},
		"spec/containers/0/args": {
			watchFlag, "[--serve]",
			"{mine: [--mine], extraArgs: [--more]}", "--mine --watch=a --more MODE=fast",
		},
	} {
		t.Run(pointer, func(t *testing.T) {
			dir := service(t, valueForField(pointer, c.initial)+c.watch+everyMode, guarded(plainManager)...)
			withEachHelm(t, dir, func(t *testing.T, chart chart) {
				for _, options := range []generator.RenderOptions{clusterWide, inOps(), inOps("a")} {
					fixture.Parity(t, "at the defaults", chart.render(t, options, ""), render(t, dir, options))
				}
				install := chart.render(t, inOps("a"), c.values)
				fixture.Equal(t, "the settings", settings(t, install, "Deployment/ops/app", "manager"), strings.Fields(c.want))
			})
		})
	}
}

func TestAValueForAMapThatOthersAddTo(t *testing.T) {
	dir := service(t, valueForField("metadata", "{labels: {app: app}}")+watchEnv, guarded(plainManager)...)
	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		fixture.Parity(t, "at the defaults", chart.render(t, inOps(), ""), render(t, dir, inOps()))
		install := chart.render(t, inOps(), "{mine: {labels: {own: x}}, podLabels: {standard: z}}")
		labels := fixture.At(install.Get(t, "Deployment/ops/app"), "spec", "template", "metadata", "labels")
		sameAs(t, labels, "[{app: app, own: x, standard: z}]")
	})
}

func TestAValueMayNotHoldAFieldThatAStandardValueSets(t *testing.T) {
	config := valueForField("spec/containers", "[{name: manager, image: 'example.com/app:1'}]")
	failsCleanly(t, service(t, config+watchEnv, guarded(plainManager)...), "bundle-gen.yaml:4", "mine")
}

func TestAScopedPatchKeepsTheLinesOfRules(t *testing.T) {
	rights := "{" + rbac + "kind: ClusterRole, metadata: {name: app}, rules: [\n  " + rule("", "pods", "get") + ",\n  " + rule("", "secrets", "list") + "]}"
	for _, patch := range list("scope: cluster, target: ClusterRole/app", "scope: namespace, target: Role/app") {
		config := watchEnv + "patches: [{" + patch + ", patch: {metadata: {labels: {a: b}}}}]"
		dir := service(t, config, rights, binding("app", "ClusterRole/app", ourSubject), controller)
		result, err := generator.Explain(t.Context(), dir, generator.ExplainOptions{})
		fixture.Must(t, err)
		contains(t, string(result.Output), "install.yaml:3", "install.yaml:4")
	}
}

func TestARegistryIsAHostWithAnOptionalPath(t *testing.T) {
	dir := service(t, watchEnv, guarded(plainManager)...)
	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		for values, isValid := range map[string]bool{
			"global: {imageRegistry: 'mirror.example.com:5000/a/b/'}": true,
			"global: {imageRegistry: '[::1]:5000'}":                   true,
			"global: {imageRegistry: 'https://mirror.example.com'}":   false,
			"global: {imageRegistry: 'mirror.example.com:abc'}":       false,
			"image: {registry: mirror.example.com/Team}":              false,
		} {
			_, refusal := chart.try(t, clusterWide, values)
			if isValid {
				fixture.Equal(t, values, refusal, "")
			} else {
				fixture.Equal(t, values, strings.Contains(refusal, "is no registry"), true)
			}
		}
	})
}
