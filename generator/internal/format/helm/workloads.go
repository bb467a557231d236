package helm

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// podValues and containerValues are the standard values that each stand for one field.
var podValues = []fieldValue{
	{"podSecurityContext", "securityContext", mapShape,
		"The pod's security context. Set a key to null to unset it, as OpenShift needs for runAsUser."},
	{"nodeSelector", "nodeSelector", textsShape, "Labels that the pod's node must have."},
	{"tolerations", "tolerations", objectsShape, "Taints that the pod tolerates."},
	{"affinity", "affinity", mapShape, "The pod's affinity."},
	{"topologySpreadConstraints", "topologySpreadConstraints", objectsShape, "How the pods are spread."},
	{"priorityClassName", "priorityClassName", textShape, "The pod's PriorityClass."},
	{"hostNetwork", "hostNetwork", booleanShape, "Use the node's network."},
	{"dnsPolicy", "dnsPolicy", oneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
		"The pod's DNS policy."},
	{"dnsConfig", "dnsConfig", mapShape, "The pod's DNS settings."},
}

var gracePeriodValue = fieldValue{"terminationGracePeriodSeconds", "terminationGracePeriodSeconds", countShape,
	"How long the pod may take to stop."}

var resourcesValue = fieldValue{"resources", "resources", mapShape, "The container's requests and limits."}

var containerValues = []fieldValue{
	resourcesValue,
	{"securityContext", "securityContext", mapShape, "The container's security context. Set a key to null to unset it."},
	{"livenessProbe", "livenessProbe", mapShape, "The container's liveness probe. null removes it."},
	{"readinessProbe", "readinessProbe", mapShape, "The container's readiness probe. null removes it."},
	{"startupProbe", "startupProbe", mapShape, "The container's startup probe. null removes it."},
}

// extraList is a standard value that adds items to a list.
type extraList struct {
	// name is the value's, and key the list's.
	name, key string
	// mergeKey is set if an item replaces the one of the source's that has the same.
	mergeKey    string
	description string
}

var containerLists = []extraList{
	{"extraEnvFrom", "envFrom", "", "More ConfigMaps and Secrets to take variables from."},
	{"extraVolumeMounts", "volumeMounts", "mountPath",
		"More mounts in the container. One at an existing path replaces that."},
}

var podLists = []extraList{
	{"extraVolumes", "volumes", "name", "More volumes in the pod. One with an existing name replaces that."},
	{"extraContainers", "containers", "", "More containers in the pod."},
	{"extraInitContainers", "initContainers", "", "More init containers, after the pod's own."},
}

// addWorkloads gives the controller the standard values, and each other
// workload the same under workloads.<name>.
func (c *chart) addWorkloads() {
	controller := c.plan.Controller
	if controller == nil {
		return
	}
	c.templates = append(c.templates, "templates/_gen-images.tpl")
	c.addWorkload(nil, *controller)
	used := map[string]bool{}
	for _, w := range c.plan.Workloads() {
		if w == controller.Workload {
			continue
		}
		key := w.Name()
		for used[key] {
			key = strings.ToLower(w.ID().Kind) + "-" + key
		}
		used[key] = true
		c.addWorkload(object.Path{"workloads", key}, w.Main())
	}
}

func (c *chart) placeOf(container workload.Container) place {
	return placeAt(c.plan.EntryOf(container.Workload.Object), container.Path...)
}

func (c *chart) addWorkload(prefix object.Path, main workload.Container) {
	w, container := main.Workload, c.placeOf(main)
	pod := placeAt(container.entry, w.PodPath()...)
	c.addImage(prefix, main)
	c.addRollout(prefix, container.entry)
	c.tie(prefix, container, containerValues...)
	c.addPullSecrets(prefix, pod)
	c.tie(prefix, pod, podValues...)
	c.tieYielding(prefix, pod, gracePeriodValue)
	c.addPodMetadata(prefix, container.entry)
	c.addAccount(prefix.At("serviceAccount"), w)

	args := c.declareAt(prefix.At("extraArgs"), texts, object.List(), "Arguments after the container's own.").read()
	c.extendList(container, "args", args, c.apply("strings", args))
	env := c.addExtraEnv(prefix, container)
	c.addExtraLists(prefix, container, containerLists)
	mayHoldImages := c.addExtraLists(prefix, pod, podLists)
	c.addToken(prefix, main, reader(c.pathOf(prefix.At("extraVolumeMounts"))))
	c.tellOfWebhooks(prefix, w)
	c.prepare("images.mirrorAll", append([]pipeline{template.Root, env}, mayHoldImages...)...)

	for _, sidecar := range w.Containers() {
		if sidecar.Name() != main.Name() {
			c.addImage(prefix.At("sidecars", sidecar.Name()), sidecar)
			c.tie(prefix.At("sidecars", sidecar.Name()), c.placeOf(sidecar), resourcesValue)
		}
	}
}

// addExtraLists declares values that add to the lists of a place, and returns the pipelines that read them.
func (c *chart) addExtraLists(prefix object.Path, p place, lists []extraList) []pipeline {
	var values []pipeline
	for _, list := range lists {
		value := c.declareAt(prefix.At(list.name), objects, object.List(), list.description).read()
		if list.mergeKey != "" {
			c.yieldItems(p, list.key, list.mergeKey, value)
		}
		c.extendList(p, list.key, value, template.Call("toYaml", value))
		values = append(values, value)
	}
	return values
}

func (c *chart) addExtraEnv(prefix object.Path, container place) pipeline {
	variable := schema{Type: types{"object"}, Required: []string{"name"}, Properties: map[string]*schema{"name": &str}}
	variables := schema{Type: types{"array"}, Items: &variable}
	value := c.declareAt(prefix.At("extraEnv"), variables, object.List(),
		"More environment variables. One with the name of an existing variable replaces it.").read()
	c.editAt(container, func(d *draft, holder *template.Slot) {
		own := template.NewList()
		switch env := holder.At("env"); {
		case isConditional(env.Node()):
			own = template.NewList(template.AsItems(env.Value))
		case env.IsList():
			own = env.Open()
		}
		merged := c.apply("mergeEnv", template.List(c.defineIn(d, "env."+c.objects[d.entry].stem, own), value))
		holder.Set(template.With{Pipeline: merged, Body: template.Block{Pipeline: template.Dot}}, "env")
	})
	return value
}
