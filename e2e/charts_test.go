//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTwoServicesShareCRDs(t *testing.T) {
	t.Parallel()
	const shared = "fieldexports.services.k8s.aws"
	services, base := []service{adopted(t, fixture.Operators[0]), adopted(t, fixture.Operators[1])}, startCluster(t)
	for _, helm := range helms {
		for first := range services {
			t.Run(helm+"/"+fixture.Operators[first].Name, func(t *testing.T) {
				c, owner, other := base.in(t), services[first], services[1-first]
				upgrade := func(s service, release, marker string) string {
					return c.run(words(helm, "upgrade --install", release, s.chart(), "-n ops --set commonLabels.from="+marker)...)
				}
				from := func() string {
					return c.run(words("kubectl get crd", shared, "-o jsonpath={.metadata.labels.from}")...)
				}
				upgrade(owner, "owner", "owner-1")
				upgrade(other, "other", "other-1")
				upgrade(owner, "owner", "owner-2")
				notes := upgrade(other, "other", "other-2")
				fixture.Equal(t, "who last wrote the shared CRD", from(), "owner-2")
				if !strings.Contains(notes, shared+" (release owner in ops)") {
					t.Errorf("the notes must name the CRD and its owner:\n%s", notes)
				}

				c.run(words(helm, "uninstall owner -n ops")...)
				sh := c.shell
				sh.env = words(sh.env, []string{"CHART=" + other.chart()[0]})
				sh.run("sh", "-c", strings.Replace(command(t, notes, "helm upgrade other"), "helm", helm, 1))
				upgrade(other, "other", "other-3")
				fixture.Equal(t, "who last wrote it after the takeover", from(), "other-3")
				c.run(words(helm, "uninstall other -n ops")...)
				fixture.Equal(t, "the CRD after both are gone", from(), "other-3")
				c.run(words("kubectl delete crd -l from --wait=true")...)
			})
		}
	}
}

func TestTwoChartsUnderOneParent(t *testing.T) {
	t.Parallel()
	parent := fixture.Folder(t, map[string]string{
		"Chart.yaml": "apiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies:\n" +
			"- {name: kettle, version: 1.4.0, condition: kettle.enabled}\n- {name: oven, version: 1.0.0, condition: oven.enabled}\n",
		"values.yaml": "global: {imageRegistry: mirror.example.com, other: 1}\nkettle: {enabled: true, installScope: namespace}\noven: {enabled: true, fullnameOverride: hot}\n",
	})
	for name, s := range map[string]service{"kettle": ours(t, "minimal"), "oven": ours(t, "custom")} {
		fixture.Must(t, os.CopyFS(filepath.Join(parent, "charts", name), os.DirFS(s.chart()[0])))
	}
	c := startCluster(t)
	for _, helm := range helms {
		c.run(helm, "install", "both", parent, "-n", "ops")
		deployments := c.objects(words("kubectl get deployments -n ops -o json")...)[0]
		fixture.Equal(t, "workloads", fixture.Strings(deployments, "items metadata name"), []string{"hot", "kettle"})
		for _, image := range fixture.Strings(deployments, "items "+container+"image") {
			if !strings.HasPrefix(image, "mirror.example.com/") || strings.Contains(image, "/example.com") {
				t.Errorf("the image %s is not the mirror's", image)
			}
		}
		c.run(helm, "uninstall", "both", "-n", "ops")
	}
}

func TestUpgradesHitNoImmutableField(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	for _, helm := range helms {
		s := ours(t, "sprawl")
		upgrade := words(helm, "upgrade --install mill", s.chart(), multi.values())
		c.run(words(upgrade, "--set commonLabels.team=a,podLabels.tier=a")...)
		c.run("bundle-gen", "generate", s.dir, "--version", "3.0.0")
		c.run(words(upgrade, "--set commonLabels.team=b,commonLabels.app=other,podLabels.role=other,workloads.mill-store.podLabels.tier=b")...)
		labels := c.run(words("kubectl get statefulset mill-store -n ops -o jsonpath={.spec.template.metadata.labels}")...)
		fixture.Equal(t, "the pods' labels", labels, `{"app":"store","team":"b","tier":"b"}`)
		c.run(words(helm, "uninstall mill -n ops")...)
	}
}

func TestCRDPlacements(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.run(words("kubectl create namespace shared")...)
	for _, helm := range helms {
		folder := reconfigured(t, ours(t, "minimal"), "crds: {placement: folder}\n")
		c.run(words(helm, "lint --strict", folder.chart())...)
		fixture.Parity(t, "with the crds folder", c.objects(words(helm, "template any --include-crds", folder.chart(), multi.values())...), c.objects(folder.render(multi.flags())...))
		notes := c.run(words(helm, "install kettle -n ops", folder.chart())...)
		sh := c.shell
		sh.env = words(sh.env, []string{"CHART=" + folder.chart()[0]})
		sh.run("sh", "-c", strings.Replace(command(t, notes, "helm show crds"), "helm", helm, 1))
		c.run(words(helm, "uninstall kettle -n ops")...)
		c.run(words("kubectl delete crd pots.kettle.example.com")...)

		own := reconfigured(t, ours(t, "markers"), "crds: {placement: chart, keep: false}\n")
		crds := []string{own.chart()[0] + "-crds"}
		c.run(words(helm, "lint --strict", crds, own.chart())...)
		fixture.Parity(t, "the CRDs' chart", c.objects(words(helm, "template any -n admin --set namespaceOverride=ops", crds)...), c.objects(own.render("-n ops --parts crds")...))
		fixture.Parity(t, "the main chart", c.objects(words(helm, "template any -n ops", own.chart())...), c.objects(own.render("-n ops --parts cluster,controller")...))
		c.run(words(helm, "install loom-crds -n ops", crds)...)
		c.run(words(helm, "install loom -n ops", own.chart())...)
		c.run(words(helm, "uninstall loom loom-crds -n ops")...)
		c.run(words("kubectl wait --for delete crd/cloths.loom.example.com")...)
	}
}

func TestTheWaysOutForLargeCRDsWork(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	large := generated(t, fixture.LargeService(t))
	c.refused("Too long", words("helm install large -n ops", large.chart())...)
	c.with(c.run(large.render("--parts crds")...)).refused("Too long", words("kubectl apply -f -")...)
	for _, way := range []string{"{stripDescriptions: true}", "{placement: folder}"} {
		s := reconfigured(t, generated(t, fixture.LargeService(t)), "crds: "+way+"\n")
		c.run(words("helm install large -n ops", s.chart())...)
		c.run(words("helm uninstall large -n ops")...)
		c.run(words("kubectl delete crd tomes.kettle.example.com pots.kettle.example.com")...)
	}
}
