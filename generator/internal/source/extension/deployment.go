package extension

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// deploymentConfig is the shape of the inline config's other key.
type deploymentConfig struct {
	Affinity     *corev1.Affinity             `json:"affinity"`
	Annotations  map[string]string            `json:"annotations"`
	Env          []corev1.EnvVar              `json:"env"`
	EnvFrom      []corev1.EnvFromSource       `json:"envFrom"`
	NodeSelector map[string]string            `json:"nodeSelector"`
	Resources    *corev1.ResourceRequirements `json:"resources"`
	Tolerations  []corev1.Toleration          `json:"tolerations"`
	VolumeMounts []corev1.VolumeMount         `json:"volumeMounts"`
	Volumes      []corev1.Volume              `json:"volumes"`
}

func (r *reading) readDeployment(path object.Path) {
	r.deployment = object.Get(r.doc.Root, path...)
	if r.deployment == nil {
		return
	}
	text := object.JSON(r.deployment)
	unknown, err := strictjson.UnmarshalStrict(text, new(deploymentConfig), strictjson.DisallowUnknownFields)
	if !object.IsMap(r.deployment) {
		err = errors.New("it must be an object")
	}
	for _, list := range []string{"env", "volumeMounts", "volumes"} {
		if err == nil && object.Named(object.Items(r.deployment, list), "") >= 0 {
			err = errors.New("each of " + list + " needs a name")
		}
	}
	for _, err := range append(unknown, err) {
		if err != nil {
			r.report.Errorf(r.doc.PosOf(path...), "deploymentConfig: %w", err)
		}
	}
}

// Configure returns an object under deploymentConfig.
func (e *Extension) Configure(tree *object.Node) *object.Node {
	if e.deployment == nil || object.IDOf(tree).GroupKind != kinds.Deployment {
		return tree
	}
	tree = object.Copy(tree)
	pod := object.Get(tree, kinds.PodSpec(kinds.Deployment)...)
	sameName := func(a, b *object.Node) bool { return object.Text(a, "name") == object.Text(b, "name") }
	for _, container := range object.Items(pod, "containers") {
		e.mergeList(container, "env", sameName)
		e.mergeList(container, "envFrom", object.Equal)
		e.mergeList(container, "volumeMounts", sameName)
		e.replace(container, "resources")
	}
	e.mergeList(pod, "volumes", sameName)
	e.mergeList(pod, "tolerations", object.Equal)
	e.replace(pod, "nodeSelector")
	e.setAffinity(pod)
	for key, value := range object.Fields(e.deployment, "annotations") {
		for _, metadata := range []object.Path{{"metadata"}, kinds.PodMetadata(kinds.Deployment)} {
			if path := metadata.At("annotations", key); object.Get(tree, path...) == nil {
				object.Set(tree, value, path...)
			}
		}
	}
	return tree
}

func (e *Extension) mergeList(into *object.Node, key string, same func(a, b *object.Node) bool) {
	for _, item := range object.Items(e.deployment, key) {
		items := object.Items(into, key)
		if i := slices.IndexFunc(items, func(n *object.Node) bool { return same(n, item) }); i >= 0 {
			items[i] = item
		} else {
			object.Append(into, object.Path{key}, item)
		}
	}
}

func (e *Extension) replace(into *object.Node, key string) {
	if value := object.Get(e.deployment, key); !object.IsNull(value) {
		object.Set(into, value, key)
	}
}

// setAffinity replaces each kind of affinity that is given. An empty one removes it.
func (e *Extension) setAffinity(pod *object.Node) {
	affinity := object.Get(e.deployment, "affinity")
	if !object.IsMap(affinity) {
		return
	}
	for key, value := range object.Fields(affinity) {
		object.Set(pod, value, "affinity", key)
		if len(value.Content) == 0 {
			object.Delete(pod, "affinity", key)
		}
	}
	left := object.Get(pod, "affinity")
	if left != nil && (len(affinity.Content) == 0 || len(left.Content) == 0) {
		object.Delete(pod, "affinity")
	}
}
