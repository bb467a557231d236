package kinds

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// groupTable has a group's resources by their scope, with spaces between them.
type groupTable struct{ group, namespaced, cluster string }

// kubernetes lists what Kubernetes serves, and the resources that exist only in
// RBAC rules (users, signers). Tests hold it against k8s.io/api and discovery.
var kubernetes = []groupTable{
	{"", "bindings configmaps endpoints events limitranges persistentvolumeclaims pods podtemplates " +
		"replicationcontrollers resourcequotas secrets serviceaccounts services",
		"componentstatuses groups namespaces nodes persistentvolumes users"},
	{AdmissionGroup, "", "mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations " +
		"validatingadmissionpolicies validatingadmissionpolicybindings validatingwebhookconfigurations"},
	{"apiextensions.k8s.io", "", "customresourcedefinitions"},
	{"apiregistration.k8s.io", "", "apiservices"},
	{"apps", "controllerrevisions daemonsets deployments replicasets statefulsets", ""},
	{"authentication.k8s.io", "", "selfsubjectreviews tokenreviews uids userextras"},
	{"authorization.k8s.io", "localsubjectaccessreviews",
		"selfsubjectaccessreviews selfsubjectrulesreviews subjectaccessreviews"},
	{"autoscaling", "horizontalpodautoscalers", ""},
	{"batch", "cronjobs jobs", ""},
	{"certificates.k8s.io", "podcertificaterequests", "certificatesigningrequests clustertrustbundles signers"},
	{"coordination.k8s.io", "leasecandidates leases", ""},
	{"discovery.k8s.io", "endpointslices", ""},
	{"events.k8s.io", "events", ""},
	{"extensions", "daemonsets deployments ingresses networkpolicies podsecuritypolicies replicasets", ""},
	{"flowcontrol.apiserver.k8s.io", "", "flowschemas prioritylevelconfigurations"},
	{"internal.apiserver.k8s.io", "", "storageversions"},
	{"lifecycle.k8s.io", "evictionrequests evictions", ""},
	{"metrics.k8s.io", "pods", "nodes"},
	{"networking.k8s.io", "ingresses networkpolicies", "ingressclasses ipaddresses servicecidrs"},
	{"node.k8s.io", "", "runtimeclasses"},
	// A Role could grant `use` of a pod security policy, so it counts as namespaced.
	{"policy", "poddisruptionbudgets podsecuritypolicies", ""},
	{RBACGroup, "rolebindings roles", "clusterrolebindings clusterroles"},
	{"resource.k8s.io", "resourceclaims resourceclaimtemplates",
		"deviceclasses devicetaintrules resourcepoolstatusrequests resourceslices"},
	{"scheduling.k8s.io", "compositepodgroups podgroups workloads", "priorityclasses"},
	{"storage.k8s.io", "csistoragecapacities",
		"csidrivers csinodes storageclasses volumeattachments volumeattributesclasses"},
	{"storagemigration.k8s.io", "", "storageversionmigrations"},
}

// addOns are the kinds beyond Kubernetes that we write, follow references in,
// or give rights of their own.
var addOns = []groupTable{
	{CertManagerGroup, "certificates issuers", ""},
	{"monitoring.coreos.com", "podmonitors prometheusrules servicemonitors", ""},
	{SecurityConstraints.Group, "", SecurityConstraints.Plural},
}

// The kinds of a validating admission policy.
var (
	ValidatingPolicy        = kind(AdmissionGroup, "ValidatingAdmissionPolicy")
	ValidatingPolicyBinding = kind(AdmissionGroup, "ValidatingAdmissionPolicyBinding")
)

// SecurityConstraints are OpenShift's. It admits a pod whose account may `use` one.
var SecurityConstraints = Resource{"security.openshift.io", "securitycontextconstraints"}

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

// BuiltinGroups lists the API groups of Kubernetes itself.
func BuiltinGroups() []string {
	var groups []string
	for _, row := range kubernetes {
		groups = append(groups, row.group)
	}
	return groups
}

// BuiltinResources lists the resources of Kubernetes itself, in a fixed order.
func BuiltinResources() []Resource {
	var resources []Resource
	for _, row := range kubernetes {
		for plural := range strings.FieldsSeq(row.namespaced + " " + row.cluster) {
			resources = append(resources, Resource{row.group, plural})
		}
	}
	return resources
}
