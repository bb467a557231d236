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
	{"hostNetwork", "hostNetwork", booleanShape,
		"Use the node's network. The pod then needs free ports there, and usually the dnsPolicy ClusterFirstWithHostNet."},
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
	// merger is the helper by which an item replaces one of the source's, if it can.
	merger      string
	description string
}

var (
	extraEnv = extraList{"extraEnv", "env", "mergeEnv",
		"More environment variables. One with the name of an existing variable replaces it."}
	extraEnvFrom = extraList{"extraEnvFrom", "envFrom", "", "More ConfigMaps and Secrets to take variables from."}
	extraMounts  = extraList{"extraVolumeMounts", "volumeMounts", "mergeVolumeMounts",
		"More mounts in the container. One at an existing path replaces that."}
)

var podLists = []extraList{
	{"extraVolumes", "volumes", "mergeVolumes", "More volumes in the pod. One with an existing name replaces that."},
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
	c.addToken(prefix, main)
	variable := schema{Type: anyMap.Type, Required: []string{"name"}, Properties: map[string]*schema{"name": &str}}
	mayHoldImages := []pipeline{c.addExtraList(prefix, container, extraEnv, schema{Type: objects.Type, Items: &variable})}
	c.addExtraList(prefix, container, extraEnvFrom, objects)
	c.addExtraList(prefix, container, extraMounts, objects)
	for _, list := range podLists {
		mayHoldImages = append(mayHoldImages, c.addExtraList(prefix, pod, list, objects))
	}
	c.tellOfWebhooks(prefix, w)
	c.movePortInValues(prefix, w)
	c.prepare("images.mirrorAll", append([]pipeline{template.Root}, mayHoldImages...)...)

	for _, sidecar := range w.Containers() {
		if sidecar.Name() != main.Name() {
			c.addImage(prefix.At("sidecars", sidecar.Name()), sidecar)
			c.tie(prefix.At("sidecars", sidecar.Name()), c.placeOf(sidecar), resourcesValue)
		}
	}
}

// addExtraList declares a value that adds to a list of a place, and returns the pipeline that reads it.
func (c *chart) addExtraList(prefix object.Path, p place, list extraList, s schema) pipeline {
	value := c.declareAt(prefix.At(list.name), s, object.List(), list.description)
	if list.merger == "" {
		c.extendList(p, list.key, value.read(), template.Call("toYaml", value.read()))
		return value.read()
	}
	c.editAt(p, func(d *draft, holder *template.Slot) {
		own := template.NewList()
		switch items := holder.At(list.key); {
		case isConditional(items.Node()):
			own = template.NewList(template.AsItems(items.Value))
		case items.IsList():
			own = items.Open()
		}
		comment := "The chart's own " + list.key + ", which " + value.path.Last() + " adds to."
		defined := c.defineIn(d, list.key+"."+c.objects[d.entry].stem, own, comment)
		merged := c.apply(list.merger, template.List(defined, value.read()))
		holder.Set(template.With{Pipeline: merged, Body: template.Block{Pipeline: template.Dot}}, list.key)
	})
	return value.read()
}
