//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// history is two Helm releases and an Argo CD application that share a service's CRDs.
type history struct {
	cluster
	random *rand.Rand
	helm   string
	// charts are the service's versions, and newest is the one that is out.
	charts [][]string
	newest int
	// revisions counts those of each installed release, whose name is its namespace's too.
	revisions map[string]int
	app       *application
	// data is the state of each object that belongs to users.
	data map[string]string
}

// steps each report whether they could be taken.
var steps = map[string]func(h *history, release string) bool{
	"install":      (*history).install,
	"edit":         (*history).editDefault,
	"upgrade":      func(h *history, release string) bool { return h.upgrade(release, "--reuse-values") },
	"change scope": func(h *history, release string) bool { return h.upgrade(release, h.anyScope(release)) },
	"adopt":        (*history).adopt,
	"roll back":    (*history).rollBack,
	"sync":         (*history).sync,
	"uninstall":    (*history).uninstall,
}

// anyScope leaves cluster scope to one release, since two would share names.
func (h *history) anyScope(release string) string {
	choices := []string{"installScope=namespace", "installScope=namespace,watchNamespace=elsewhere", "installScope=cluster"}
	if release != "ops" {
		choices = choices[:2]
	}
	return "--set " + choices[h.random.IntN(len(choices))] + ",fullnameOverride=" + release
}

func (h *history) helmUpgrade(release string, flags ...any) {
	if h.helm == "helm" { // it shares the CRDs' fields with the application
		flags = append(flags, "--force-conflicts")
	}
	h.run(words(h.helm, "upgrade --install --history-max 0", release, "-n", release, h.charts[h.newest], words(flags...))...)
	h.revisions[release]++
}

func (h *history) install(release string) bool {
	if h.revisions[release] > 0 {
		return false
	}
	h.helmUpgrade(release, h.anyScope(release))
	return true
}

func (h *history) upgrade(release, flags string) bool {
	if h.revisions[release] == 0 {
		return false
	}
	h.helmUpgrade(release, flags)
	image := h.field("deployment "+release+" -n "+release, "{..image}")
	fixture.Equal(h.t, "the image", image, fmt.Sprintf("example.com/acme:%d.0.0", h.newest+1))
	return true
}

func (h *history) adopt(release string) bool {
	return h.upgrade(release, "--reuse-values --set crds.adopt=true --take-ownership") && h.upgrade(release, "--reuse-values --set crds.adopt=false")
}

func (h *history) editDefault(release string) bool {
	object := "widget default -n " + release
	if h.data[object] == "" {
		return false
	}
	h.edit(object, fmt.Sprintf(`{"size": %d}`, 2+h.random.IntN(1000)))
	h.data[object] = h.state(object)
	return true
}

// rollBack may fail, as when the API server refuses to drop a stored version. It must lose nothing then either.
func (h *history) rollBack(release string) bool {
	if h.revisions[release] < 2 {
		return false
	}
	revision := 1 + h.random.IntN(h.revisions[release]-1)
	_, stderr, err := h.try(words(h.helm, "rollback", release, fmt.Sprint(revision), "-n", release, "--history-max 0")...)
	h.revisions[release]++
	if err != nil {
		h.t.Logf("the rollback failed: %s", stderr)
	}
	return err == nil
}

func (h *history) sync(string) bool {
	h.app.sync(h.cluster, h.charts[h.newest], fmt.Sprintf("--set installScope=namespace,crds.enabled=%t", h.random.IntN(3) > 0))
	return true
}

func (h *history) uninstall(release string) bool {
	if h.revisions[release] == 0 {
		return false
	}
	h.run(h.helm, "uninstall", release, "-n", release)
	h.revisions[release] = 0
	return true
}

// check compares users' objects with what they were, and takes in the new ones.
func (h *history) check(after string) {
	h.t.Helper()
	live := map[string]string{}
	const format = `{range .items[*]}{.kind} {.metadata.name} -n {.metadata.namespace}|{.metadata.uid} {.metadata.deletionTimestamp} {.spec}{"\n"}{end}`
	for line := range strings.Lines(h.field("widgets,gadgets,namespaces -A", format)) {
		object, state, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "|")
		live[strings.ToLower(object)] = state
	}
	for object, state := range h.data {
		if live[object] != state {
			h.t.Fatalf("after %s, %s went from %q to %q", after, object, state, live[object])
		}
	}
	h.data = live
}

func TestRandomStepsLoseNoData(t *testing.T) {
	t.Parallel()
	const length = 36
	widgets, gadgets, shipped := acmeCRD("Widget", "v1"), acmeCRD("Gadget", "v1"), acmeResource("Widget", "shipped")
	const workers = "values: [{path: pool.workers, default: 4, flag: --workers}]"
	charts := [][]string{
		acme{version: "1.0.0", config: defaultWidget, objects: []string{widgets, gadgets, shipped, dataNamespace}}.chart(t),
		acme{version: "2.0.0", config: defaultWidget + workers, objects: []string{widgets, shipped}}.chart(t),
		acme{version: "3.0.0", config: defaultWidget + workers, objects: []string{acmeCRD("Widget", "v1", "v2"), dataNamespace}}.chart(t),
	}
	names := slices.Sorted(maps.Keys(steps))

	for seed, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			t.Parallel()
			h := &history{
				cluster: startCluster(t), random: rand.New(rand.NewPCG(uint64(seed), 13)), helm: helm,
				charts: charts, revisions: map[string]int{}, app: newApplication("synced", "a"),
			}
			h.install("ops")
			h.with("---\n" + acmeResource("Widget", "mine") + "\n---\n" + acmeResource("Gadget", "mine")).run(words("kubectl apply -n acme-data -f -")...)
			h.check("the first install")

			taken := map[string]bool{}
			for count := 0; count < length; {
				h.newest = count * len(charts) / length
				name, release := names[h.random.IntN(len(names))], []string{"ops", "b"}[h.random.IntN(2)]
				step := fmt.Sprintf("step %d, %s of %s with version %d out", count, name, release, h.newest+1)
				before := h.revisions[release]
				succeeded := steps[name](h, release)
				if !succeeded && h.revisions[release] == before {
					continue
				}
				t.Log(step)
				h.check(step)
				taken[name] = taken[name] || succeeded
				count++
			}
			maps.DeleteFunc(taken, func(_ string, succeeded bool) bool { return !succeeded })
			fixture.Equal(t, "the kinds of step that were taken", slices.Sorted(maps.Keys(taken)), names)
		})
	}
}
