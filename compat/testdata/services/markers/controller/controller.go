package controller

// +kubebuilder:rbac:groups=loom.example.com,resources=cloths;patterns,verbs=get;list;watch
// +kubebuilder:rbac:groups=loom.example.com,resources=cloths/status;patterns/status,verbs=update
// +kubebuilder:rbac:groups=core,namespace=shared,resources=configmaps,verbs=get
// +kubebuilder:webhook:name=mcloth.loom.example.com,path=/mutate,mutating=true,failurePolicy=ignore,sideEffects=None,groups=loom.example.com,resources=cloths;patterns,verbs=create,versions=v1,admissionReviewVersions=v1

// Reconcile stands for the controller.
func Reconcile() {}
