package olm

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var podSpec = kinds.PodSpec(kinds.Deployment)

func (r *reader) addDeployments() {
	for i, entry := range object.Items(r.csv.Root, olmrules.Strategy.At("deployments")...) {
		name := object.Text(entry, "name")
		at := olmrules.Strategy.At("deployments").Index(i)
		if r.find(kinds.Deployment, name) != nil || !object.IsMap(object.Get(entry, podSpec...)) {
			r.report.Errorf(r.csv.PosOf(at...), "the Deployment %q needs a name of its own, and a pod template", name)
			continue
		}
		o := r.add(kinds.Deployment, name, at...)
		object.Set(o.Root, object.String(r.namespace), "metadata", "namespace")
		if labels := object.Get(entry, "label"); object.IsMap(labels) && len(labels.Content) > 0 {
			object.Set(o.Root, labels, "metadata", "labels")
		}
		object.Set(o.Root, object.Get(entry, "spec"), "spec")
		object.Set(o.Root, object.From(1), "spec", "revisionHistoryLimit")
		r.annotatePods(o)
		if i == 0 {
			r.settings.Watch.Env = watchVariable(o)
		}
	}
}

// watchVariable returns the variable by which a Deployment reads OLM's target namespaces, or "".
func watchVariable(deployment *object.Object) string {
	for _, container := range object.Items(deployment.Root, podSpec.At("containers")...) {
		for _, env := range object.Items(container, "env") {
			if object.Text(env, "valueFrom", "fieldRef", "fieldPath") == olmrules.FieldPath(olmrules.TargetNamespaces) {
				return object.Text(env, "name")
			}
		}
	}
	return ""
}

// annotatePods gives pods OLM's two annotations. OLM also copies all of the CSV's;
// only those that the pod reads are worth that.
func (r *reader) annotatePods(o *object.Object) {
	annotations := kinds.PodMetadata(kinds.Deployment).At("annotations")
	pod := string(object.JSON(object.Get(o.Root, podSpec...)))
	for key, value := range object.Fields(r.csv.Root, "metadata", "annotations") {
		if strings.Contains(pod, olmrules.FieldPath(key)) && object.Get(o.Root, annotations.At(key)...) == nil {
			object.Set(o.Root, object.Copy(value), annotations.At(key)...)
		}
	}
	object.Set(o.Root, object.String(""), annotations.At(olmrules.TargetNamespaces)...)
	object.Set(o.Root, object.String(r.namespace), annotations.At(olmrules.OperatorNamespace)...)
}

func (r *reader) addPermissions() {
	spec := r.spec.InstallStrategy.StrategySpec
	var promoted []string
	for i, p := range spec.Permissions {
		account := cmp.Or(p.ServiceAccountName, "default")
		at := olmrules.Strategy.At("permissions").Index(i)
		r.grant(account, "", p.Rules, config.NamespacedTier, at)
		if slices.Contains(r.settings.InstallModes, offer.AllNamespaces) && !slices.Contains(promoted, account) {
			// OLM adds this when it grants the permissions everywhere.
			r.grant(account, "-namespaces", []rbac.Rule{rbac.New("", "namespaces", rbac.Read)}, config.NoTier, at)
			promoted = append(promoted, account)
		}
	}
	for i, p := range spec.ClusterPermissions {
		at := olmrules.Strategy.At("clusterPermissions").Index(i)
		r.grant(cmp.Or(p.ServiceAccountName, "default"), "-cluster", p.Rules, config.ClusterTier, at)
	}
}

func (r *reader) grant(account, suffix string, granted []rbac.Rule, tier config.Tier, at object.Path) {
	stem := account + suffix
	if account == "default" {
		stem = r.settings.Name + suffix
	} else if r.find(kinds.ServiceAccount, account) == nil {
		r.add(kinds.ServiceAccount, account, at...)
	}
	if len(granted) == 0 {
		return
	}
	name := kinds.Free(stem, r.hasRBACNamed)
	written := rbac.Node(granted)
	for i, rule := range written.Content {
		if tier != config.NoTier { // that rule is OLM's, not the CSV's
			rule.Line = r.csv.PosOf(at.At("rules").Index(i)...).Line
		}
	}
	object.Set(r.add(kinds.ClusterRole, name, at...).Root, written, "rules")
	binding := r.add(kinds.ClusterRoleBinding, name, at...).Root
	role := rbacv1.RoleRef{APIGroup: kinds.RBACGroup, Kind: kinds.ClusterRole.Kind, Name: name}
	subject := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: account, Namespace: r.namespace}
	object.Set(binding, object.From(role), "roleRef")
	object.Set(binding, object.List(object.From(subject)), "subjects")
	r.settings.Tiers[name] = tier
}

func (r *reader) hasRBACNamed(name string) bool {
	return slices.ContainsFunc(r.objects, func(o *object.Object) bool {
		return o.ID().Group == kinds.RBACGroup && o.Name() == name
	})
}
