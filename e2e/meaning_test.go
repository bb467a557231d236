//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// workloadOf returns a small workload of a kind, with more fields for its spec and its pod.
func workloadOf(kind, name, spec, pod string) string {
	template := fmt.Sprintf("template: {metadata: {labels: {app: %s}}, spec: {%s containers: [{name: main, image: 'example.com/%[1]s:1'}]}}", name, pod)
	group := "batch"
	switch kind {
	case "CronJob":
		template = "schedule: '0 0 * * *', jobTemplate: {spec: {" + template + "}}"
	case "Job":
	default:
		group, spec = "apps", spec+"selector: {matchLabels: {app: "+name+"}},"
	}
	return fmt.Sprintf("{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, spec: {%s %s}}", group, kind, name, spec, template)
}

const neverRestarts = "restartPolicy: Never,"

func TestGlobalValuesReachEveryImageAndPod(t *testing.T) {
	t.Parallel()
	chart := acme{
		version: "1.0.0",
		container: `args: [--proxy-image=example.com/proxy:1, --tool-image, example.com/tool:1, --use-image=true, --url=example.com/docs:1],
  envFrom: [{configMapRef: {name: images}}],
  env: [{name: RELATED_IMAGE_AGENT, value: example.com/agent}, {name: DEFAULT_DB_IMAGE, value: 'db:1'}, {name: OWN_IMAGE, value: example.com/acme},
    {name: PLAIN_IMAGE, value: default}],`,
		pod: sidecar("example.com/setup:1") + "imagePullSecrets: [{name: own}], volumes: [{name: model, image: {reference: 'example.com/model:1'}}],",
		objects: []string{
			workloadOf("CronJob", "sweep", "", neverRestarts),
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: images}, data: {RELATED_IMAGE_CACHE: 'example.com/cache:1'}}",
			"{apiVersion: v1, kind: Secret, metadata: {name: own}}",
		},
		config: `values: [{path: backup, default: 'example.com/backup:1', env: RELATED_IMAGE_BACKUP}]
patches:
- target: Deployment/acme
  scope: namespace
  patch: {spec: {template: {spec: {initContainers: [{name: setup, image: 'example.com/scoped:1'}, {name: added, image: 'example.com/added:1'}]}}}}`,
	}.chart(t)
	v := values{}.set(t, "global", "{imageRegistry: mirror.test/all, imagePullSecrets: [login, {name: second}, login]}").
		set(t, "workloads.sweep.imagePullSecrets", "[second]").
		set(t, "extraContainers", "[{name: extra, image: 'example.com/extra:1'}, {name: moved, image: 'mirror.test/all/moved:1'}]")

	for _, helm := range helms {
		text := on(t).run(words(helm, "template any -n ops --set installScope=namespace,fullnameOverride=other", chart, v.flags(t))...)
		for _, image := range strings.Fields("acme:1.0.0 proxy:1 tool:1 agent db:1 model:1 sweep:1 cache:1 backup:1 scoped:1 added:1 extra:1 moved:1") {
			if !strings.Contains(text, "mirror.test/all/"+image) {
				t.Errorf("%s: the image %s is not the mirror's", helm, image)
			}
		}
		fixture.Equal(t, "what names the source's registry", strings.Count(text, "example.com/"), 1)
		for _, kept := range []string{"--url=example.com/docs:1", "--use-image=true", "value: default"} {
			fixture.Equal(t, kept, strings.Contains(text, kept), true)
		}
		fixture.Equal(t, "images that moved twice", strings.Count(text, "all/all"), 0)

		install := fixture.Parse(t, []byte(text))
		fixture.Equal(t, "the controller's secrets", fixture.Strings(install.Get(t, "Deployment/ops/other"), pod+"imagePullSecrets name"),
			[]string{"other-own", "login", "second"})
		fixture.Equal(t, "the other workload's", fixture.Strings(install.Get(t, "CronJob/ops/other-sweep"), "spec jobTemplate "+pod+"imagePullSecrets name"),
			[]string{"second", "login"})
	}
}

func TestAnOwnValueKeepsTheGlobalPullSecretsPath(t *testing.T) {
	t.Parallel()
	chart := acme{version: "1.0.0", config: "values: [{path: global.imagePullSecrets, default: [], env: SECRETS}]"}.chart(t)
	deployment := on(t).objects(words("helm template any -n ops --set global.imagePullSecrets={a}", chart)...).Get(t, "Deployment/ops/acme")
	fixture.Equal(t, "the variable", fixture.Strings(deployment, container+"env value"), []string{"a"})
	fixture.Equal(t, "the pull secrets", fixture.Strings(deployment, pod+"imagePullSecrets name"), []string(nil))
}

func TestAChoiceReplacesTheSources(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	service := acme{
		version:   "1.0.0",
		container: httpProbe + "volumeMounts: [{name: cache, mountPath: /cache}], lifecycle: {preStop: {exec: {command: [drain]}}},",
		pod:       "securityContext: {seccompProfile: {type: Localhost, localhostProfile: acme.json}}, volumes: [{name: cache, emptyDir: {}}],",
		config: `values:
- {path: preStop, default: {exec: {command: [drain]}}, field: {object: Deployment/acme, path: /spec/template/spec/containers/0/lifecycle/preStop}}`,
		objects: []string{
			workloadOf("StatefulSet", "store", "", ""),
			workloadOf("Deployment", "single", "strategy: {type: Recreate},", ""),
			"{apiVersion: v1, kind: Service, metadata: {name: acme-metrics}, spec: {type: NodePort, externalTrafficPolicy: Local, " +
				"selector: {app: acme}, ports: [{port: 80, nodePort: 30080}]}}",
		},
	}
	chart := service.chart(t)
	const spec = "{.spec.template.spec."
	choices := []struct{ value, setting, object, path, want string }{
		{"livenessProbe.tcpSocket.port", "1", "deployment acme", spec + "containers[0].livenessProbe['tcpSocket','httpGet']}", `{"port":1}`},
		{"preStop.sleep.seconds", "1", "deployment acme", spec + "containers[0].lifecycle.preStop}", `{"sleep":{"seconds":1}}`},
		{"podSecurityContext.seccompProfile.type", "RuntimeDefault", "deployment acme", spec + "securityContext.seccompProfile}", `{"type":"RuntimeDefault"}`},
		{"extraVolumes", "[{name: cache, secret: {secretName: s}}]", "deployment acme", spec + "volumes[*]['name','emptyDir']}", "cache"},
		{"extraVolumeMounts", "[{name: cache, mountPath: /cache, readOnly: true}]", "deployment acme", spec + "containers[0].volumeMounts[*].readOnly}", "true"},
		{"strategy.type", "Recreate", "deployment acme", "{.spec.strategy}", `{"type":"Recreate"}`},
		{"workloads.store.strategy.type", "OnDelete", "statefulset store", "{.spec.updateStrategy}", `{"type":"OnDelete"}`},
		{"workloads.single.strategy.rollingUpdate.maxSurge", "2", "deployment single", "{.spec.strategy.type} {..maxSurge}", "RollingUpdate 2"},
		{"metrics.service.type", "ClusterIP", "service acme-metrics", "{.spec.type}{..nodePort}", "ClusterIP"},
	}
	v := values{}
	for _, choice := range choices {
		v.set(t, choice.value, choice.setting)
	}

	onEachHelm(t, shared, "as an upgrade", func(t *testing.T, c cluster, helm string) {
		c.run(words(helm, "install acme -n ops", chart)...)
		c.run(words(helm, "upgrade acme -n ops", chart, v.flags(t))...)
		for _, choice := range choices {
			fixture.Equal(t, choice.value, c.field(choice.object+" -n ops", choice.path), choice.want)
		}
		c.run(words(helm, "upgrade acme -n ops --reset-values", chart)...)
	})

	onEachHelm(t, shared, "a strategy that one scope's patch chooses", func(t *testing.T, c cluster, helm string) {
		const patch = "patches: [{target: Deployment/acme, scope: namespace, patch: {spec: {strategy: {type: Recreate}}}}]"
		scoped := acme{version: "1.0.0", config: patch}.chart(t)
		for _, step := range [][2]string{{"cluster", "RollingUpdate"}, {"namespace", "Recreate"}, {"cluster", "RollingUpdate"}} {
			c.run(words(helm, "upgrade --install acme -n ops --set installScope="+step[0], scoped)...)
			fixture.Equal(t, "the type in "+step[0]+" scope", c.field("deployment acme -n ops", "{.spec.strategy.type}"), step[1])
		}
	})

	t.Run("a strategy that the release's chart left to Kubernetes", func(t *testing.T) {
		c := shared.in(t)
		c.run(words("helm install acme -n ops", service.releasedChart(t))...)
		upgrade := words("helm upgrade acme -n ops", chart, "--set")
		c.refused("upgrade once with strategy.type=RollingUpdate", words(upgrade, "strategy.type=Recreate")...)
		c.run(words(upgrade, "strategy.type=RollingUpdate")...)
		c.run(words(upgrade, "strategy.type=Recreate")...)
	})
}

func TestValuesThatNameOneAccountGiveOne(t *testing.T) {
	t.Parallel()
	chart := acme{version: "1.0.0", objects: []string{
		workloadOf("DaemonSet", "agent", "", ""),
		workloadOf("DaemonSet", "probe", "", ""),
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: spare}}",
	}}.chart(t)
	v := values{}.set(t, "serviceAccount", "{annotations: {a: first}}").
		set(t, "workloads.agent.serviceAccount", "{name: acme, annotations: {a: second, b: second}}").
		set(t, "workloads.probe.serviceAccount.name", "spare")
	for _, helm := range helms {
		install := on(t).objects(words(helm, "template any -n ops", chart, v.flags(t))...)
		fixture.Equal(t, "the accounts", install.OfKind("ServiceAccount").Keys(), []string{"ServiceAccount/ops/acme", "ServiceAccount/ops/spare"})
		fixture.Equal(t, "the annotations", install.Get(t, "ServiceAccount/ops/acme").GetAnnotations(), map[string]string{"a": "first", "b": "second"})
		fixture.Equal(t, "what is missing", install.Dangling(), []string(nil))
	}
}

func TestEveryReleaseNameGivesValidNames(t *testing.T) {
	t.Parallel()
	chart := acme{version: "1.0.0", config: "chart: {names: release}", objects: []string{
		workloadOf("Job", "acme-migrate", "", neverRestarts),
		workloadOf("Job", "acme-shards", "completionMode: Indexed, completions: 10,", neverRestarts),
		workloadOf("CronJob", "acme-sweep", "", neverRestarts),
		workloadOf("DaemonSet", "acme-agent", "", ""),
		workloadOf("StatefulSet", "acme-store", "serviceName: acme-store,", ""),
		"{apiVersion: v1, kind: Service, metadata: {name: acme-store}, spec: {clusterIP: None, selector: {app: acme-store}}}",
	}}.chart(t)
	c := startCluster(t)
	long := strings.Repeat("r", 53)
	var services []string
	for i, release := range []string{"acme.v2", "acme-v2", long, "1" + long[1:], long[:45] + ".a.b.c.d", "1.2"} {
		install := words(release, "-n ops --set metrics.serviceMonitor.enabled=true,installScope=namespace", chart)
		c.run(words(helms[i%2], "install", install)...)
		objects := c.objects(words("helm template", install)...)
		fixture.Equal(t, "what is missing in "+release, objects.Dangling(), []string(nil))
		services = append(services, objects.OfKind("Service").Keys()...)
	}
	slices.Sort(services)
	fixture.Equal(t, "distinct Services", len(slices.Compact(services)), 12)
}
