package helm

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	labelsPath      = object.Path{"metadata", "labels"}
	annotationsPath = object.Path{"metadata", "annotations"}
)

// addMetadata marks each object as the release's, and adds the user's labels and
// annotations. Pods get no chart version, so that a new one alone does not
// restart them.
func (c *chart) addMetadata() {
	labels := c.declare("commonLabels", textMap, struct{}{},
		"More labels on every object and pod. An object's own labels win, and selectors never change.")
	annotations := c.declare("commonAnnotations", textMap, struct{}{},
		"More annotations on every object. An object's own win.")
	release := c.releaseLabels()[0]
	for _, e := range c.entries {
		// The mark stays out in every case, so that one line serves them all.
		var marks []string
		if slices.ContainsFunc(e.Trees(), hasCaseMark) {
			marks = []string{plan.CaseAnnotation}
		}
		c.edit(e, func(d *draft) {
			d.Delete(labelsPath.At("helm.sh/chart")...)
			d.Delete(labelsPath.At("app.kubernetes.io/managed-by")...)
			c.extendMap(d, labelsPath, []pipeline{release, c.objects[e].labels, labels})
			c.extendMap(d, annotationsPath, []pipeline{c.objects[e].annotations, annotations}, marks...)
		})
	}
}

func hasCaseMark(tree *object.Node) bool {
	return object.Get(tree, annotationsPath.At(plan.CaseAnnotation)...) != nil
}

// releaseLabels are the maps of labels that every object gets, as the helper objectLabels has them.
func (c *chart) releaseLabels() []pipeline {
	return []pipeline{c.include("labels").Then("fromYaml"), c.read("commonLabels")}
}

func (c *chart) addPodMetadata(prefix object.Path, e *plan.Entry) {
	path := kinds.PodMetadata(e.Object.ID().GroupKind)
	source := cmp.Or(c.source(placeAt(e, path...), "annotations"), object.Map())
	labels := c.declareAt(prefix.At("podLabels"), textMap, object.Map(),
		"More labels on the pods. They cannot change a label that the pods have, since selectors rest on those.").read()
	annotations := c.declareAt(prefix.At("podAnnotations"), textMap, source, "The pods' annotations.").read()
	isBarePod := len(path) == 1 // its metadata is the object's
	if isBarePod {
		c.objects[e].labels = labels
		c.objects[e].annotations = annotations
	}

	configMaps := c.configMapsOf(e)
	c.edit(e, func(d *draft) {
		at := path.At("annotations")
		removed := handOver(d, at, source)
		for _, configMap := range configMaps {
			key := "checksum/" + kinds.Fit(c.objects[configMap].stem, kinds.NameLimit)
			d.Set(c.checksumOf(configMap), at.At(key)...)
		}
		if !isBarePod {
			c.extendMap(d, at, []pipeline{annotations}, removed...)
			c.extendMap(d, path.At("labels"), []pipeline{labels, c.read("commonLabels")})
		}
	})
}

// handOver takes the keys out of a map that a value's default has too. It returns
// those of the default that a patch has removed, and that the value must not bring back.
func handOver(d *draft, path object.Path, initial *object.Node) (removed []string) {
	for key, value := range object.Fields(initial) {
		switch field := d.At(path.At(key)...); {
		case field == nil:
			removed = append(removed, key)
		case object.Equal(field.Data(), value):
			d.Delete(path.At(key)...)
		}
	}
	return removed
}

// checksumOf makes the pods restart when a ConfigMap's content changes, whatever its labels say.
func (c *chart) checksumOf(configMap *plan.Entry) template.Node {
	file := template.Join(template.Root.Read("Template", "BasePath"), template.Quote("/"+c.fileOf(configMap)))
	rendered := template.Call("include", file, template.Root).Then("fromYaml")
	content := template.Call("pick", rendered, template.Quote("data"), template.Quote("binaryData"))
	return template.Text{Pipeline: content.Then("toJson").Then("sha256sum")}
}

// configMapsOf returns the chart's ConfigMaps that a workload's pods name.
func (c *chart) configMapsOf(e *plan.Entry) []*plan.Entry {
	w := workload.Workload{Object: e.Object}
	var used []*plan.Entry
	object.Walk(w.Pod(), func(path object.Path, n *object.Node) bool {
		if !slices.Contains([]string{"configMap", "configMapRef", "configMapKeyRef"}, path.Last()) {
			return true
		}
		configMap := c.plan.EntryOf(c.plan.Find(kinds.ConfigMap, w.Namespace(), object.Text(n, "name")))
		if slices.Contains(c.entries, configMap) && !slices.Contains(used, configMap) {
			used = append(used, configMap)
		}
		return false
	})
	return used
}
