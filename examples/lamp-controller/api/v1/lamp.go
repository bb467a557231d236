// Package v1 holds the Lamp API.
//
// +groupName=lamps.example.com
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object paths=.

// GroupVersion is the API's group and version.
var GroupVersion = schema.GroupVersion{Group: "lamps.example.com", Version: "v1"}

// Lamp is a light that the controller switches on.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Lamp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Light `json:"spec"`
	Status Light `json:"status,omitempty"`
}

// Light is how a lamp shines, or should.
type Light struct {
	// Colour is any but black.
	Colour string `json:"colour,omitempty"`
}

// LampList is a list of Lamps.
//
// +kubebuilder:object:root=true
type LampList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Lamp `json:"items"`
}
