package helm

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const (
	automountKey = "automountServiceAccountToken"
	tokenFolder  = "/var/run/secrets/kubernetes.io/serviceaccount"
)

// choiceShape is a switch that can also be left to Kubernetes.
var choiceShape = shape{schema: schema{Type: types{"boolean", "null"}}, write: asJSON, isSet: notNull}

var (
	podAutomount = fieldValue{automountKey, automountKey, choiceShape,
		"Have Kubernetes mount the account's token in the pod. null leaves that to the account. " +
			"If you switch it off, the chart's containers get a projected token."}
	accountAutomount = fieldValue{automountKey, automountKey, choiceShape,
		"Have Kubernetes mount this account's token in each pod that has no such setting itself."}
)

// addToken lets an install switch the automatic token off, as some clusters' policies demand.
func (c *chart) addToken(prefix object.Path, main workload.Container) {
	w := main.Workload
	pod := placeAt(c.plan.EntryOf(w.Object), w.PodPath()...)
	ofPod := c.tieYielding(prefix, pod, podAutomount)
	account := c.plan.EntryOf(c.plan.AccountOf(w))
	if ofPod == "" || c.isWithoutToken(pod, account) {
		return
	}
	chosen := ofPod
	if account != nil && c.objects[account].automount != "" {
		chosen = template.Call("ternary", c.objects[account].automount, ofPod, template.IsNull(ofPod))
	}
	isFalse := template.Call("eq", template.Call("toJson", chosen), template.Quote("false"))
	isOff := c.defineCondition(dotted(object.Path{"automountIsOff"}.At(prefix...)), isFalse)

	isTaken := func(name string) bool {
		return slices.ContainsFunc(w.Volumes(), func(v workload.Volume) bool { return v.Name == name })
	}
	volume := tokenVolume(kinds.Free("projected-token", isTaken))
	c.appendWhen(pod, "volumes", isOff, object.From(volume))

	mount := object.From(corev1.VolumeMount{Name: volume.Name, MountPath: tokenFolder, ReadOnly: true})
	hasToken := func(m workload.Mount) bool { return m.Folder == tokenFolder }
	for _, container := range w.Containers() {
		if !slices.ContainsFunc(container.Mounts(), hasToken) {
			c.appendWhen(c.placeOf(container), "volumeMounts", isOff, mount)
		}
	}
}

// isWithoutToken reports whether the sources switch the token off, in any scope.
// The pod then needs none, or has its own way.
func (c *chart) isWithoutToken(pod place, account *plan.Entry) bool {
	return slices.ContainsFunc(c.casesOf(pod.entry), func(in plan.Case) bool {
		setting := pod.in(pod.entry.Variants[in].Tree, automountKey)
		if setting == nil && account != nil && account.Variants[in] != nil {
			setting = object.Get(account.Variants[in].Tree, automountKey)
		}
		return setting != nil && object.Equal(setting, object.Bool(false))
	})
}

// tokenVolume holds what Kubernetes would mount by itself.
func tokenVolume(name string) corev1.Volume {
	token := &corev1.ServiceAccountTokenProjection{Path: "token", ExpirationSeconds: new(int64(3607))}
	ca := &corev1.ConfigMapProjection{Items: []corev1.KeyToPath{{Key: "ca.crt", Path: "ca.crt"}}}
	ca.Name = "kube-root-ca.crt"
	field := &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.namespace"}
	namespace := &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{{Path: "namespace", FieldRef: field}}}

	volume := corev1.Volume{Name: name}
	volume.Projected = &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{{ServiceAccountToken: token}, {ConfigMap: ca}, {DownwardAPI: namespace}},
	}
	return volume
}
