package object

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Labels returns metadata.labels.
func (o *Object) Labels() map[string]string { return TextMap(o.Root, "metadata", "labels") }

// Selects reports whether a plain selector, as a Service has one, selects
// something with the labels. One without labels selects nothing.
func Selects(selector, set map[string]string) bool {
	return len(selector) > 0 && labels.SelectorFromValidatedSet(selector).Matches(labels.Set(set))
}

// LabelSelector reads a selector that has matchLabels and matchExpressions.
func LabelSelector(n *Node) (labels.Selector, error) {
	var spec metav1.LabelSelector
	if err := Decode(n, &spec); err != nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(&spec)
}
