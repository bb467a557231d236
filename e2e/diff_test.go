//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// keptByHand is an object of a hand-written chart, before a generated chart takes over.
// In its texts, NAME stands for a name of the case's own.
type keptByHand struct {
	// object is what kubectl calls it.
	object, old string
	// source and config are the service's.
	source, config string
	lost           bool
}

// diff must call just those upgrades breaking in which Helm deletes the object.
func TestDiffForetellsWhatHelmDeletes(t *testing.T) {
	t.Parallel()
	const (
		keep      = "helm.sh/resource-policy: keep"
		namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: NAME, annotations: {%s}}}"
		claim     = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: NAME, annotations: {%s}}, " +
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
		crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, " +
			"metadata: {name: pots.NAME.example.com, annotations: {%s}}, " +
			"spec: {group: NAME.example.com, scope: Namespaced, names: {kind: Pot, plural: pots}, " +
			"versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}"
		pots     = "crd/pots.NAME.example.com"
		inFolder = "crds: {placement: folder}\n"
	)
	marked := func(text, annotations string) string { return fmt.Sprintf(text, annotations) }
	cases := []keptByHand{
		{object: "namespace/NAME", old: marked(namespace, ""), lost: true},
		{object: "namespace/NAME", old: marked(namespace, keep)},
		{object: "pvc/NAME", old: marked(claim, ""), source: marked(claim, "")},
		{object: "pvc/NAME", old: marked(claim, ""), lost: true},
		{object: "pvc/NAME", old: marked(claim, "helm.sh/hook: pre-install")},
		{object: "pvc/NAME", old: marked(claim, ""), source: marked(claim, "helm.sh/hook: pre-install"), lost: true},
		{object: pots, old: marked(crd, ""), source: marked(crd, ""), config: inFolder, lost: true},
		{object: pots, old: marked(crd, keep), source: marked(crd, ""), config: inFolder},
	}
	shared := startCluster(t)
	for _, helm := range helms {
		for i, test := range cases {
			name := fmt.Sprint(helm, "-", i)
			t.Run(name, func(t *testing.T) { shared.in(t).checkForetold(helm, name, test, nil) })
		}
	}

	// The way out that the docs give.
	_, recipe, _ := strings.Cut(fixture.Read(t, fixture.Root("docs", "releasing.md")), "```bash\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	shared.checkForetold("helm", "widget-system", cases[0], words(recipe))
}

// checkForetold upgrades from the hand-written chart. A rescue runs before that, and must save the object.
func (c cluster) checkForetold(helm, name string, test keptByHand, rescue []string) {
	c.t.Helper()
	const controller = `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME}, spec: {selector: {matchLabels: {app: NAME}},
  template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: manager, image: "example.com/app:1"}]}}}}
---
`
	named := strings.NewReplacer("NAME", name).Replace
	dir := fixture.Folder(c.t, map[string]string{
		"old/Chart.yaml":         named("{apiVersion: v2, name: NAME, version: 0.9.0}"),
		"old/templates/all.yaml": named(controller + test.old),
		"app.yaml":               named(controller + test.source),
		"bundle-gen.yaml": named("apiVersion: bundle-gen/v1\nname: NAME\nsources: {manifests: [app.yaml]}\n" +
			"namespace: NAME\n" + test.config),
	})
	// A chart that holds its Namespace is released from another one.
	home := "ops"
	if strings.HasPrefix(test.object, "namespace/") {
		home = name
	}
	old, next := []string{filepath.Join(dir, "old")}, generated(c.t, dir)
	state := words("kubectl get -n ops --ignore-not-found", named(test.object),
		"-o jsonpath={.metadata.uid}{.metadata.deletionTimestamp}")

	rendered := c.run(words(helm, "template", name, old, "-n ops")...)
	report, stderr, err := c.with(rendered).try("bundle-gen", "diff", "-", dir, "-n", home)
	foretold := err != nil && strings.Contains(report, "deletes it")
	fixture.Equal(c.t, "diff foretells a loss:\n"+report+stderr, foretold, test.lost)
	fixture.Equal(c.t, "diff fails:\n"+report+stderr, err != nil, test.lost)

	c.run(words(helm, "install", name, old, "-n ops")...)
	before := c.run(state...)
	if rescue != nil {
		c.run(rescue...)
	}
	c.run(words(helm, "upgrade", name, next.chart(), "-n ops --set namespaceOverride="+home)...)
	fixture.Equal(c.t, "Helm deleted it", c.run(state...) != before, test.lost && rescue == nil)
}
