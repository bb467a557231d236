package lint

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var _ = define(removedAPI, diag.Kind{
	ID:       "removed-api",
	Severity: diag.Error,
	Summary:  "An object has an API version that Kubernetes no longer serves.",
	Remedy:   "move it to a version that is served",
})

func removedAPI(p *pass) {
	for _, o := range p.Objects {
		version := object.Text(o.Root, "apiVersion")
		for _, r := range removals {
			if r.version == version && (r.kinds == nil || slices.Contains(r.kinds, o.ID().Kind)) {
				p.report(o, p.found(o.Source.PosOf("apiVersion"),
					"Kubernetes has not served it as %s since %s", version, r.since).
					Advise("move it to %s", r.successor))
			}
		}
	}
}

// removal is the end of an API version.
type removal struct {
	version, since, successor string
	// kinds is nil if it ended for all.
	kinds []string
}

var removals = []removal{
	{
		version: "extensions/v1beta1", since: "1.16", successor: "apps/v1",
		kinds: []string{"Deployment", "DaemonSet", "ReplicaSet"},
	},
	{
		version: "extensions/v1beta1", since: "1.16", successor: "networking.k8s.io/v1",
		kinds: []string{"NetworkPolicy"},
	},
	{
		version: "extensions/v1beta1", since: "1.25", successor: "Pod Security admission",
		kinds: []string{"PodSecurityPolicy"},
	},
	{
		version: "policy/v1beta1", since: "1.25", successor: "Pod Security admission",
		kinds: []string{"PodSecurityPolicy"},
	},
	{version: "apps/v1beta1", since: "1.16", successor: "apps/v1"},
	{version: "apps/v1beta2", since: "1.16", successor: "apps/v1"},
	{
		version: "extensions/v1beta1", since: "1.22", successor: "networking.k8s.io/v1",
		kinds: []string{"Ingress", "IngressClass"},
	},
	{
		version: "networking.k8s.io/v1beta1", since: "1.22", successor: "networking.k8s.io/v1",
		kinds: []string{"Ingress", "IngressClass"},
	},
	{
		version: "admissionregistration.k8s.io/v1beta1", since: "1.22", successor: "admissionregistration.k8s.io/v1",
		kinds: []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
	},
	{version: "apiextensions.k8s.io/v1beta1", since: "1.22", successor: "apiextensions.k8s.io/v1"},
	{version: "apiregistration.k8s.io/v1beta1", since: "1.22", successor: "apiregistration.k8s.io/v1"},
	{
		version: "certificates.k8s.io/v1beta1", since: "1.22", successor: "certificates.k8s.io/v1",
		kinds: []string{"CertificateSigningRequest"},
	},
	{
		version: "coordination.k8s.io/v1beta1", since: "1.22", successor: "coordination.k8s.io/v1",
		kinds: []string{"Lease"},
	},
	{version: "rbac.authorization.k8s.io/v1alpha1", since: "1.22", successor: "rbac.authorization.k8s.io/v1"},
	{version: "rbac.authorization.k8s.io/v1beta1", since: "1.22", successor: "rbac.authorization.k8s.io/v1"},
	{
		version: "scheduling.k8s.io/v1beta1", since: "1.22", successor: "scheduling.k8s.io/v1",
		kinds: []string{"PriorityClass"},
	},
	{
		version: "storage.k8s.io/v1beta1", since: "1.22", successor: "storage.k8s.io/v1",
		kinds: []string{"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"},
	},
	{version: "batch/v1beta1", since: "1.25", successor: "batch/v1"},
	{version: "discovery.k8s.io/v1beta1", since: "1.25", successor: "discovery.k8s.io/v1"},
	{version: "events.k8s.io/v1beta1", since: "1.25", successor: "events.k8s.io/v1"},
	{version: "node.k8s.io/v1beta1", since: "1.25", successor: "node.k8s.io/v1"},
	{
		version: "policy/v1beta1", since: "1.25", successor: "policy/v1",
		kinds: []string{"PodDisruptionBudget"},
	},
	{version: "autoscaling/v2beta1", since: "1.25", successor: "autoscaling/v2"},
	{version: "autoscaling/v2beta2", since: "1.26", successor: "autoscaling/v2"},
	{version: "flowcontrol.apiserver.k8s.io/v1beta1", since: "1.26", successor: "flowcontrol.apiserver.k8s.io/v1"},
	{
		version: "storage.k8s.io/v1beta1", since: "1.27", successor: "storage.k8s.io/v1",
		kinds: []string{"CSIStorageCapacity"},
	},
	{version: "flowcontrol.apiserver.k8s.io/v1beta2", since: "1.29", successor: "flowcontrol.apiserver.k8s.io/v1"},
	{version: "flowcontrol.apiserver.k8s.io/v1beta3", since: "1.32", successor: "flowcontrol.apiserver.k8s.io/v1"},
}
