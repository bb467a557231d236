//go:build e2e

package e2e

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// application treats a chart or a kustomization as Argo CD does, with pruning on. Its rules are
// those of gitops-engine/pkg/sync and of shouldBeDeleted, in argoproj/argo-cd at 37ee009.
type application struct {
	name, namespace string
	// helm is the program that renders. Argo CD has shipped both Helm 3 and Helm 4.
	helm       string
	serverSide bool
	// managed holds what the syncs have applied, by key.
	managed map[string]fixture.Object
}

func newApplication(name, namespace string) *application {
	return &application{name: name, namespace: namespace, helm: "helm3", managed: map[string]fixture.Object{}}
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
	return on(c.t).objects(words(a.helm, "template --include-crds", a.name, chart, "-n", a.namespace,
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
	var placed fixture.Install
	for _, o := range objects {
		o = o.DeepCopy()
		o.SetNamespace(cmp.Or(o.GetNamespace(), a.namespace))
		placed = append(placed, o)
	}
	return c.with(jsonStream(c.t, placed)).run(words("kubectl", command, "-f -")...)
}

func jsonStream(t *testing.T, objects fixture.Install) string {
	t.Helper()
	var stream []byte
	for _, o := range objects {
		data, err := o.MarshalJSON()
		fixture.Must(t, err)
		stream = append(stream, data...)
	}
	return string(stream)
}

func (a *application) sync(c cluster, chart []string, values string) {
	c.t.Helper()
	a.syncTo(c, a.render(c, chart, values))
}

func (a *application) syncTo(c cluster, target fixture.Install) {
	c.t.Helper()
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

	// Whatever its wave or phase, a CRD or a Namespace is moved ahead of what needs it.
	var definitions, first, later fixture.Install
	for _, o := range target {
		switch {
		case o.GetKind() == "CustomResourceDefinition" || o.GetKind() == "Namespace":
			definitions = append(definitions, o)
		case isArgoHook(o) || o.GetAnnotations()["argocd.argoproj.io/sync-wave"] != "":
			later = append(later, o)
		default:
			first = append(first, o)
		}
		if !isArgoHook(o) {
			a.managed[fixture.Key(o)] = o
		}
	}
	a.apply(c, definitions)
	c.awaitCRDs()
	a.apply(c, first)
	a.apply(c, later)
}

func (a *application) apply(c cluster, objects fixture.Install) {
	c.t.Helper()
	if len(objects) == 0 {
		return
	}
	for _, o := range objects {
		// Every policy deletes a hook: before it is applied, or when the sync succeeds or fails.
		if isArgoHook(o) {
			a.kubectl(c, "delete --ignore-not-found", o)
		}
	}
	if a.serverSide {
		a.kubectl(c, "apply --server-side --force-conflicts --field-manager argocd-controller", objects...)
	} else {
		a.kubectl(c, "apply", objects...)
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
