package generator_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	keepIt    = "helm.sh/resource-policy: keep"
	noPruning = "argocd.argoproj.io/sync-options: Prune=false"
)

// annotated returns an object. Its kind is "APIVERSION KIND", and its fields go after the metadata.
func annotated(kind, name, annotations, fields string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {%s}}, %s}",
		apiVersion, kind, name, annotations, fields)
}

func namespaceNamed(name, annotations string) string {
	return annotated("v1 Namespace", name, annotations, "")
}

func claimNamed(name, annotations string) string {
	const spec = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	return annotated("v1 PersistentVolumeClaim", name, annotations, spec)
}

func firstPot(annotations string) string {
	return annotated("example.com/v1 Pot", "first", annotations, "spec: {size: 1}")
}

// fromChart is an object as `helm template` prints it.
func fromChart(path, doc string) string { return "# Source: app/" + path + "\n" + doc }

func yamlFile(t *testing.T, docs ...string) string {
	t.Helper()
	return fixture.Folder(t, map[string]string{"all.yaml": stream(append(docs, controller, account)...)}) + "/all.yaml"
}

// checkLoss checks the one breaking change that is not about a chart's value, or that there is none.
func checkLoss(t *testing.T, old, next string, options generator.DiffOptions, want string) {
	t.Helper()
	options.Output = "json"
	text, failed := diff(t, old, next, options)
	var report struct {
		Breaking []struct{ Subject, Detail string }
	}
	fixture.Must(t, json.Unmarshal([]byte(text), &report))

	var losses []string
	for _, change := range report.Breaking {
		if !strings.HasPrefix(change.Subject, "chart value") && change.Subject != "the default namespace" {
			losses = append(losses, change.Subject+": "+change.Detail)
		}
	}
	if want == "" {
		fixture.Equal(t, "the losses", losses, []string(nil))
	} else if !failed || len(losses) != 1 || !strings.Contains(losses[0], want) {
		t.Errorf("want a failure with only %q, got %v and %q", want, failed, losses)
	}
}

func TestDiffFindsLossesBetweenServices(t *testing.T) {
	const (
		noKeep    = "crds: {keep: false}\n"
		chartOnly = "output: {kustomize: false}\n"
		noChart   = "output: {helm: false}\n"
		withPot   = "defaultConfig: {kind: Pot, spec: {size: 1}}\n"
		optional  = "values: [{path: disk, default: false, enables: PersistentVolumeClaim/data}]\n"
		overlay   = "overlays: {team: {namespace: team%s}}\n"
	)
	// A side is a config, and one more manifest.
	type side [2]string
	data, first := claimNamed("data", ""), firstPot("")
	for name, test := range map[string]struct {
		old, next side
		want      string
	}{
		"a claim stays": {side{"", data}, side{"", data}, ""},
		"a claim is dropped": {
			side{"", data}, side{}, "PersistentVolumeClaim/data in home: the new install lacks it",
		},
		"a claim is renamed":      {side{"", data}, side{"", claimNamed("other", "")}, "deletes it, with its volume"},
		"a kept claim is dropped": {side{"", claimNamed("data", keepIt)}, side{}, ""},
		"a claim loses keep":      {side{"", claimNamed("data", keepIt)}, side{"", data}, "an uninstall deletes it"},
		"only pruning spares it":  {side{"", claimNamed("data", noPruning)}, side{}, "`helm upgrade` deletes it"},
		"there is only pruning":   {side{noChart, claimNamed("data", noPruning)}, side{noChart}, ""},
		"a claim becomes a hook": {
			side{"", data}, side{"", claimNamed("data", "helm.sh/hook: pre-install")}, "it becomes a Helm hook",
		},
		"an optional claim is dropped": {side{optional, data}, side{}, "PersistentVolumeClaim/data"},
		"a claim becomes optional":     {side{"", data}, side{optional, data}, "PersistentVolumeClaim/data"},
		"the chart alone drops a claim": {
			side{"", data},
			side{"chartOnly: {patches: [{target: PersistentVolumeClaim/data, patch: {$patch: delete}}]}\n", data},
			"`helm upgrade` deletes it",
		},
		"names begin to follow the release": {
			side{"", data}, side{"chart: {names: release}\n", data}, "computes its name differently",
		},
		"a fixed name stays": {
			side{"", data}, side{"chart: {names: release}\nkeepNames: [PersistentVolumeClaim/data]\n", data}, "",
		},

		"another Namespace is dropped": {side{"", namespaceNamed("jobs", "")}, side{}, "with everything in it"},
		"the default namespace moves": {
			side{}, side{"namespace: other\n"}, "Namespace/home: in the kustomization default",
		},
		"the install namespace loses its guard": {
			side{"", namespaceNamed("home", noPruning)}, side{}, "Prune=false`, which protects",
		},
		"the sources drop the install namespace": {side{"", namespaceNamed("home", "")}, side{}, ""},
		"an overlay drops its Namespace": {
			side{fmt.Sprintf(overlay, ", createNamespace: true")}, side{fmt.Sprintf(overlay, "")},
			"Namespace/team: in the kustomization overlays/team",
		},
		"an overlay drops the CRDs": {
			side{fmt.Sprintf(overlay, "")}, side{fmt.Sprintf(overlay, ", parts: [cluster, controller]")},
			"with every resource of its kind",
		},

		"a resource is dropped": {
			side{"", first}, side{}, "Pot/first in home: the new install lacks it, so a sync",
		},
		"a hook is dropped":        {side{chartOnly, first}, side{chartOnly}, ""},
		"the default config stays": {side{withPot}, side{withPot}, ""},
		"the default config is moved": {
			side{withPot}, side{strings.Replace(withPot, "spec", "name: x, spec", 1)}, "Pot/default",
		},
		"a foreign resource is dropped": {
			side{"", annotated("db.example.org/v1 Database", "main", "", "")}, side{}, "Database/main",
		},
		"a monitor is dropped": {
			side{"", annotated("monitoring.coreos.com/v1 PodMonitor", "app", "", "")}, side{}, "",
		},
		"a resource's CRD moves": {side{"crds: {placement: folder}\n", first}, side{"", first}, ""},

		"crds.keep goes off": {
			side{}, side{noKeep}, "pots.example.com: it loses `helm.sh/resource-policy: keep`",
		},
		"crds.keep goes on":         {side{noKeep}, side{}, ""},
		"crds.keep without a chart": {side{noChart}, side{noChart + noKeep}, ""},
		"kept CRDs move":            {side{}, side{"crds: {placement: folder}\n"}, ""},
		"CRDs move to the folder": {
			side{noKeep}, side{"crds: {placement: folder}\n"}, "it moves to the chart's crds/ folder",
		},
		"CRDs move to a chart": {
			side{noKeep}, side{"crds: {placement: chart}\n"}, "it moves to a chart of its own",
		},
		"CRDs move out of the folder": {side{"crds: {placement: folder, keep: false}\n"}, side{}, ""},
		"the CRDs' chart stops keeping": {
			side{"crds: {placement: chart}\n"}, side{"crds: {placement: chart, keep: false}\n"},
			"an uninstall deletes it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			write := func(s side) string { return service(t, watchEnv+s[0], controller, pots, s[1]) }
			checkLoss(t, write(test.old), write(test.next), generator.DiffOptions{}, test.want)
		})
	}
}

func TestDiffFindsLossesFromAFileToAService(t *testing.T) {
	home, first := namespaceNamed("home", ""), firstPot("")
	keptPots := strings.Replace(pots, "metadata: {", "metadata: {annotations: {"+keepIt+"}, ", 1)
	templated := func(doc string) string { return fromChart("templates/all.yaml", doc) }
	for name, test := range map[string]struct {
		file, sources []string
		config, want  string
		options       generator.RenderOptions
	}{
		"a chart's Namespace": {file: list(templated(home)), want: "Namespace/home: the new install lacks it"},
		"a chart's Namespace that the sources hold": {
			file: list(templated(home)), sources: list(home), options: generator.RenderOptions{CreateNamespace: true},
			want: "`helm upgrade` deletes it, with everything in it",
		},
		"a chart's kept Namespace":      {file: list(templated(namespaceNamed("home", keepIt)))},
		"a system Namespace":            {file: list(templated(namespaceNamed("kube-system", "")))},
		"any file's Namespace":          {file: list(home), want: "Namespace/home"},
		"the sources' own Namespace":    {file: list(home), sources: list(home)},
		"the Namespace of our release":  {file: list("# Code generated by bundle-gen. DO NOT EDIT.\n" + home)},
		"a Namespace that is asked for": {file: list(home), options: generator.RenderOptions{CreateNamespace: true}},

		"a chart's resource stays": {
			file: list(fromChart("crds/pots.yaml", pots), templated(first)), sources: list(pots, first),
			config: "crds: {placement: folder}\n",
		},
		"a hook stays": {
			file:    list(templated(keptPots), templated(firstPot("helm.sh/hook: post-install"))),
			sources: list(pots, first),
		},
		"kubectl's resource stays": {file: list(pots, first), sources: list(pots, first)},
		"templated CRDs move to the folder": {
			file: list(fromChart("templates/crds/pots.yaml", pots)), sources: list(pots),
			config: "crds: {placement: folder}\n", want: "with every resource of its kind",
		},
		"kept CRDs stay": {file: list(keptPots), sources: list(pots)},
	} {
		t.Run(name, func(t *testing.T) {
			next := service(t, test.config, append(test.sources, controller)...)
			options := generator.DiffOptions{RenderOptions: test.options}
			checkLoss(t, yamlFile(t, test.file...), next, options, test.want)

			options.Stdin = strings.NewReader(fixture.Read(t, yamlFile(t, test.file...)))
			checkLoss(t, "-", next, options, test.want)
		})
	}
}

func TestDiffFindsLossesBetweenFiles(t *testing.T) {
	const (
		upgradeHook = "helm.sh/hook: 'post-install, post-upgrade'"
		argo        = "argocd.argoproj.io/"
	)
	for name, test := range map[string]struct{ old, next, want string }{
		"a hook stays":          {upgradeHook, upgradeHook, ""},
		"it gains keep":         {"", keepIt, ""},
		"a kept one is a hook":  {keepIt, keepIt + ", " + upgradeHook, "each `helm upgrade` deletes"},
		"an install hook":       {keepIt, keepIt + ", helm.sh/hook: post-install", "each sync of Argo CD"},
		"a hook that is spared": {keepIt, upgradeHook + ", helm.sh/hook-delete-policy: hook-failed", ""},
		"a hook gains a policy": {
			upgradeHook + ", helm.sh/hook-delete-policy: hook-failed",
			upgradeHook + ", helm.sh/hook-delete-policy: hook-succeeded", "each `helm upgrade` deletes",
		},
		"Argo CD's own hook":    {"", argo + "hook: PostSync", "each sync of Argo CD"},
		"Argo CD spares a hook": {"", argo + "hook: PostSync, " + argo + "hook-delete-policy: HookFailed", ""},
		"Argo CD skips it":      {"", argo + "hook: Skip", ""},
		"Argo CD replaces it":   {"", argo + "sync-options: 'Force=true,Replace=true'", "each sync of Argo CD"},
		"Argo CD updates it":    {"", argo + "sync-options: Replace=true", ""},
		"it loses Delete=false": {argo + "sync-options: 'Prune=false,Delete=false'", noPruning, "Delete=false"},
		"it loses Flux's mark":  {"kustomize.toolkit.fluxcd.io/prune: disabled", "", "prune: disabled"},
	} {
		t.Run(name, func(t *testing.T) {
			old, next := yamlFile(t, claimNamed("data", test.old)), yamlFile(t, claimNamed("data", test.next))
			checkLoss(t, old, next, generator.DiffOptions{}, test.want)
		})
	}

	set := func(whenDeleted string) string {
		return annotated("apps/v1 StatefulSet", "db", "", "spec: {volumeClaimTemplates: [{metadata: {name: data}}], "+
			"persistentVolumeClaimRetentionPolicy: {whenDeleted: "+whenDeleted+"}}")
	}
	volume := func(policy string) string {
		return annotated("v1 PersistentVolume", "disk", "", "spec: {persistentVolumeReclaimPolicy: "+policy+"}")
	}
	for dropped, want := range map[string]string{
		set("Delete"):                   "with its volumes",
		set("Retain"):                   "",
		volume("Delete"):                "with its storage",
		volume("Retain"):                "",
		claimNamed("data", upgradeHook): "",
		claimNamed("data", noPruning):   "",
	} {
		checkLoss(t, yamlFile(t, dropped), yamlFile(t), generator.DiffOptions{}, want)
	}
}

func TestDiffSaysWhoStillPrunesAKeptObject(t *testing.T) {
	text, failed := diff(t, yamlFile(t, namespaceNamed("jobs", keepIt)), yamlFile(t), generator.DiffOptions{})
	contains(t, text, "Namespace/jobs: Helm leaves it in the cluster, but Argo CD prunes it")
	fixture.Equal(t, "it fails", failed, false)
}

func TestRemovedSparesUsersData(t *testing.T) {
	settings := annotated("v1 ConfigMap", "settings", "", "")
	old := yamlFile(t, pots, namespaceNamed("home", ""), claimNamed("data", ""), firstPot(""), settings)
	result, err := generator.Diff(t.Context(), old, yamlFile(t, pots), generator.DiffOptions{Removed: true})
	fixture.Must(t, err)
	fixture.Equal(t, "the objects to delete", fixture.Parse(t, result.Output).Keys(), list("ConfigMap/home/settings"))
	contains(t, strings.Join(result.Notes, "\n"), "Namespace/home", "PersistentVolumeClaim/data", "Pot/first")
	fixture.Equal(t, "it fails, though kubectl deletes none of them", result.Failed, false)
}
