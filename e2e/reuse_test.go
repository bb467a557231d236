//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	resetAdvice = "--reset-then-reuse-values"
	httpProbe   = "livenessProbe: {httpGet: {port: 8081}},"
)

func sidecar(image string) string {
	return "initContainers: [{name: setup, image: '" + image + "'}],"
}

func TestReusedValues(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	digest := func(digit string) string { return "@sha256:" + strings.Repeat(digit, 64) }
	const limits = "resources: {limits: {cpu: 1, memory: 1Gi}},"
	first := acme{
		version: "1.0.0", config: "values: [{path: burst, default: 9, flag: --burst}]",
		container: httpProbe + limits, pod: sidecar("example.com/setup:1" + digest("1")),
	}
	second := acme{
		version: "1.1.0", container: httpProbe + limits, pod: sidecar("example.com/setup:2" + digest("2")),
		config: defaultWidget + `values:
- {path: burst, default: 9, flag: --burst}
- {path: workers, default: 4, flag: --workers}
- {path: log.level, default: info, flag: --log-level}
- {path: region, default: north, env: REGION}`,
		objects: []string{acmeCRD("Widget", "v1"), `{apiVersion: batch/v1, kind: CronJob, metadata: {name: sweep}, spec: {schedule: '0 0 * * *',
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: sweep, image: 'example.com/sweep:1', ` + limits + `}]}}}}}}`},
	}
	old, next, released := first.chart(t), second.chart(t), first.releasedChart(t)
	const newImages = "example.com/acme:1.1.0 example.com/setup:2"
	images := func(c cluster) string {
		return c.field("deployment acme -n ops", "{.spec.template.spec.containers[0].image} {.spec.template.spec.initContainers[0].image}")
	}
	manager := func(c cluster, path string) string {
		return c.field("deployment acme -n ops", "{.spec.template.spec.containers[0]."+path+"}")
	}

	onEachHelm(t, shared, "new values and images", func(t *testing.T, c cluster, helm string) {
		c.run(words(helm, "install acme -n ops", old, "--set livenessProbe=null,resources.limits.cpu=null,replicaCount=2")...)
		// Helm shows a null to the templates in every second upgrade.
		for range 3 {
			c.run(words(helm, "upgrade acme -n ops --reuse-values", next)...)
			fixture.Equal(t, "the images", images(c), newImages+digest("2"))
			fixture.Equal(t, "the arguments", manager(c, "args"), `["--burst=9","--workers=4","--log-level=info"]`)
			fixture.Equal(t, "the variables", manager(c, "env"), `[{"name":"REGION","value":"north"}]`)
			fixture.Equal(t, "the probe that was removed", manager(c, "livenessProbe"), "")
			fixture.Equal(t, "the limits", manager(c, "resources.limits"), `{"memory":"1Gi"}`)
			fixture.Equal(t, "the replicas", c.field("deployment acme -n ops", "{.spec.replicas}"), "2")
		}
		fixture.Equal(t, "the new workload", c.field("cronjob sweep -n ops", "{..image} {..limits.cpu}"), "example.com/sweep:1 1")
		fixture.Equal(t, "the new CRD's policy", c.field("crd widgets.acme.example", `{.metadata.annotations.helm\.sh/resource-policy}`), "keep")
		fixture.Equal(t, "the new default configuration", c.field("widget default -n ops", "{.spec.size}"), "1")
	})

	onEachHelm(t, shared, "a template of the user's", func(t *testing.T, c cluster, helm string) {
		service := first
		service.config = "templates: own\nvalues: [{path: burst, default: 9, flag: --burst}, {path: log.level, default: info, flag: --log-level}]"
		dir := service.folder(t)
		fixture.Write(t, dir+"/own/chart/templates/x/y/z.yaml",
			"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: own}\ndata: {level: {{ .Values.log.level }}}\n")
		c.run(words(helm, "install acme -n ops", old)...)
		c.run(words(helm, "upgrade acme -n ops --reuse-values", generated(t, dir).chart())...)
		fixture.Equal(t, "the new value", c.field("configmap own -n ops", "{.data.level}"), "info")
	})

	onEachHelm(t, shared, "the user's own settings", func(t *testing.T, c cluster, helm string) {
		c.run(words(helm, "install acme -n ops", old, "--set image.tag=1.0.0")...)
		c.run(words(helm, "upgrade acme -n ops --reuse-values", next)...)
		fixture.Equal(t, "a tag that was set", manager(c, "image"), "example.com/acme:1.0.0")

		c.run(words(helm, "upgrade acme -n ops", next, "-f", []string{old[0] + "/values.yaml"}, "--set workers=null")...)
		fixture.Equal(t, "the arguments with a copy of values.yaml", manager(c, "args"), `["--burst=9","--log-level=info"]`)
	})

	onEachHelm(t, shared, "changed and removed values", func(t *testing.T, c cluster, helm string) {
		moved, smaller := first, first
		moved.config += "\nimage: example.org/acme"
		smaller.pod = ""
		c.run(words(helm, "install acme -n ops", old)...)
		notes := c.run(words(helm, "upgrade acme -n ops --reuse-values", moved.chart(t))...)
		fixture.Equal(t, "an image that has moved", manager(c, "image"), "example.org/acme:1.0.0")
		fixture.Equal(t, "the notes say so", strings.Contains(notes, "instead: image.repository=example.com/acme\n"), true)

		chart := smaller.chart(t)
		c.refused(resetAdvice, words(helm, "upgrade acme -n ops --reuse-values", chart)...)
		c.run(words(helm, "upgrade acme -n ops", resetAdvice, chart)...)
	})

	onEachHelm(t, shared, "defaults that are the chart's own", func(t *testing.T, c cluster, helm string) {
		const config = `values:
- {path: level, default: %s, flag: --level}
- {path: agent, default: 'example.com/agent:%s', env: RELATED_IMAGE_AGENT}
patches:
- target: Deployment/acme
  scope: namespace
  patch: {spec: {template: {spec: {containers: [{name: manager, args: [--level=warn], resources: {limits: {memory: 64Mi, example.com/a: 1}}}]}}}}`
		before := acme{version: "1.0.0", container: limits, config: fmt.Sprintf(config, "info", "3")}
		after := acme{version: "1.1.0", container: strings.Replace(limits, "1Gi", "2Gi", 1), config: fmt.Sprintf(config, "error", "4")}
		c.run(words(helm, "install acme -n ops", before.chart(t), `--set installScope=namespace,resources.limits.cpu=3,resources.limits.example\.com/a=null`)...)
		for range 2 {
			c.run(words(helm, "upgrade acme -n ops --reuse-values", after.chart(t))...)
			fixture.Equal(t, "the arguments", manager(c, "args"), `["--level=warn"]`)
			fixture.Equal(t, "the limits", manager(c, "resources.limits['cpu','memory']"), "3 64Mi")
			if helm != "helm3" { // which hides the null from the chart
				fixture.Equal(t, "the limits", manager(c, "resources.limits"), `{"cpu":"3","memory":"64Mi"}`)
			}
			fixture.Equal(t, "the agent", manager(c, `env[?(@.name=="RELATED_IMAGE_AGENT")].value`), "example.com/agent:4")
		}
	})

	onEachHelm(t, shared, "a new patch, on defaults that change too", func(t *testing.T, c cluster, helm string) {
		before := acme{version: "1.0.0", container: limits}
		after := acme{
			version: "1.1.0", container: strings.Replace(limits, "1Gi", "2Gi", 1), pod: "nodeSelector: {pool: shared},",
			config: `patches:
- target: Deployment/acme
  scope: namespace
  patch: {spec: {template: {spec: {nodeSelector: {pool: tenant}, containers: [{name: manager, resources: {limits: {memory: 64Mi}}}]}}}}`,
		}
		c.run(words(helm, "install acme -n ops --set installScope=namespace", before.chart(t))...)
		for range 2 {
			c.run(words(helm, "upgrade acme -n ops --reuse-values", after.chart(t))...)
			fixture.Equal(t, "the limits", manager(c, "resources.limits"), `{"cpu":"1","memory":"64Mi"}`)
			fixture.Equal(t, "the nodes", c.field("deployment acme -n ops", "{..nodeSelector.pool}"), "tenant")
		}
	})

	// The release's chart has no record of its defaults, so its repository could as well be the user's mirror.
	onEachHelm(t, shared, "a moved image, from the release", func(t *testing.T, c cluster, helm string) {
		moved := first
		moved.config += "\nimage: example.org/acme"
		chart := moved.chart(t)
		c.run(words(helm, "install acme -n ops", released)...)
		notes := c.run(words(helm, "upgrade acme -n ops --reuse-values", chart)...)
		fixture.Equal(t, "the notes say that it is kept", strings.Contains(notes, "are kept: image.repository=example.com/acme\n"), true)
		c.run(words(helm, "upgrade acme -n ops", resetAdvice, chart)...)
		fixture.Equal(t, "the image after the advice", manager(c, "image"), "example.org/acme:1.0.0")
	})

	onEachHelm(t, shared, "from the release", func(t *testing.T, c cluster, helm string) {
		c.run(words(helm, "install acme -n ops", released, "--set livenessProbe=null")...)
		later := first
		for _, later.version = range []string{"1.0.0", "1.0.1", "1.0.2"} {
			c.run(words(helm, "upgrade acme -n ops --reuse-values", later.chart(t))...)
			fixture.Equal(t, "the image", manager(c, "image"), "example.com/acme:"+later.version)
			fixture.Equal(t, "the probe that was removed", manager(c, "livenessProbe"), "")
		}
		for range 2 {
			c.run(words(helm, "upgrade acme -n ops --reuse-values --set image.tag=abc", old)...)
			fixture.Equal(t, "a tag that was set", manager(c, "image"), "example.com/acme:abc")
		}

		c.refused("sidecars.setup.image.tag is 1", words(helm, "upgrade acme -n ops --reuse-values", next)...)
		c.run(words(helm, "upgrade acme -n ops --set image.tag=1.1.0", resetAdvice, next)...)
		fixture.Equal(t, "the images", images(c), newImages+digest("2"))
	})
}
