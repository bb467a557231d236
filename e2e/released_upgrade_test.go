//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// upgradedImage shows that an upgrade took effect.
const upgradedImage = "example.com/upgraded:9.0.0"

// lasting are an install's objects that an upgrade in place must not make anew.
// Roles and bindings hold no state, and a corrected one may need a new name.
func lasting(install fixture.Install) fixture.Install {
	return install.Without("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")
}

func asStream(t *testing.T, objects fixture.Install) string {
	t.Helper()
	var text strings.Builder
	for _, o := range objects {
		data, err := o.MarshalJSON()
		fixture.Must(t, err)
		text.Write(data)
	}
	return text.String()
}

// identities returns the uid of each object, and when it began to be deleted.
func (c cluster) identities(objects fixture.Install) []string {
	c.t.Helper()
	const columns = "custom-columns=KIND:.kind,NAME:.metadata.name,UID:.metadata.uid,GONE:.metadata.deletionTimestamp"
	out := c.with(asStream(c.t, objects)).run(words("kubectl get -f - --no-headers -o", columns)...)
	return strings.Split(strings.TrimSpace(out), "\n")
}

// createResources creates a user's resource of each CRD that accepts an empty one.
func (c cluster) createResources(crds fixture.Install) fixture.Install {
	c.t.Helper()
	c.awaitCRDs()
	var candidates strings.Builder
	for _, crd := range crds {
		field := func(path string) string { return fixture.Strings(crd, path)[0] }
		for name, body := range map[string]string{"default": "", "mine": ", spec: {}"} {
			fmt.Fprintf(&candidates, "---\n{apiVersion: %s/%s, kind: %s, metadata: {name: %s, namespace: a}%s}\n",
				field("spec group"), field("spec versions name"), field("spec names kind"), name, body)
		}
	}
	out, stderr, _ := c.with(candidates.String()).try(words("kubectl create --validate=false -o json -f -")...)
	created := fixture.Parse(c.t, []byte(out))
	if len(created) == 0 {
		c.t.Fatalf("no CRD accepts an empty resource:\n%s", stderr)
	}
	return created
}

func (c cluster) runsUpgradedImage(install fixture.Install) {
	c.t.Helper()
	workloads := asStream(c.t, install.OfKind("Deployment", "StatefulSet"))
	images := c.with(workloads).run(words("kubectl get -f - -o jsonpath={..image}")...)
	if !slices.Contains(strings.Fields(images), upgradedImage) {
		c.t.Errorf("want the image %s among %s", upgradedImage, images)
	}
}

// clear deletes what outlasts an install: its CRDs, and an aggregated role that
// the controller manager brought back.
func (c cluster) clear(install fixture.Install) {
	c.t.Helper()
	for _, kind := range []string{"CustomResourceDefinition", "ClusterRole"} {
		c.with(asStream(c.t, install.OfKind(kind))).run(words("kubectl delete --ignore-not-found -f -")...)
	}
}

// helmUpgrade is one way of going from the release's chart to today's.
type helmUpgrade struct {
	helm        string
	mode        mode
	reuseValues bool
}

func (u helmUpgrade) String() string {
	return fmt.Sprintf("%s/%s/reuse=%t", u.helm, u.mode.name, u.reuseValues)
}

// upgradesInPlace installs the release's chart, upgrades it, and leaves the cluster as it was.
func (c cluster) upgradesInPlace(g generations, u helmUpgrade) {
	c.t.Helper()
	values := u.mode.values()
	install := c.objects(words(u.helm, "template it --include-crds", g.released.mainChart(), values)...)
	crds := install.OfKind("CustomResourceDefinition")
	defer func() {
		c.run(words(u.helm, "uninstall it --ignore-not-found -n", u.mode.namespace)...)
		c.clear(install)
	}()

	installReleased := words(u.helm, "upgrade --install it", g.released.mainChart(), values)
	var resources fixture.Install
	if len(install.OfKind("MutatingWebhookConfiguration")) == 0 {
		c.run(installReleased...)
		resources = c.createResources(crds)
	} else {
		// No pod runs, so the resources come before the webhooks that would have to default them.
		c.run(words(installReleased, "--set clusterResources.enabled=false")...)
		resources = c.createResources(crds)
		c.run(installReleased...)
	}
	watched := slices.Concat(lasting(install), resources)
	before := c.identities(watched)

	if u.reuseValues {
		values = words("--reuse-values -n", u.mode.namespace)
	}
	c.run(words(u.helm, "upgrade it", g.today.mainChart(), values)...)
	fixture.Equal(c.t, "the objects after the upgrade", c.identities(watched), before)
	c.runsUpgradedImage(install)
}

// kubectlUpgrade is one way of going from the release's kustomize output to today's.
type kubectlUpgrade struct {
	overlay    string
	serverSide bool
}

func (u kubectlUpgrade) String() string {
	return fmt.Sprintf("kubectl/%s/server-side=%t", u.overlay, u.serverSide)
}

// appliesInPlace is upgradesInPlace for one of the kustomizations.
func (c cluster) appliesInPlace(g generations, u kubectlUpgrade) {
	c.t.Helper()
	apply := func(objects fixture.Install) {
		c.t.Helper()
		c.with(asStream(c.t, objects)).run(words("kubectl apply -f -", fmt.Sprint("--server-side=", u.serverSide))...)
	}
	install, next := build(c.t, g.released.kustomize(u.overlay)), build(c.t, g.today.kustomize(u.overlay))
	crds := install.OfKind("CustomResourceDefinition")
	defer func() {
		// A Namespace takes long to go, and the CRDs take their resources along.
		all := asStream(c.t, slices.Concat(install, next).Without("Namespace", "CustomResourceDefinition"))
		_, _, _ = c.with(all).try(words("kubectl delete --ignore-not-found -f -")...)
		c.clear(install)
	}()

	apply(crds)
	resources := c.createResources(crds)
	apply(install)
	watched := slices.Concat(lasting(install), resources)
	before := c.identities(watched)

	apply(next)
	fixture.Equal(c.t, "the objects after the upgrade", c.identities(watched), before)
	c.runsUpgradedImage(install)
}

func TestUpgradeFromTheRelease(t *testing.T) {
	t.Parallel()
	releasedBinary(t)
	shared := startCluster(t)
	shared.run(words("kubectl create namespace shared")...)

	var every []helmUpgrade
	for _, helm := range helms {
		for _, m := range []mode{allNamespaces, multi} {
			every = append(every, helmUpgrade{helm, m, false}, helmUpgrade{helm, m, true})
		}
	}
	some := []helmUpgrade{{"helm3", ownNamespace, true}, {"helm", allNamespaces, true}, {"helm", single, false}}
	everyApply := []kubectlUpgrade{
		{"default", false}, {"overlays/namespaced", true}, {"default", true}, {"overlays/namespaced", false},
	}

	for _, test := range []struct {
		name     string
		upgrades []helmUpgrade
		applies  []kubectlUpgrade
	}{
		{"module", every, everyApply},
		{"sprawl", some, everyApply[2:]},
		{"markers", some[:2], nil},
		{"preset", some[:2], nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := twoVersions(t, writtenForRelease(t, test.name))
			for _, u := range test.upgrades {
				t.Run(u.String(), func(t *testing.T) { shared.in(t).upgradesInPlace(g, u) })
			}
			for _, u := range test.applies {
				t.Run(u.String(), func(t *testing.T) { shared.in(t).appliesInPlace(g, u) })
			}
		})
	}
}

func TestCorpusOperatorsUpgradeFromTheRelease(t *testing.T) {
	t.Parallel()
	released := releasedBinary(t)
	fixture.Corpus(t, fixture.Operators[0].Name)
	shared := startCluster(t)
	for i, operator := range fixture.Operators {
		t.Run(operator.Name, func(t *testing.T) {
			dir := t.TempDir()
			on(t).run(released, "init", dir, "--from", fixture.Corpus(t, operator.Name))
			config := filepath.Join(dir, "bundle-gen.yaml")
			fixture.Write(t, config, fixture.Read(t, config)+operator.Extra)
			g := twoVersions(t, dir)

			for j, helm := range helms {
				// Each operator goes both ways, and each Helm does.
				u := helmUpgrade{helm, allNamespaces, (i+j)%2 == 0}
				t.Run(u.String(), func(t *testing.T) { shared.in(t).upgradesInPlace(g, u) })
			}
		})
	}
}
