package kinds

import "strings"

// Spellings has the kinds of each group that we know in full: Kubernetes' own, and the add-ons'.
var Spellings = map[string][]string{
	"": strings.Fields(`ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim Pod
		PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount`),
	AdmissionGroup: strings.Fields(`MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
		ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`),
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"apps":                         {"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"},
	"autoscaling":                  {"HorizontalPodAutoscaler"},
	"batch":                        {"CronJob", "Job"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle", "PodCertificateRequest"},
	"coordination.k8s.io":          {"Lease", "LeaseCandidate"},
	"discovery.k8s.io":             {"EndpointSlice"},
	"events.k8s.io":                {"Event"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"IPAddress", "Ingress", "IngressClass", "NetworkPolicy", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodDisruptionBudget", "PodSecurityPolicy"},
	RBACGroup:                      {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
	"scheduling.k8s.io":            {"PriorityClass"},

	"extensions":      strings.Fields(`DaemonSet Deployment Ingress NetworkPolicy PodSecurityPolicy ReplicaSet`),
	"resource.k8s.io": strings.Fields(`DeviceClass DeviceTaintRule ResourceClaim ResourceClaimTemplate ResourceSlice`),
	"storage.k8s.io": strings.Fields(`CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment
		VolumeAttributesClass`),

	CertManagerGroup: {"Certificate", "CertificateRequest", "ClusterIssuer", "Issuer"},
	"monitoring.coreos.com": strings.Fields(`Alertmanager AlertmanagerConfig PodMonitor Probe Prometheus
		PrometheusAgent PrometheusRule ScrapeConfig ServiceMonitor ThanosRuler`),
}
