// Package addons stands in for what a cluster has beside its API server: the parts of the
// controller manager that an install relies on, cert-manager, and the CRDs of common add-ons.
// Nothing here runs by itself. Each function brings the cluster up to date once.
package addons

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// Namespace makes a namespace with what the controller manager puts into each, unless they exist.
func Namespace(ctx context.Context, c *kubeapi.Client, name string, labels map[string]string) error {
	namespace := corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
	if err := ensure(kubeapi.Namespaces.Create(ctx, c, "", &namespace)); err != nil {
		return err
	}
	account := corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	if err := ensure(kubeapi.ServiceAccounts.Create(ctx, c, name, &account)); err != nil {
		return err
	}
	authority := corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "kube-root-ca.crt"},
		Data:       map[string]string{"ca.crt": string(c.Config.CAData)},
	}
	return ensure(kubeapi.ConfigMaps.Create(ctx, c, name, &authority))
}

// ensure takes the result of a Create, for which an object that exists is as good.
func ensure[T any](_ *T, err error) error {
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// Aggregate fills in the rules of aggregated ClusterRoles, such as admin.
func Aggregate(ctx context.Context, c *kubeapi.Client) error {
	roles, err := kubeapi.ClusterRoles.List(ctx, c, "")
	if err != nil {
		return err
	}
	for _, role := range roles {
		if role.AggregationRule == nil {
			continue
		}
		rules := gathered(role, roles, map[string]bool{})
		if equality.Semantic.DeepEqual(rules, role.Rules) {
			continue
		}
		step := kubeapi.Operation{Op: "add", Path: "/rules", Value: rules}
		if err := kubeapi.ClusterRoles.Patch(ctx, c, "", role.Name, step); err != nil {
			return err
		}
	}
	return nil
}

// gathered returns a role's own rules, or those of the roles that it selects. seen stops a loop.
func gathered(role rbacv1.ClusterRole, all []rbacv1.ClusterRole, seen map[string]bool) []rbacv1.PolicyRule {
	seen[role.Name] = true
	if role.AggregationRule == nil {
		return role.Rules
	}
	rules := []rbacv1.PolicyRule{}
	for _, member := range all {
		selects := func(written metav1.LabelSelector) bool {
			selector, err := metav1.LabelSelectorAsSelector(&written)
			return err == nil && selector.Matches(labels.Set(member.Labels))
		}
		if !seen[member.Name] && slices.ContainsFunc(role.AggregationRule.ClusterRoleSelectors, selects) {
			rules = append(rules, gathered(member, all, seen)...)
		}
	}
	return rules
}
