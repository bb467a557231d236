package main

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	lampv1 "github.com/bundle-gen/bundle-gen/examples/lamp-controller/api/v1"
)

// +kubebuilder:rbac:groups=lamps.example.com,resources=lamps,verbs=get;list;watch
// +kubebuilder:rbac:groups=lamps.example.com,resources=lamps/status,verbs=update

// lighter gives each Lamp the colour that it asks for.
type lighter struct{ client.Client }

func (l lighter) Reconcile(ctx context.Context, lamp *lampv1.Lamp) (ctrl.Result, error) {
	if lamp.Status == lamp.Spec {
		return ctrl.Result{}, nil
	}
	lamp.Status = lamp.Spec
	return ctrl.Result{}, l.Status().Update(ctx, lamp)
}

// +kubebuilder:webhook:name=colour.lamps.example.com,path=/validate-lamps-example-com-v1-lamp,mutating=false,failurePolicy=fail,sideEffects=None,groups=lamps.example.com,resources=lamps,versions=v1,verbs=create;update,admissionReviewVersions=v1

// colourCheck refuses a Lamp that would give no light.
type colourCheck struct{}

func (colourCheck) ValidateCreate(_ context.Context, lamp *lampv1.Lamp) (admission.Warnings, error) {
	if lamp.Spec.Colour == "black" {
		return nil, errors.New("a lamp cannot shine black")
	}
	return nil, nil
}

func (c colourCheck) ValidateUpdate(ctx context.Context, _, lamp *lampv1.Lamp) (admission.Warnings, error) {
	return c.ValidateCreate(ctx, lamp)
}

func (colourCheck) ValidateDelete(context.Context, *lampv1.Lamp) (admission.Warnings, error) {
	return nil, nil
}
