package kubeapi

import (
	"context"
	"errors"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
)

func freshName() string { return FieldManager + "-" + rand.String(10) }

// Grant gives a user the rules in a namespace, or everywhere if that is "".
func (c *Client) Grant(ctx context.Context, user, namespace string, rules ...rbacv1.PolicyRule) error {
	named := metav1.ObjectMeta{Name: freshName()}
	if namespace == "" {
		_, err := ClusterRoles.Create(ctx, c, "", &rbacv1.ClusterRole{ObjectMeta: named, Rules: rules})
		return errors.Join(err, c.Bind(ctx, user, "", "ClusterRole", named.Name))
	}
	_, err := Roles.Create(ctx, c, namespace, &rbacv1.Role{ObjectMeta: named, Rules: rules})
	return errors.Join(err, c.Bind(ctx, user, namespace, "Role", named.Name))
}

// Bind gives a user a role in a namespace, or everywhere if that is "".
func (c *Client) Bind(ctx context.Context, user, namespace, kind, role string) error {
	named := metav1.ObjectMeta{Name: freshName()}
	ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: role}
	subjects := []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: user}}
	var err error
	if namespace == "" {
		binding := rbacv1.ClusterRoleBinding{ObjectMeta: named, RoleRef: ref, Subjects: subjects}
		_, err = ClusterRoleBindings.Create(ctx, c, "", &binding)
	} else {
		binding := rbacv1.RoleBinding{ObjectMeta: named, RoleRef: ref, Subjects: subjects}
		_, err = RoleBindings.Create(ctx, c, namespace, &binding)
	}
	return err
}

// AwaitRBAC waits until the authorizer knows every role and binding that exists now. It learns
// of each kind's objects in their order, so it is enough to wait for one more of each kind.
func (c *Client) AwaitRBAC(ctx context.Context) error {
	for _, namespace := range []string{"", metav1.NamespaceDefault} {
		user := freshName()
		rule := rbacv1.PolicyRule{Verbs: []string{"get"}, APIGroups: []string{""}, Resources: []string{user}}
		if err := c.Grant(ctx, user, namespace, rule); err != nil {
			return err
		}
		question := authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               user,
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "get", Resource: user, Namespace: namespace},
		}}
		err := Poll(ctx, func(ctx context.Context) (bool, error) {
			answer, err := AccessReviews.Create(ctx, c, "", &question)
			return err == nil && answer.Status.Allowed, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
