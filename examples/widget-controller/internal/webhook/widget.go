// Package webhook validates Widgets.
package webhook

import (
	"context"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/bundle-gen/bundle-gen/examples/widget-controller/api/v1alpha1"
)

// +kubebuilder:webhook:name=vwidget.widgets.example.com,path=/validate-widgets-example-com-v1alpha1-widget,mutating=false,failurePolicy=fail,sideEffects=None,groups=widgets.example.com,resources=widgets,verbs=create;update,versions=v1alpha1,admissionReviewVersions=v1

// Validator refuses a Widget whose greeting cannot be filled in.
type Validator struct {
	// Namespace is the install's, so that a refusal says which install made it.
	Namespace string
}

// Register adds the webhook to the manager.
func (v Validator) Register(manager ctrl.Manager) error {
	return ctrl.NewWebhookManagedBy(manager, &v1alpha1.Widget{}).WithValidator(v).Complete()
}

// ValidateCreate checks a new Widget.
func (v Validator) ValidateCreate(_ context.Context, widget *v1alpha1.Widget) (admission.Warnings, error) {
	if _, err := widget.Message(); err != nil {
		return nil, fmt.Errorf("refused by the controller in %s: %w", v.Namespace, err)
	}
	return nil, nil
}

// ValidateUpdate checks a changed Widget.
func (v Validator) ValidateUpdate(ctx context.Context, _, widget *v1alpha1.Widget) (admission.Warnings, error) {
	return v.ValidateCreate(ctx, widget)
}

// ValidateDelete allows every deletion.
func (Validator) ValidateDelete(context.Context, *v1alpha1.Widget) (admission.Warnings, error) {
	return nil, nil
}
