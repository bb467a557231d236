package kinds

import (
	"slices"
	"strings"
)

// subresources lists the built-in resources that have each subresource, be it
// served or only asked of the authorizer. Tests hold it against k8s.io/api and
// discovery.
var subresources = map[string]string{
	"status": `namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers
		resourcequotas services
		apiservices.apiregistration.k8s.io
		certificatesigningrequests.certificates.k8s.io podcertificaterequests.certificates.k8s.io
		cronjobs.batch jobs.batch
		csinodes.storage.k8s.io volumeattachments.storage.k8s.io
		customresourcedefinitions.apiextensions.k8s.io
		daemonsets.apps deployments.apps replicasets.apps statefulsets.apps
		devicetaintrules.resource.k8s.io resourceclaims.resource.k8s.io resourcepoolstatusrequests.resource.k8s.io
		evictionrequests.lifecycle.k8s.io evictions.lifecycle.k8s.io
		flowschemas.flowcontrol.apiserver.k8s.io prioritylevelconfigurations.flowcontrol.apiserver.k8s.io
		horizontalpodautoscalers.autoscaling
		ingresses.networking.k8s.io servicecidrs.networking.k8s.io
		compositepodgroups.scheduling.k8s.io podgroups.scheduling.k8s.io
		poddisruptionbudgets.policy
		storageversionmigrations.storagemigration.k8s.io storageversions.internal.apiserver.k8s.io
		validatingadmissionpolicies.admissionregistration.k8s.io`,
	"scale":               "replicationcontrollers deployments.apps replicasets.apps statefulsets.apps",
	"approval":            "certificatesigningrequests.certificates.k8s.io",
	"attach":              "pods",
	"binding":             "pods resourceclaims.resource.k8s.io",
	"driver":              "resourceclaims.resource.k8s.io",
	"ephemeralcontainers": "pods",
	"eviction":            "pods",
	"exec":                "pods",
	"finalize":            "namespaces",
	"log":                 "nodes pods",
	"portforward":         "pods",
	"proxy":               "nodes pods services",
	"resize":              "pods",
	"token":               "serviceaccounts",
	// The approver of nodes' certificates asks for these, and OpenShift for the last.
	"nodeclient":     "certificatesigningrequests.certificates.k8s.io",
	"selfnodeclient": "certificatesigningrequests.certificates.k8s.io",
	"restricted":     "endpoints endpointslices.discovery.k8s.io",
	// The kubelet asks for these, for requests to its own port.
	"checkpoint": "nodes",
	"configz":    "nodes",
	"healthz":    "nodes",
	"metrics":    "nodes",
	"pods":       "nodes",
	"spec":       "nodes",
	"stats":      "nodes",
}

// Subresources returns those of a built-in resource or of one of the bundle's
// own, in order, and whether the resource is either.
func (c *Catalog) Subresources(r Resource) (names []string, known bool) {
	for _, custom := range c.Customs {
		if custom.Resource == r {
			return custom.Subresources, true
		}
	}
	if builtin[r] == Unknown || !IsBuiltin(kind(r.Group, "")) {
		return nil, false
	}
	for name, owners := range subresources {
		if slices.Contains(strings.Fields(owners), r.String()) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, true
}
