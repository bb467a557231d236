// Package controller reconciles Widgets.
package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bundle-gen/bundle-gen/examples/widget-controller/api/v1alpha1"
)

// +kubebuilder:rbac:groups=widgets.example.com,resources=widgets,verbs=get;list;watch
// +kubebuilder:rbac:groups=widgets.example.com,resources=widgets/status;widgets/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;watch;create;update
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch

// Reconciler keeps each Widget's ConfigMap and status up to date.
type Reconciler struct {
	client.Client
	// CountNodes needs cluster-wide access, which a tenant's install lacks.
	CountNodes bool
}

// Register adds the reconciler to the manager.
func (r *Reconciler) Register(manager ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.Widget{}).
		Owns(&corev1.ConfigMap{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// Reconcile handles one Widget.
func (r *Reconciler) Reconcile(ctx context.Context, widget *v1alpha1.Widget) (ctrl.Result, error) {
	message, err := widget.Message()
	if err != nil {
		return ctrl.Result{}, reconcile.TerminalError(err)
	}
	published := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: widget.Name, Namespace: widget.Namespace}}
	if _, err := ctrl.CreateOrUpdate(ctx, r.Client, published, func() error {
		published.Data = map[string]string{"message": message}
		return ctrl.SetControllerReference(widget, published, r.Scheme())
	}); err != nil {
		return ctrl.Result{}, err
	}

	widget.Status = v1alpha1.WidgetStatus{Message: message}
	if r.CountNodes {
		var nodes corev1.NodeList
		if err := r.List(ctx, &nodes); err != nil {
			return ctrl.Result{}, err
		}
		widget.Status.Nodes = new(int32(len(nodes.Items)))
	}
	return ctrl.Result{}, r.Status().Update(ctx, widget)
}
