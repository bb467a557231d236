// Package v1alpha1 is the API of a made-up service.
// +groupName=pantry.services.k8s.aws
package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Jar holds something.
// +kubebuilder:object:root=true
type Jar struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Litres            float64 `json:"litres,omitempty"`
}

// JarRack comes after Jar by its kind, and before it by its plural.
// +kubebuilder:object:root=true
type JarRack struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}
