package kubelet

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// workload is what Deployments, StatefulSets and DaemonSets share.
type workload struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Selector *metav1.LabelSelector          `json:"selector"`
		Template corev1.PodTemplateSpec         `json:"template"`
		Claims   []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates"`
	} `json:"spec"`
}

// CreatePod creates one pod of a workload in the group apps, as the controller manager would. So the
// pod passes admission, and a controller that looks itself up finds its pod and that pod's owners.
func CreatePod(ctx context.Context, c *kubeapi.Client, kind, namespace, name string) (*corev1.Pod, error) {
	ownerKind := appsv1.SchemeGroupVersion.WithKind(kind)
	w, err := readWorkload(ctx, c, ownerKind, namespace, name)
	if err != nil {
		return nil, err
	}
	owner := metav1.NewControllerRef(w, ownerKind)
	if kind == "Deployment" {
		set := appsv1.ReplicaSet{
			ObjectMeta: ownedBy(owner, w.Spec.Template),
			Spec:       appsv1.ReplicaSetSpec{Selector: w.Spec.Selector, Template: w.Spec.Template},
		}
		created, err := kubeapi.ReplicaSets.Create(ctx, c, namespace, &set)
		if err != nil {
			return nil, err
		}
		owner = metav1.NewControllerRef(created, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))
	}

	pod := corev1.Pod{ObjectMeta: ownedBy(owner, w.Spec.Template), Spec: w.Spec.Template.Spec}
	pod.Annotations = w.Spec.Template.Annotations
	if pod.Spec.ServiceAccountName == "" {
		pod.Spec.ServiceAccountName = "default"
	}
	for _, claim := range w.Spec.Claims { // a new pod's claim is empty
		pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name })
		empty := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: empty})
	}
	// envtest leaves out the admission plugin that would check this.
	if _, err := kubeapi.ServiceAccounts.Get(ctx, c, namespace, pod.Spec.ServiceAccountName); err != nil {
		return nil, err
	}
	return kubeapi.Pods.Create(ctx, c, namespace, &pod)
}

func readWorkload(
	ctx context.Context, c *kubeapi.Client, kind schema.GroupVersionKind, namespace, name string,
) (*workload, error) {
	mapping, err := c.Find(ctx, kind)
	if err != nil {
		return nil, err
	}
	var stored *unstructured.Unstructured
	if stored, err = c.In(mapping, namespace).Get(ctx, name, metav1.GetOptions{}); err != nil {
		return nil, err
	}
	w := new(workload)
	return w, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, w)
}

func ownedBy(owner *metav1.OwnerReference, template corev1.PodTemplateSpec) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		GenerateName:    owner.Name + "-",
		Labels:          template.Labels,
		OwnerReferences: []metav1.OwnerReference{*owner},
	}
}
