package verify

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// lender gives the controller each right that it was refused, once that is on record. The controller
// then comes to its next need, and one run shows all verbs of a marker instead of the first.
type lender struct {
	lent map[Right]bool
	// isOwed is set if the process was lent something since it started.
	isOwed   bool
	restarts int
}

// mostRestarts bounds a run with a controller that ends over each right in turn.
const mostRestarts = 20

func userOf(account rbac.Subject) string {
	return "system:serviceaccount:" + account.Namespace + ":" + account.Name
}

func (w *watch) lend(ctx context.Context) error {
	for _, r := range w.requests {
		if r.denial == "" || w.lender.lent[r.Right] || !w.judge.isCuredByRight(&w.observation, r) {
			continue
		}
		if w.lender.lent == nil {
			w.lender.lent = map[Right]bool{}
		}
		w.lender.lent[r.Right] = true
		w.lender.isOwed = true

		place := ""
		if w.isNamespaced(r.Right) && r.Namespace != "" {
			place = r.Namespace
			if addons.Namespace(ctx, w.plane.Client, place, nil) != nil {
				continue // that is no name for a namespace
			}
		}
		if err := w.plane.Grant(ctx, userOf(w.account), place, wantedFor(r)...); err != nil {
			return err
		}
		if err := w.plane.AwaitRBAC(ctx); err != nil {
			return err
		}
		w.tell(w.describe(r))
	}
	return nil
}

// restart starts a process anew that may have ended for want of a right, as its kubelet would.
func (w *watch) restart(ctx context.Context) (restarted bool, err error) {
	if !w.lender.isOwed || w.lender.restarts == mostRestarts {
		return false, nil
	}
	w.lender.isOwed = false
	w.lender.restarts++

	// The new process would wait for the old one's lease to run out.
	leases, err := kubeapi.Leases.List(ctx, w.plane.Client, w.pod.Namespace)
	if err != nil {
		return false, err
	}
	for _, lease := range leases {
		if err := kubeapi.Leases.Delete(ctx, w.plane.Client, lease.Namespace, lease.Name); err != nil {
			return false, err
		}
	}
	w.tell("it was restarted")
	return true, w.container.Restart()
}

// learnScope asks the API server about a resource of which the plan may know nothing.
func (w *watch) learnScope(ctx context.Context, event auditv1.Event) error {
	ref := event.ObjectRef
	if ref == nil {
		return nil
	}
	resource := kinds.Resource{Group: ref.APIGroup, Plural: ref.Resource}
	if _, wasAsked := w.isClusterScoped[resource]; wasAsked || w.planned.Catalog.Scope(resource) != kinds.Unknown {
		return nil
	}
	all, err := w.plane.Served(ctx, schema.GroupVersion{Group: ref.APIGroup, Version: ref.APIVersion})
	w.isClusterScoped[resource] = slices.ContainsFunc(all, func(each metav1.APIResource) bool {
		return each.Name == resource.Plural && !each.Namespaced
	})
	return err
}
