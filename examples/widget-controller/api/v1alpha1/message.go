package v1alpha1

import (
	"fmt"
	"strings"
)

// Message fills in the greeting.
func (w *Widget) Message() (string, error) {
	message := strings.ReplaceAll(w.Spec.Greeting, "{{ .Name }}", w.Name)
	if strings.Contains(message, "{{") {
		return "", fmt.Errorf("the greeting %q has a placeholder other than {{ .Name }}", w.Spec.Greeting)
	}
	return message, nil
}
