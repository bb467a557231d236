package helm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// fieldValue is a standard value that stands for one field.
type fieldValue struct {
	name, field string
	shape       shape
	description string
}

var podValues = []fieldValue{
	{"podSecurityContext", "securityContext", mapShape, "The pod's security context. Set a key to null to unset it, as OpenShift needs for runAsUser."},
	{"nodeSelector", "nodeSelector", textsShape, "Labels that the pod's node must have."},
	{"tolerations", "tolerations", objectsShape, "Taints that the pod tolerates."},
	{"affinity", "affinity", mapShape, "The pod's affinity."},
	{"topologySpreadConstraints", "topologySpreadConstraints", objectsShape, "How the pods are spread."},
	{"priorityClassName", "priorityClassName", textShape, "The pod's PriorityClass."},
	{"hostNetwork", "hostNetwork", booleanShape, "Use the node's network."},
	{"dnsPolicy", "dnsPolicy", oneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"), "The pod's DNS policy."},
	{"dnsConfig", "dnsConfig", mapShape, "The pod's DNS settings."},
}

var resourcesValue = fieldValue{"resources", "resources", mapShape, "The container's requests and limits."}

var containerValues = []fieldValue{
	resourcesValue,
	{"securityContext", "securityContext", mapShape, "The container's security context. Set a key to null to unset it."},
	{"livenessProbe", "livenessProbe", mapShape, "The container's liveness probe. null removes it."},
	{"readinessProbe", "readinessProbe", mapShape, "The container's readiness probe. null removes it."},
	{"startupProbe", "startupProbe", mapShape, "The container's startup probe. null removes it."},
}

// addWorkloads gives the controller the standard values, and each other
// workload the same under workloads.<name>.
func (c *chart) addWorkloads() {
	if c.plan.Controller == nil {
		return
	}
	c.templates = append(c.templates, "templates/_gen-images.tpl")
	c.addWorkload(nil, *c.plan.Controller)
	used := map[string]bool{}
	for _, workload := range bundle.Workloads(c.plan.Objects) {
		if workload == c.plan.Controller.Workload {
			continue
		}
		key := workload.Name()
		for used[key] {
			key = strings.ToLower(workload.ID().Kind) + "-" + key
		}
		used[key] = true
		c.addWorkload(object.Path{"workloads", key}, *bundle.MainContainer(workload))
	}
}

func (c *chart) placeOf(container bundle.Container) place {
	return place{c.plan.EntryOf(container.Workload), container.Path[:len(container.Path)-1], container.Name()}
}

func (c *chart) tieAll(prefix object.Path, p place, values ...fieldValue) {
	for _, v := range values {
		c.tie(prefix.At(v.name), p, object.Path{v.field}, v.shape, v.description)
	}
}

func (c *chart) addWorkload(prefix object.Path, main bundle.Container) {
	workload := main.Workload
	container := c.placeOf(main)
	pod := place{entry: container.entry, path: kinds.PodSpec(workload.ID().GroupKind)}
	c.addImage(prefix, main)
	c.addRollout(prefix, container.entry)
	c.tieAll(prefix, container, containerValues...)
	c.addPullSecrets(prefix, pod)
	c.tieAll(prefix, pod, podValues...)
	c.addPodMetadata(prefix, container.entry)
	c.addWorkloadAccount(prefix, workload)

	args := c.declareAt(prefix.At("extraArgs"), texts, object.List(), "Arguments after the container's own.")
	c.extend(container, "args", args, call("include "+c.helper("strings"), args))
	c.addExtraLists(prefix, pod, container)
	for _, sidecar := range bundle.Containers(workload) {
		if sidecar.Name() != main.Name() {
			c.addImage(prefix.At("sidecars", sidecar.Name()), sidecar)
			c.tieAll(prefix.At("sidecars", sidecar.Name()), c.placeOf(sidecar), resourcesValue)
		}
	}
}

// addExtraLists declares the values that add to a pod's and its main container's lists.
func (c *chart) addExtraLists(prefix object.Path, pod, container place) {
	mayHoldImages := []string{"$", c.addExtraEnv(prefix, container)}
	for _, extra := range []struct {
		name, field string
		in          place
		// key is set if an item replaces the one of the source's that has the same.
		key         string
		description string
	}{
		{"extraEnvFrom", "envFrom", container, "", "More ConfigMaps and Secrets to take variables from."},
		{"extraVolumeMounts", "volumeMounts", container, "mountPath", "More mounts in the container. One at an existing path replaces that."},
		{"extraVolumes", "volumes", pod, "name", "More volumes in the pod. One with an existing name replaces that."},
		{"extraContainers", "containers", pod, "", "More containers in the pod."},
		{"extraInitContainers", "initContainers", pod, "", "More init containers, after the pod's own."},
	} {
		value := c.declareAt(prefix.At(extra.name), objects, object.List(), extra.description)
		if extra.key != "" {
			c.yieldItems(extra.in, extra.field, extra.key, value)
		}
		c.extend(extra.in, extra.field, value, call("toYaml", value))
		if extra.in.container == "" {
			mayHoldImages = append(mayHoldImages, value)
		}
	}
	c.prepare("images.mirrorAll", mayHoldImages...)
}

func (c *chart) addRollout(prefix object.Path, e *plan.Entry) {
	spec, kind := place{entry: e, path: object.Path{"spec"}}, e.Object.ID().GroupKind
	if kind == kinds.Deployment || kind == kinds.StatefulSet {
		replicas := countShape
		if c.source(spec, "replicas") == nil {
			// 1 is what Kubernetes makes of no number, which an autoscaler may rely on.
			replicas.zero = 1
			replicas.isSet = func(value string) string { return allOf(notNull(value), call("ne", call("int", value), "1")) }
		}
		description := "The number of pods. 0 stops them."
		if len(e.Autoscalers) > 0 {
			description += " Beside an autoscaler, it is written only when changed."
		}
		c.tie(prefix.At("replicaCount"), spec, object.Path{"replicas"}, replicas, description)
	}
	field, ok := map[object.GroupKind]string{kinds.Deployment: "strategy", kinds.StatefulSet: "updateStrategy", kinds.DaemonSet: "updateStrategy"}[kind]
	if !ok {
		return
	}
	strategy := mapShape
	strategy.write = func(c *chart, value string) *object.Node { return block(call("include "+c.helper("strategy"), value)) }
	c.tieAll(prefix, spec,
		fieldValue{"strategy", field, strategy, "How pods are replaced."},
		fieldValue{"revisionHistoryLimit", "revisionHistoryLimit", countShape, "How many old revisions are kept."})

	// A DaemonSet may keep its rollingUpdate under any type.
	if kind != kinds.DaemonSet && !c.differsByScope(spec, object.Path{field}) {
		group, key := groupOf(c.pathOf(prefix.At("strategy")))
		args := []string{"$", group, strconv.Quote(key), strconv.Quote(field)}
		c.preparations = append(c.preparations, "if "+c.read(partSwitches[e.Base.Part]))
		c.prepare("values.ownStrategy", append(args, c.identityOf(e)...)...)
		c.preparations = append(c.preparations, "end")
	}
}

func (c *chart) addExtraEnv(prefix object.Path, container place) string {
	variables := schema{Type: types{"array"}, Items: &schema{Type: types{"object"}, Required: []string{"name"}}}
	value := c.declareAt(prefix.At("extraEnv"), variables, object.List(), "More environment variables. One with the name of an existing variable replaces it.")
	name := "env." + container.entry.File
	c.editAt(container, object.Path{"env"}, func(tree *object.Node, path object.Path) {
		own := object.Get(tree, path...)
		if !object.IsList(own) {
			own = object.List()
		}
		merged := call("include "+c.helper("mergeEnv"), call("list", c.include(name), value))
		object.Set(tree, with(merged, defining(c.helper(name), own, block("."))), path...)
	})
	return value
}

func (c *chart) addPodMetadata(prefix object.Path, e *plan.Entry) {
	metadata := place{entry: e, path: kinds.PodMetadata(e.Object.ID().GroupKind)}
	source := c.source(metadata, "annotations")
	if source == nil {
		source = object.Map()
	}
	labels := c.declareAt(prefix.At("podLabels"), textMap, object.Map(), "More labels on the pods. They cannot change a label that the pods have, since selectors rest on those.")
	annotations := c.declareAt(prefix.At("podAnnotations"), textMap, source, "The pods' annotations.")
	used := c.configMapsOf(e)
	c.edit(e, func(tree *object.Node) {
		path := metadata.path.At("annotations")
		for key, value := range object.Fields(source) {
			if object.Equal(object.Get(tree, path.At(key)...), value) {
				object.Delete(tree, path.At(key)...)
			}
		}
		// The pods restart when a ConfigMap's content changes, whatever its labels say.
		for _, configMap := range used {
			rendered := call("include", call("print", "$.Template.BasePath", strconv.Quote("/"+configMap.File+".yaml")), "$") + " | fromYaml"
			key := "checksum/" + kinds.Fit(configMap.File, kinds.NameLimit)
			object.Set(tree, quoted(call("pick", rendered, `"data"`, `"binaryData"`)+" | toJson | sha256sum"), path.At(key)...)
		}
		if len(metadata.path) > 1 { // a bare Pod's metadata is the object's
			c.extendMap(tree, path, annotations)
			c.extendMap(tree, metadata.path.At("labels"), labels, c.read("commonLabels"))
		} else {
			c.more[e] = moreMetadata{labels, annotations}
		}
	})
}

// configMapsOf returns the chart's ConfigMaps that a workload's pods name.
func (c *chart) configMapsOf(e *plan.Entry) []*plan.Entry {
	var used []*plan.Entry
	object.Walk(object.Get(e.Object.Root, kinds.PodSpec(e.Object.ID().GroupKind)...), func(path object.Path, n *object.Node) bool {
		if len(path) > 0 && strings.HasPrefix(path[len(path)-1], "configMap") {
			if o := c.plan.Find(kinds.ConfigMap, e.Object.Namespace(), object.Text(n, "name")); o != nil && slices.Contains(c.entries, c.plan.EntryOf(o)) && !slices.Contains(used, c.plan.EntryOf(o)) {
				used = append(used, c.plan.EntryOf(o))
			}
		}
		return true
	})
	return used
}
