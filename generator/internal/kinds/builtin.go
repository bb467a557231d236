package kinds

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

type groupTable struct{ group, namespaced, cluster string }

// kubernetes lists what Kubernetes serves, and the resources that exist only in
// RBAC rules (users, signers). The end-to-end tests hold it against discovery.
var kubernetes = []groupTable{
	{"", "bindings configmaps endpoints events limitranges persistentvolumeclaims pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services",
		"componentstatuses groups namespaces nodes persistentvolumes users"},
	{AdmissionGroup, "", "mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations validatingadmissionpolicies validatingadmissionpolicybindings validatingwebhookconfigurations"},
	{"apiextensions.k8s.io", "", "customresourcedefinitions"},
	{"apiregistration.k8s.io", "", "apiservices"},
	{"apps", "controllerrevisions daemonsets deployments replicasets statefulsets", ""},
	{"authentication.k8s.io", "", "selfsubjectreviews tokenreviews uids userextras"},
	{"authorization.k8s.io", "localsubjectaccessreviews", "selfsubjectaccessreviews selfsubjectrulesreviews subjectaccessreviews"},
	{"autoscaling", "horizontalpodautoscalers", ""},
	{"batch", "cronjobs jobs", ""},
	{"certificates.k8s.io", "podcertificaterequests", "certificatesigningrequests clustertrustbundles signers"},
	{"coordination.k8s.io", "leasecandidates leases", ""},
	{"discovery.k8s.io", "endpointslices", ""},
	{"events.k8s.io", "events", ""},
	{"extensions", "daemonsets deployments ingresses networkpolicies podsecuritypolicies replicasets", ""},
	{"flowcontrol.apiserver.k8s.io", "", "flowschemas prioritylevelconfigurations"},
	{"internal.apiserver.k8s.io", "", "storageversions"},
	{"metrics.k8s.io", "pods", "nodes"},
	{"networking.k8s.io", "ingresses networkpolicies", "ingressclasses ipaddresses servicecidrs"},
	{"node.k8s.io", "", "runtimeclasses"},
	// A Role could grant `use` of a pod security policy, so it counts as namespaced.
	{"policy", "poddisruptionbudgets podsecuritypolicies", ""},
	{RBACGroup, "rolebindings roles", "clusterrolebindings clusterroles"},
	{"resource.k8s.io", "resourceclaims resourceclaimtemplates", "deviceclasses devicetaintrules resourceslices"},
	{"scheduling.k8s.io", "", "priorityclasses"},
	{"storage.k8s.io", "csistoragecapacities", "csidrivers csinodes storageclasses volumeattachments volumeattributesclasses"},
	{"storagemigration.k8s.io", "", "storageversionmigrations"},
}

// addOns are the kinds beyond Kubernetes that we write or follow references in.
var addOns = []groupTable{
	{CertManagerGroup, "certificates issuers", ""},
	{"monitoring.coreos.com", "podmonitors prometheusrules servicemonitors", ""},
}

var builtin = scopesOf(kubernetes, addOns)

func scopesOf(tables ...[]groupTable) map[Resource]Scope {
	scopes := map[Resource]Scope{}
	for _, table := range tables {
		for _, row := range table {
			for plural := range strings.FieldsSeq(row.namespaced) {
				scopes[Resource{row.group, plural}] = Namespaced
			}
			for plural := range strings.FieldsSeq(row.cluster) {
				scopes[Resource{row.group, plural}] = Cluster
			}
		}
	}
	return scopes
}

// IsBuiltin reports whether Kubernetes itself serves the kind's group.
func IsBuiltin(k object.GroupKind) bool {
	for _, row := range kubernetes {
		if row.group == k.Group {
			return true
		}
	}
	return false
}
