// Package resource holds the controller's rules.
package resource

// +kubebuilder:rbac:groups=pantry.services.k8s.aws,resources=jars;jarracks,verbs=get;list;watch;update
// +kubebuilder:rbac:groups=cellar.services.k8s.aws,resources=barrels,verbs=get;list
// +kubebuilder:rbac:groups=services.k8s.aws,resources=iamroleselectors,verbs=get;list;watch;update
// +kubebuilder:rbac:groups="",resources=namespaces;secrets,verbs=get;list;watch
