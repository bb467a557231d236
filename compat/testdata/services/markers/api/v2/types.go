// +groupName=loom.example.com
package v2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cloth is woven from yarns.
type Cloth struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Yarns []string `json:"yarns,omitempty"`
}
