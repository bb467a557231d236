package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Widget publishes a greeting in a ConfigMap of the same name.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.message`
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WidgetSpec   `json:"spec"`
	Status WidgetStatus `json:"status,omitempty"`
}

// WidgetSpec is what a Widget should say.
type WidgetSpec struct {
	// Greeting is the text to publish. {{ .Name }} stands for the Widget's name.
	// +kubebuilder:validation:MaxLength=200
	Greeting string `json:"greeting"`
}

// WidgetStatus is what a Widget says.
type WidgetStatus struct {
	// Message is the greeting, filled in.
	Message string `json:"message,omitempty"`
	// Nodes is the size of the cluster. It is absent without cluster features.
	Nodes *int32 `json:"nodes,omitempty"`
}

// WidgetList is a list of Widgets.
//
// +kubebuilder:object:root=true
type WidgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Widget `json:"items"`
}
