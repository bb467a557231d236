// Package resource holds the controller's rules.
package resource

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;patch
// +kubebuilder:rbac:groups=s3.services.k8s.aws,resources=buckets,verbs=get;list;update;watch
// +kubebuilder:rbac:groups=services.k8s.aws,resources=iamroleselectors,verbs=list;watch
