// Package v1alpha1 is the API of a made-up service.
// +groupName=s3.services.k8s.aws
package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BucketSpec has a float, which ACK allows.
type BucketSpec struct {
	Name   *string  `json:"name"`
	Litres *float64 `json:"litres,omitempty"`
}

// Bucket holds something.
// +kubebuilder:object:root=true
type Bucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              BucketSpec `json:"spec,omitempty"`
}
