//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// probe is a setting for a value, and where it must show: in objects of a kind
// ("workload" is the value's own), at a path, as a text. An empty want means
// that objects of the kind must come or go.
type probe struct{ value, kind, path, want string }

const (
	pod       = "spec template spec "
	container = pod + "containers "
	pem       = "-----BEGIN CERTIFICATE-----"
)

// probes are by a value's path below its workload or sidecar.
var probes = map[string]probe{
	"installScope":             {"namespace", "RoleBinding", "", ""},
	"watchNamespace":           {"[a]", "Role", "metadata namespace", "a"},
	"namespaceOverride":        {"b", "workload", "metadata namespace", "b"},
	"fullnameOverride":         {"probe", "workload", "metadata name", "probe"},
	"crds.enabled":             {"false", "CustomResourceDefinition", "", ""},
	"crds.keep":                {"false", "CustomResourceDefinition", "metadata annotations helm.sh/resource-policy", "[]"},
	"clusterResources.enabled": {"false", "ClusterRole", "", ""},
	"controller.enabled":       {"false", "Deployment", "", ""},
	"commonLabels":             {"{probe: 1}", "ServiceAccount", "metadata labels probe", "1"},
	"commonAnnotations":        {"{probe: a}", "ClusterRoleBinding", "metadata annotations probe", "a"},
	"extraObjects":             {"[{apiVersion: v1, kind: ConfigMap, metadata: {name: probe}, data: {a: '{{ b }}'}}]", "ConfigMap", "data a", "{{ b }}"},
	"global.imageRegistry":     {"global.example.com", "workload", container + "image", "global.example.com/"},
	"global.imagePullSecrets":  {"[global-probe]", "workload", pod + "imagePullSecrets name", "global-probe"},

	"image.registry":                {"probe.example.com", "workload", container + "image", "probe.example.com/"},
	"image.repository":              {"example.com/probe", "workload", container + "image", "example.com/probe"},
	"image.tag":                     {"probe", "workload", container + "image", ":probe"},
	"image.digest":                  {"sha256:" + strings.Repeat("a", 64), "workload", container + "image", "@sha256:aaa"},
	"image.pullPolicy":              {"Never", "workload", container + "imagePullPolicy", "Never"},
	"replicaCount":                  {"0", "workload", "spec replicas", "[0]"},
	"strategy":                      {"{type: Recreate}", "workload", "spec strategy", "[map[type:Recreate]]"},
	"revisionHistoryLimit":          {"0", "workload", "spec revisionHistoryLimit", "[0]"},
	"resources":                     {"{limits: {cpu: 7}}", "workload", container + "resources limits cpu", "7"},
	"securityContext":               {"{runAsUser: 1000660000}", "workload", container + "securityContext runAsUser", "1000660000"},
	"livenessProbe":                 {"{httpGet: {port: 7}}", "workload", container + "livenessProbe httpGet port", "7"},
	"readinessProbe":                {"{httpGet: {port: 7}}", "workload", container + "readinessProbe httpGet port", "7"},
	"startupProbe":                  {"{httpGet: {port: 7}}", "workload", container + "startupProbe httpGet port", "7"},
	"imagePullSecrets":              {"[{name: probe}]", "workload", pod + "imagePullSecrets name", "probe"},
	"podSecurityContext":            {"{fsGroup: 7}", "workload", pod + "securityContext fsGroup", "7"},
	"nodeSelector":                  {"{probe: true}", "workload", pod + "nodeSelector probe", "true"},
	"tolerations":                   {"[{key: probe, operator: Exists}]", "workload", pod + "tolerations key", "probe"},
	"affinity":                      {"{podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: probe}]}}", "workload", pod + "affinity podAffinity", "probe"},
	"topologySpreadConstraints":     {"[{topologyKey: probe, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}]", "workload", pod + "topologySpreadConstraints topologyKey", "probe"},
	"priorityClassName":             {"probe", "workload", pod + "priorityClassName", "probe"},
	"hostNetwork":                   {"true", "workload", pod + "hostNetwork", "true"},
	"dnsPolicy":                     {"Default", "workload", pod + "dnsPolicy", "Default"},
	"dnsConfig":                     {"{searches: [probe]}", "workload", pod + "dnsConfig searches", "probe"},
	"terminationGracePeriodSeconds": {"0", "workload", pod + "terminationGracePeriodSeconds", "[0]"},
	"automountServiceAccountToken":  {"false", "workload", container + "volumeMounts mountPath", "/serviceaccount"},
	"podLabels":                     {"{pod-probe: 1}", "workload", "spec template metadata labels pod-probe", "1"},
	"podAnnotations":                {"{probe: a}", "workload", "spec template metadata annotations probe", "a"},
	"extraArgs":                     {"[--probe, 10250]", "workload", container + "args", "--probe 10250]"},
	"extraEnv":                      {"[{name: PROBE, value: 1}]", "workload", container + "env", "name:PROBE value:1"},
	"extraEnvFrom":                  {"[{secretRef: {name: probe}}]", "workload", container + "envFrom secretRef name", "probe"},
	"extraVolumeMounts":             {"[{name: probe, mountPath: /probe}]", "workload", container + "volumeMounts mountPath", "/probe"},
	"extraVolumes":                  {"[{name: probe, emptyDir: {}}]", "workload", pod + "volumes name", "probe"},
	"extraContainers":               {"[{name: probe, image: probe}]", "workload", container + "name", "probe"},
	"extraInitContainers":           {"[{name: first-probe, image: probe}]", "workload", pod + "initContainers name", "probe"},

	"serviceAccount.create":                       {"false", "ServiceAccount", "", ""},
	"serviceAccount.name":                         {"probe", "RoleBinding", "subjects name", "probe"},
	"serviceAccount.annotations":                  {"{account-probe: a}", "ServiceAccount", "metadata annotations account-probe", "a"},
	"serviceAccount.automountServiceAccountToken": {"false", "ServiceAccount", "automountServiceAccountToken", "false"},
	"rbac.create":                                 {"false", "ClusterRoleBinding", "", ""},
	"rbac.extraRules":                             {"[{apiGroups: [''], resources: [probes], verbs: [get]}]", "Role", "rules resources", "probes"},
	"rbac.extraClusterRules":                      {"[{nonResourceURLs: [/probe], verbs: [get]}]", "ClusterRole", "rules nonResourceURLs", "/probe"},
	"rbac.aggregatedRoles":                        {"true", "ClusterRole", "", ""},
	"rbac.installerRole":                          {"true", "ClusterRole", "metadata name", "-installer.ops"},

	"podDisruptionBudget.enabled":                 {"true", "PodDisruptionBudget", "", ""},
	"podDisruptionBudget.minAvailable":            {"50%", "PodDisruptionBudget", "spec", "map[minAvailable:50% selector"},
	"podDisruptionBudget.maxUnavailable":          {"2", "PodDisruptionBudget", "spec maxUnavailable", "2"},
	"networkPolicy.enabled":                       {"true", "NetworkPolicy", "", ""},
	"networkPolicy.ingress":                       {"[{ports: [{port: 7}]}]", "NetworkPolicy", "spec ingress ports port", "[7]"},
	"networkPolicy.egress":                        {"[{ports: [{port: 7}]}]", "NetworkPolicy", "spec policyTypes", "Egress"},
	"metrics.service.enabled":                     {"", "Service", "", ""},
	"metrics.service.type":                        {"NodePort", "Service", "spec type", "NodePort"},
	"metrics.service.port":                        {"7", "Service", "spec ports port", "7"},
	"metrics.service.annotations":                 {"{service-probe: a}", "Service", "metadata annotations service-probe", "a"},
	"metrics.serviceMonitor.enabled":              {"true", "ServiceMonitor", "", ""},
	"metrics.serviceMonitor.labels":               {"{monitor-probe: a}", "ServiceMonitor", "metadata labels monitor-probe", "a"},
	"metrics.serviceMonitor.interval":             {"7s", "ServiceMonitor", "spec endpoints interval", "7s"},
	"metrics.serviceMonitor.scrapeTimeout":        {"5s", "ServiceMonitor", "spec endpoints scrapeTimeout", "5s"},
	"metrics.serviceMonitor.tlsConfig":            {"{serverName: probe}", "ServiceMonitor", "spec endpoints tlsConfig", "probe"},
	"metrics.serviceMonitor.relabelings":          {"[{action: keep}]", "ServiceMonitor", "spec endpoints relabelings action", "keep"},
	"metrics.serviceMonitor.metricRelabelings":    {"[{action: drop}]", "ServiceMonitor", "spec endpoints metricRelabelings action", "drop"},
	"metrics.serviceMonitor.honorLabels":          {"true", "ServiceMonitor", "spec endpoints honorLabels", "true"},
	"metrics.serviceMonitor.jobLabel":             {"probe", "ServiceMonitor", "spec jobLabel", "probe"},
	"metrics.serviceMonitor.namespace":            {"a", "ServiceMonitor", "metadata namespace", "[a]"},
	"clusterDomain":                               {"probe.example", "Certificate", "spec dnsNames", ".svc.probe.example"},
	"webhooks.enabled":                            {"false", "ValidatingWebhookConfiguration", "", ""},
	"webhooks.issuerRef.name":                     {"probe", "Certificate", "spec issuerRef name", "probe"},
	"webhooks.issuerRef.kind":                     {"ClusterIssuer", "Certificate", "spec issuerRef kind", "ClusterIssuer"},
	"webhooks.issuerRef.group":                    {"probe.example", "Certificate", "spec issuerRef group", "probe.example"},
	"webhooks.port":                               {"10250", "Service", "spec ports targetPort", "10250"},
	"webhooks.namespaceSelector.matchLabels":      {"{probe: true}", "ValidatingWebhookConfiguration", "webhooks namespaceSelector matchLabels probe", "true"},
	"webhooks.namespaceSelector.matchExpressions": {"[{key: probe, operator: Exists}]", "ValidatingWebhookConfiguration", "webhooks namespaceSelector matchExpressions key", "probe"},
	"webhooks.objectSelector.matchLabels":         {"{probe: 1}", "ValidatingWebhookConfiguration", "webhooks objectSelector matchLabels probe", "1"},
	"webhooks.objectSelector.matchExpressions":    {"[{key: probe, operator: In, values: [1]}]", "ValidatingWebhookConfiguration", "webhooks objectSelector matchExpressions key", "probe"},
	"webhooks.failurePolicy":                      {"", "ValidatingWebhookConfiguration", "webhooks failurePolicy", ""},
	"webhooks.timeoutSeconds":                     {"7", "ValidatingWebhookConfiguration", "webhooks timeoutSeconds", "7"},
	"webhooks.existingSecret":                     {"probe", "workload", pod + "volumes secret secretName", "probe"},
	"webhooks.caBundle":                           {"'" + pem + "probe'", "ValidatingWebhookConfiguration", "webhooks clientConfig caBundle", "cHJvYmU="},
}

// values is a values file.
type values map[string]any

func (v values) set(t *testing.T, path, text string) values {
	t.Helper()
	var value any
	fixture.Must(t, yaml.Unmarshal([]byte(text), &value))
	fixture.Must(t, unstructured.SetNestedField(v, value, strings.Split(path, ".")...))
	return v
}

func (v values) flags(t *testing.T) []string {
	t.Helper()
	data, err := json.Marshal(v)
	fixture.Must(t, err)
	file := filepath.Join(t.TempDir(), "values.json")
	fixture.Write(t, file, string(data))
	return []string{"-f", file}
}

// leaves walks a chart's schema, and returns each value's path and its probe.
func leaves(t *testing.T, s service) map[string]probe {
	t.Helper()
	var root, defaults map[string]any
	fixture.Must(t, json.Unmarshal([]byte(fixture.Read(t, s.chart()[0], "values.schema.json")), &root))
	fixture.Must(t, yaml.Unmarshal([]byte(fixture.Read(t, s.chart()[0], "values.yaml")), &defaults))
	found := map[string]probe{}
	var walk func(schema map[string]any, path []string)
	walk = func(schema map[string]any, path []string) {
		properties, _ := schema["properties"].(map[string]any)
		for key, child := range properties {
			walk(child.(map[string]any), append(slices.Clip(path), key))
		}
		own := path
		for len(own) > 2 && (own[0] == "workloads" || own[0] == "sidecars") {
			own = own[2:]
		}
		// crds.adopt and the record show only on a cluster, in the tests of shared CRDs and of reused values.
		name := strings.Join(own, ".")
		// The profiles exclude other values, and have tests of their own.
		if properties != nil || slices.Contains(words("enabled crds.adopt bundleGenDefaults profile tenants"), name) {
			return
		}
		p, ok := probes[name]
		switch {
		case !ok:
			t.Errorf("no probe for the value %s", name)
		case name == "metrics.service.enabled":
			p.value = fmt.Sprint(fixture.At(defaults, path...)[0] == false)
		case name == "webhooks.failurePolicy":
			p.value = map[bool]string{true: "Ignore", false: "Fail"}[strings.Contains(on(t).run(s.render()...), "failurePolicy: Fail")]
			p.want = p.value
		}
		found[strings.Join(path, ".")] = p
	}
	walk(root, nil)
	return found
}

// prerequisites returns the values without which one has no effect.
func prerequisites(t *testing.T, path string, all map[string]probe) values {
	v := values{}
	for other, p := range all {
		if path == "webhooks.port" && strings.HasSuffix(other, "extraArgs") { // their probe tells the program that port
			v.set(t, other, p.value)
		}
	}
	if !strings.HasPrefix(path, "crds.") {
		v.set(t, "crds.enabled", "false")
	}
	if slices.Contains([]string{"watchNamespace", "rbac.installerRole", "rbac.extraRules"}, path) {
		v.set(t, "installScope", "namespace")
	}
	if path == "webhooks.existingSecret" || path == "webhooks.caBundle" {
		v.set(t, "webhooks", "{existingSecret: other, caBundle: '"+pem+"'}")
	}
	if strings.HasPrefix(path, "webhooks.issuerRef.") {
		v.set(t, "webhooks.issuerRef.name", "other")
	}
	for _, group := range []string{"podDisruptionBudget.", "networkPolicy.", "metrics.service.", "metrics.serviceMonitor."} {
		if strings.HasPrefix(path, group) && path != group+"enabled" {
			v.set(t, group+"enabled", "true")
		}
	}
	return v
}

func withValues(t *testing.T, test func(*testing.T, service)) {
	t.Run("example", func(t *testing.T) { t.Parallel(); test(t, ours(t, "example")) })
	for _, operator := range []fixture.Operator{fixture.Operators[0], fixture.Operators[3]} {
		t.Run(operator.Name, func(t *testing.T) { t.Parallel(); test(t, adopted(t, operator)) })
	}
}

func TestEveryValueChangesTheRender(t *testing.T) {
	t.Parallel()
	withValues(t, func(t *testing.T, s service) {
		rendered := map[string]fixture.Install{}
		template := func(v values) fixture.Install {
			if key := fmt.Sprint(v); rendered[key] == nil {
				rendered[key] = on(t).objects(words("helm template any -n ops", s.chart(), v.flags(t))...)
			}
			return rendered[fmt.Sprint(v)]
		}
		all := leaves(t, s)
		var others []string
		for path := range all {
			if steps := strings.Split(path, "."); steps[0] == "workloads" {
				others = append(others, steps[1])
			}
		}
		for path, p := range all {
			look := func(install fixture.Install) string {
				objects := install.OfKind(strings.Replace(p.kind, "workload", "Deployment", 1))
				if steps := strings.Split(path, "."); p.kind == "workload" {
					objects = slices.DeleteFunc(objects, func(o fixture.Object) bool {
						return steps[0] == "workloads" && o.GetName() != steps[1] || steps[0] != "workloads" && slices.Contains(others, o.GetName())
					})
				}
				if p.path == "" {
					return fmt.Sprint(objects.Keys())
				}
				found := []any{}
				for _, o := range objects {
					found = append(found, fixture.At(o, strings.Fields(p.path)...)...)
				}
				return fmt.Sprint(found)
			}
			given := func() values { return prerequisites(t, path, all) }
			before, after := look(template(given())), look(template(given().set(t, path, p.value)))
			if before == after || !strings.Contains(after, p.want) {
				t.Errorf("%s=%s: %s %s went from %s to %s, want %q", path, p.value, p.kind, p.path, before, after, p.want)
			}
		}
		for _, helm := range helms {
			on(t).refused("replicaCont", words(helm, "template any", s.chart(), "--set replicaCont=2")...)
			on(t).refused("replicaCount", words(helm, "template any", s.chart(), "--set replicaCount=two")...)
			on(t).refused("keep", words(helm, "template any", s.chart(), "--set crds.keep=null")...)
			on(t).refused("repository", words(helm, "template any", s.chart(), "--set image.repository=app:1")...)
		}
	})
}

func TestEveryValueAtOnceIsAccepted(t *testing.T) {
	t.Parallel()
	withValues(t, func(t *testing.T, s service) {
		c, all, v := startCluster(t), leaves(t, s), values{}
		for _, path := range slices.Sorted(maps.Keys(all)) {
			if all[path].value != "false" {
				v.set(t, path, all[path].value)
			}
		}
		for _, helm := range helms {
			c.run(words(helm, "install any -n ops", s.chart(), v.flags(t))...)
			deployments := c.objects(words("kubectl get deployments -n b -o json")...)[0]
			fixture.Equal(t, "the account of every workload", slices.Compact(fixture.Strings(deployments, "items "+pod+"serviceAccountName")), []string{"probe"})
			rules := c.rules("b", "probe", "a")
			if !fixture.Can(rules, "get", "", "probes") || fixture.Can(c.rules("b", "probe", "elsewhere"), "get", "", "probes") || !fixture.Can(c.rules("b", "probe", "b"), "update", "coordination.k8s.io", "leases") {
				t.Errorf("every binding must follow the account's name, and extra rules the watch list: %v", rules)
			}
			selector := strings.Join(fixture.Strings(c.objects(words("kubectl get servicemonitors -n a -o json")...)[0], "items spec selector matchLabels bundle-gen/metrics"), "")
			fixture.Equal(t, "Services that the monitor selects", len(strings.Fields(c.run(words("kubectl get services -n b -o name -l bundle-gen/metrics="+selector)...))), 1)
			c.run(words(helm, "uninstall any -n ops")...)
		}
	})
}

func TestAServicesOwnValues(t *testing.T) {
	t.Parallel()
	s := ours(t, "custom")
	const motto = "say \"{{ .Values }}\"\n# and: 'more'"
	for _, helm := range helms {
		template := func(v values) fixture.Install {
			return on(t).objects(words(helm, "template any -n ops", s.chart(), v.flags(t))...)
		}
		v := values{"motto": motto, "podAnnotations": map[string]any{"motto": motto}}
		for path, text := range map[string]string{
			"log": "{level: debug, json: true}", "limit": "30000000", "trays": "[a b]", "gates": "{Steam: null, Air: 1}", "settings.heat-level": "0.25", "grace": "5",
			"recipes.enabled": "true", "deployment.replicas": "3", "extraEnv": "[{name: FIRST, value: new}]", "image.tag": "v2", "podSecurityContext.runAsUser": "null",
		} {
			v.set(t, path, text)
		}
		install := template(v)
		deployment := install.Get(t, "Deployment/ops/oven")
		for path, want := range map[string][]any{
			container + "args":                         {"--log-level=debug", "--log-json", "--preheat=true", "--motto=" + motto, "--tray=a b", "--gates=Air=1,Grill=false", "serve"},
			container + "env name":                     {"FIRST", "SECOND", "MOTTO", "LIMIT"},
			container + "env value":                    {"new", "$(FIRST)", motto, "30000000"},
			container + "image":                        {"example.com/oven:v2"},
			pod + "securityContext":                    {map[string]any{"runAsNonRoot": true}},
			"spec replicas":                            {int64(3)},
			pod + "terminationGracePeriodSeconds":      {int64(5)},
			"spec template metadata annotations motto": {motto},
		} {
			got := fixture.At(deployment, strings.Fields(path)...)
			if path == container+"args" { // a flag without a default has no place of its own
				order := func(a, b any) int { return strings.Compare(a.(string), b.(string)) }
				slices.SortFunc(got, order)
				slices.SortFunc(want, order)
			}
			fixture.Equal(t, helm+": "+path, got, want)
		}
		fixture.Equal(t, "the heat", fixture.Strings(install.Get(t, "ConfigMap/ops/oven"), "data heat"), []string{"0.25"})
		fixture.Equal(t, "the recipes", fixture.Strings(install.Get(t, "ConfigMap/ops/oven-recipes"), "data loaves"), []string{"Loaf of 1.0.0"})

		checksum := func(install fixture.Install) string {
			return fixture.Strings(install.Get(t, "Deployment/ops/oven"), "spec template metadata annotations checksum/config-map")[0]
		}
		if plain := checksum(template(values{})); plain == checksum(install) || plain != checksum(template(values{}.set(t, "commonLabels.a", "b"))) {
			t.Error("pods must restart when the ConfigMap's data changes, and only then")
		}
		on(t).refused("replicaCount", words(helm, "template any", s.chart(), "--set replicaCount=1")...)
		fraction := on(t).objects(words(helm, "template any -n ops", s.chart(), "--set settings.heat-level=0.75")...)
		fixture.Equal(t, "a fraction by --set", fixture.Strings(fraction.Get(t, "ConfigMap/ops/oven"), "data heat"), []string{"0.75"})
		on(t).refused("level", words(helm, "template any", s.chart(), "--set log.level=loud")...)
		on(t).refused("oven needs preheat", words(helm, "template any", s.chart(), "--set recipes.enabled=true,preheat=false")...)
	}
}

func TestAMapOfTextsAndAnEmptyTag(t *testing.T) {
	t.Parallel()
	s := reconfigured(t, ours(t, "sprawl"), "values: [{path: data, default: {a: b}, field: {object: ConfigMap/mill-known, path: /data}}]\n")
	install := on(t).objects(words("helm template any -n ops", s.chart(), "--set data.n=2,image.tag=null")...)
	fixture.Equal(t, "the data", install.Get(t, "ConfigMap/ops/mill-known").Object["data"], map[string]any{"a": "b", "n": "2"})
	fixture.Equal(t, "the image", fixture.Strings(install.Get(t, "DaemonSet/ops/mill-agent"), container+"image"), []string{"example.com/mill/mill:20240101"})
}

func TestScopeValuesCanBeRenamed(t *testing.T) {
	t.Parallel()
	s := reconfigured(t, ours(t, "minimal"), "values: [{path: install-crds, renames: crds.enabled}, {path: scope.kind, renames: installScope}, {path: manager.image, renames: image}]\n")
	got := on(t).objects(words("helm template any -n ops", s.chart(), "--set install-crds=false,scope.kind=namespace,manager.image.tag=v9")...)
	fixture.Parity(t, "the install", got, on(t).objects(s.render(ownNamespace.flags(), "--parts cluster,controller --version v9.0.0 --image example.com/kettle/kettle:v9")...))
}

func reconfigured(t *testing.T, s service, lines string) service {
	t.Helper()
	fixture.Write(t, filepath.Join(s.dir, "bundle-gen.yaml"), fixture.Read(t, s.dir, "bundle-gen.yaml")+lines)
	return generated(t, s.dir)
}
