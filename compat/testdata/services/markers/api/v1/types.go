// +groupName=loom.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cloth is woven from threads.
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
type Cloth struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:default=2
	Threads int32 `json:"threads,omitempty"`
	// +kubebuilder:validation:Enum=on;off;"1.10"
	Dye string `json:"dye,omitempty"`
}

func (*Cloth) Hub() {}

// Pattern is shared by all namespaces.
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
type Pattern struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Density float64 `json:"density"`
}
