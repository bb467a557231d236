//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// application treats a chart as Argo CD does, with pruning on. Its rules are those of
// pkg/sync in argoproj/gitops-engine at 5baed56, and of shouldBeDeleted in argoproj/argo-cd at 37ee009.
type application struct {
	name, namespace string
	// managed holds what the syncs have applied, by key.
	managed map[string]fixture.Object
}

func newApplication(name, namespace string) *application {
	return &application{name, namespace, map[string]fixture.Object{}}
}

// render has no cluster, and is told the cluster's versions and kinds.
func (a *application) render(c cluster, chart []string, values string) fixture.Install {
	c.t.Helper()
	var served []string
	for line := range strings.Lines(c.run(words("kubectl api-resources --no-headers")...)) {
		columns := strings.Fields(line)
		version, kind := columns[len(columns)-3], columns[len(columns)-1]
		served = append(served, version, version+"/"+kind)
	}
	return on(c.t).objects(words("helm3 template --include-crds", a.name, chart, "-n", a.namespace,
		"--api-versions", strings.Join(served, ","), values)...)
}

func hasOption(o fixture.Object, annotation, option string) bool {
	return slices.Contains(strings.Split(o.GetAnnotations()[annotation], ","), option)
}

func isArgoHook(o fixture.Object) bool {
	return o.GetAnnotations()["helm.sh/hook"] != "" || o.GetAnnotations()["argocd.argoproj.io/hook"] != ""
}

func (a *application) kubectl(c cluster, command string, objects ...fixture.Object) string {
	c.t.Helper()
	var stream []byte
	for _, o := range objects {
		data, err := o.MarshalJSON()
		fixture.Must(c.t, err)
		stream = append(stream, data...)
	}
	return c.with(string(stream)).run(words("kubectl", command, "-f -")...)
}

func (a *application) sync(c cluster, chart []string, values string) {
	c.t.Helper()
	target := a.render(c, chart, values)
	for _, key := range slices.Sorted(maps.Keys(a.managed)) {
		if target.Find(key) != nil {
			continue
		}
		// The options that count are the live object's.
		o := a.managed[key]
		options := a.kubectl(c, `get --ignore-not-found -o jsonpath={..argocd\.argoproj\.io/sync-options}`, o)
		if slices.Contains(strings.Split(options, ","), "Prune=false") {
			continue
		}
		a.kubectl(c, "delete --ignore-not-found --wait=false", o)
		delete(a.managed, key)
	}

	var first, later fixture.Install
	for _, o := range target {
		if isArgoHook(o) || o.GetAnnotations()["argocd.argoproj.io/sync-wave"] != "" {
			later = append(later, o)
		} else {
			first = append(first, o)
		}
		if !isArgoHook(o) {
			a.managed[fixture.Key(o)] = o
		}
	}
	a.kubectl(c, "apply", first...)
	c.awaitCRDs()
	for _, o := range later {
		// Every policy deletes a hook: before it is applied, or when the sync succeeds or fails.
		if isArgoHook(o) {
			a.kubectl(c, "delete --ignore-not-found", o)
		}
		a.kubectl(c, "apply", o)
	}
}

// remove deletes the application with its objects.
func (a *application) remove(c cluster) {
	c.t.Helper()
	for _, key := range slices.Sorted(maps.Keys(a.managed)) {
		o := a.managed[key]
		kept := hasOption(o, "helm.sh/resource-policy", "keep") || hasOption(o, "argocd.argoproj.io/sync-options", "Delete=false")
		if !kept && o.GetKind() != "CustomResourceDefinition" {
			a.kubectl(c, "delete --ignore-not-found --wait=false", o)
		}
	}
	clear(a.managed)
}
