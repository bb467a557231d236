package lint

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// request is one that admission sees on the way to a running pod.
type request struct {
	operation admissionv1.OperationType
	kind      object.GroupKind
	resource  kinds.Resource
	// subresource and user are empty if there is none, and if we cannot tell.
	subresource, user string
	metadata          metav1.ObjectMeta
	// spec is nil if only the cluster knows it.
	spec *object.Node
}

// Who makes the requests, in a cluster that is set up as kubeadm's is.
const (
	controllerAccount = rbac.AccountUser + "kube-system:"
	scheduler         = "system:kube-scheduler"
	someNode          = "system:node:any"
)

var (
	podKind        = object.GroupKind{Kind: "Pod"}
	replicaSetKind = object.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	revisionKind   = object.GroupKind{Group: "apps", Kind: "ControllerRevision"}
	leaseKind      = object.GroupKind{Group: "coordination.k8s.io", Kind: "Lease"}
	sliceKind      = object.GroupKind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
)

func (p *pass) creation(kind object.GroupKind, user string, metadata metav1.ObjectMeta) request {
	resource := p.Catalog.Resource(kind)
	return request{operation: admissionv1.Create, kind: kind, resource: resource, user: user, metadata: metadata}
}

func (r request) as(operation admissionv1.OperationType, subresource, user string) request {
	r.operation = operation
	r.subresource = subresource
	r.user = user
	return r
}

// metadataAt returns what admission can tell of an object before the cluster has it.
func metadataAt(root *object.Node, path ...string) metav1.ObjectMeta {
	metadata, fits := decode[metav1.ObjectMeta](root, path...)
	if !fits {
		return metav1.ObjectMeta{Labels: object.TextMap(object.Get(root, path...), "labels")}
	}
	return metadata
}

// workloadCreation is the request of whoever installs a workload.
func (p *pass) workloadCreation(workload *install.Object) request {
	r := p.creation(workload.ID().GroupKind, "", metadataAt(workload.Root, "metadata"))
	r.spec = object.Get(workload.Root, "spec")
	return r
}

// podCreation is the request of a workload's controller.
func (p *pass) podCreation(workload *install.Object) request {
	kind := workload.ID().GroupKind
	metadata := metadataAt(workload.Root, kinds.PodMetadata(kind)...)
	metadata.Namespace = workload.Namespace()
	if metadata.Labels == nil {
		metadata.Labels = map[string]string{}
	}
	var user string
	switch kind {
	case kinds.Deployment:
		user = controllerAccount + "replicaset-controller"
		metadata.Labels["pod-template-hash"] = "any"
	case kinds.StatefulSet:
		user = controllerAccount + "statefulset-controller"
		metadata.Labels["controller-revision-hash"] = "any"
	case kinds.DaemonSet:
		user = controllerAccount + "daemon-set-controller"
		metadata.Labels["controller-revision-hash"] = "any"
	}
	r := p.creation(podKind, user, metadata)
	r.spec = object.Get(workload.Root, kinds.PodSpec(kind)...)
	return r
}

// startRequests returns what must be admitted before a workload runs and its Service reaches it.
func (p *pass) startRequests(workload, service *install.Object) []request {
	pod := p.podCreation(workload)
	own := p.workloadCreation(workload)
	// A binding and a token are objects of their own, without labels.
	unlabelled := metav1.ObjectMeta{Namespace: workload.Namespace()}
	requests := []request{
		pod,
		p.creation(podKind, "", unlabelled).as(admissionv1.Create, "binding", scheduler),
		pod.as(admissionv1.Update, "status", someNode),
		p.creation(kinds.ServiceAccount, "", unlabelled).as(admissionv1.Create, "token", someNode),
	}
	switch workload.ID().GroupKind {
	case kinds.Deployment:
		replicaSet := p.creation(replicaSetKind, controllerAccount+"deployment-controller", pod.metadata)
		requests = append(requests, replicaSet, replicaSet.as(admissionv1.Update, "", replicaSet.user))
	case kinds.StatefulSet, kinds.DaemonSet:
		requests = append(requests, p.creation(revisionKind, pod.user, pod.metadata))
	}
	// Without these, nobody can replace pods that fail.
	requests = append(requests, own, own.as(admissionv1.Update, "", ""))

	slice := metav1.ObjectMeta{Namespace: service.Namespace(), Labels: map[string]string{}}
	maps.Copy(slice.Labels, service.Labels())
	slice.Labels["kubernetes.io/service-name"] = service.Name()
	endpoints := p.creation(sliceKind, controllerAccount+"endpointslice-controller", slice)
	requests = append(requests, endpoints, endpoints.as(admissionv1.Update, "", endpoints.user))

	return slices.Concat(requests, p.secretRequests(workload), p.leaseRequests(workload))
}

// secretRequests are cert-manager's, for the certificates that the pods mount.
func (p *pass) secretRequests(workload *install.Object) []request {
	var requests []request
	for _, certificate := range p.OfKind(kinds.Certificate) {
		secret := metadataAt(certificate.Root, "spec", "secretTemplate")
		secret.Namespace = certificate.Namespace()
		secret.Name = object.Text(certificate.Root, "spec", "secretName")
		for _, n := range needsOf(workload) {
			if n.id == (object.ID{GroupKind: kinds.Secret, Namespace: secret.Namespace, Name: secret.Name}) {
				requests = append(requests, p.creation(kinds.Secret, "", secret))
			}
		}
	}
	return requests
}

func (p *pass) leaseRequests(workload *install.Object) []request {
	account := workload.Account()
	user := rbac.AccountUser + account.Namespace + ":" + account.Name
	for _, c := range workload.Workload().Containers() {
		if namespace, known := p.leaseNamespace(c); known {
			lease := p.creation(leaseKind, user, metav1.ObjectMeta{Namespace: namespace})
			return []request{lease, lease.as(admissionv1.Update, "", user)}
		}
	}
	return nil
}
