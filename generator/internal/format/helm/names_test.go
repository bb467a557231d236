package helm_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const service = "{apiVersion: v1, kind: Service, metadata: {name: app-api, namespace: home}, " +
	"spec: {selector: {app: app}, ports: [{port: 80}]}}"

var hash = regexp.MustCompile(`-[0-9a-f]{8}$`)

func TestHowAnInstallNamesItsObjects(t *testing.T) {
	const (
		priority  = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: app-high}, value: 1}"
		byRelease = "chart: {names: release}"
		renamed   = "fullnameOverride: two"
	)
	long := strings.Repeat("x", 60)
	for _, c := range []struct {
		name, config string
		objects      []string
		values, want string
	}{
		{"names do not depend on the release's", "", []string{configMap("app-c")}, "", "app-c"},
		{"the override replaces a leading name", "", []string{configMap("app-c")}, renamed, "two-c"},
		{"or goes in front, as of a word that only starts alike", "", []string{configMap("apple")}, renamed, "two-apple"},
		{"two names do not become one", "", []string{configMap("app-c"), configMap("c")}, renamed, "two-c two-c-2"},
		{"a kept name stays", "keepNames: [ConfigMap/app-c]", []string{configMap("app-c")}, renamed, "app-c"},
		{"a name of 63 characters stays whole", "", []string{configMap("app-cc")}, "fullnameOverride: " + long, long + "-cc"},
		{"a longer one is cut, and ends in a hash", "", []string{configMap("app-ccc"), configMap("app-ccd")},
			"fullnameOverride: " + long,
			long[:54] + "-HASH " + long[:54] + "-HASH"},
		{"a StatefulSet's is cut at 52", "", []string{workload("StatefulSet", "app-db", "serviceName: none, ", "")},
			"fullnameOverride: " + long[:50], long[:43] + "-HASH"},
		{"a Service's does not start with a digit", "", []string{service}, "fullnameOverride: 2", "svc-2-api"},
		{"the cluster part's takes the install namespace after it", "", []string{priority},
			renamed + ", installScope: namespace, namespaceOverride: team", "two-high.team"},
		{"but not in cluster scope", "", []string{priority}, renamed, "two-high"},

		{"names can follow the release", byRelease, []string{configMap("app-c")}, "", "it-app-c"},
		{"whose name is not doubled", byRelease, []string{configMap("app-c")}, "nameOverride: it", "it-c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			install := chartOf(t, c.config, c.objects...).renderer(t)(t, c.values)
			var names []string
			for _, key := range slices.Compact(install.Without("Deployment", "ServiceAccount").Keys()) {
				names = append(names, hash.ReplaceAllString(key[strings.LastIndex(key, "/")+1:], "-HASH"))
			}
			fixture.Equal(t, "the distinct names", strings.Join(names, " "), c.want)
		})
	}
}

func TestTwoRenamedInstallsDoNotSelectEachOthersPods(t *testing.T) {
	render := chartOf(t, "", service).renderer(t)
	one, two := render(t, ""), render(t, "fullnameOverride: two")
	both := slices.Concat(one, two)
	for name, install := range map[string]fixture.Install{"app": one, "two": two} {
		for _, o := range install.OfKind("Service", "Deployment") {
			fixture.Equal(t, "what "+fixture.Key(o)+" selects", both.Selected(o).Keys(), []string{"Deployment/ops/" + name})
		}
		fixture.Equal(t, "dangling references", install.Dangling(), []string(nil))
	}
}

func TestTheChartsVersionDropsTheLeadingV(t *testing.T) {
	metadata := decoded(t, chartOf(t, "")["Chart.yaml"])
	fixture.Equal(t, "version and appVersion", []any{metadata["version"], metadata["appVersion"]}, []any{"1.2.3", "v1.2.3"})
}
