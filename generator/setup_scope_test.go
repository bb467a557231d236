package generator_test

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	everyMode = "installModes: [AllNamespaces, OwnNamespace, SingleNamespace, MultiNamespace]\n"
	watchFlag = "watch: {flag: --watch}\n"

	ownCertificate = "webhooks: {existingSecret: mine, caBundle: '-----BEGIN CERTIFICATE-----'}"

	guardService = "{apiVersion: v1, kind: Service, metadata: {name: app-hooks, namespace: home}, " +
		"spec: {selector: {app: app}, ports: [{port: 443, targetPort: 9443}]}}"
	guardHooks = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: app}, webhooks: [
  {name: first.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: app-hooks, namespace: home}},
   rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]},
  {name: second.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: app-hooks, namespace: home}},
   rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]}]}`
)

// guarded is a controller with rights in both tiers, and two webhooks.
func guarded(container string) []string {
	rights := granted(rule("", "configmaps", "get list watch"), rule("", "nodes", "get"))
	return list(deployment("app", container), rights, guardService, guardHooks)
}

func podOf(t fixture.T, install fixture.Install) corev1.PodSpec {
	t.Helper()
	return fixture.As[appsv1.Deployment](t, install.Get(t, "Deployment/ops/app")).Spec.Template.Spec
}

func containerOf(t fixture.T, install fixture.Install, name string) corev1.Container {
	t.Helper()
	for _, c := range podOf(t, install).Containers {
		if c.Name == name {
			return c
		}
	}
	t.Fatalf("the controller's pod has no container %s", name)
	return corev1.Container{}
}

func hooksOf(t fixture.T, install fixture.Install) []admissionv1.ValidatingWebhook {
	t.Helper()
	var hooks []admissionv1.ValidatingWebhook
	for _, o := range install.OfKind("ValidatingWebhookConfiguration") {
		hooks = append(hooks, fixture.As[admissionv1.ValidatingWebhookConfiguration](t, o).Webhooks...)
	}
	return hooks
}

// toldToWatch returns what the manager reads from WATCH and from each --watch, as a kubelet in ops would start it.
func toldToWatch(t fixture.T, install fixture.Install) []string {
	t.Helper()
	manager := containerOf(t, install, "manager")
	env := map[string]string{}
	for _, v := range manager.Env {
		env[v.Name] = v.Value
		if v.ValueFrom != nil && v.ValueFrom.FieldRef != nil && v.ValueFrom.FieldRef.FieldPath == "metadata.namespace" {
			env[v.Name] = "ops"
		}
	}
	var told []string
	if value, isSet := env["WATCH"]; isSet {
		told = append(told, value)
	}
	for i, arg := range manager.Args {
		value, isFlag := strings.CutPrefix(arg, "--watch=")
		if arg == "--watch" {
			value, isFlag = manager.Args[i+1], true
		}
		if name, isVariable := strings.CutPrefix(value, "$("); isVariable {
			value = env[strings.TrimSuffix(name, ")")]
		}
		if isFlag {
			told = append(told, value)
		}
	}
	return slices.Compact(told)
}

// holdsScope checks an install of a guarded controller in namespace scope: the controller is told
// just where it has rights, webhooks see only that, and no Role has a rule that cannot apply.
func holdsScope(t fixture.T, install fixture.Install, options generator.RenderOptions) {
	t.Helper()
	watched := options.WatchNamespaces
	if len(watched) == 0 {
		watched = list(options.Namespace)
	}
	fixture.Equal(t, "what the controller is told to watch", toldToWatch(t, install), list(strings.Join(watched, ",")))
	for _, namespace := range list("", "ops", "a", "b", "elsewhere") {
		canList := fixture.Can(install.Rules(t, "app", namespace), "list", "", "configmaps")
		fixture.Equal(t, fmt.Sprintf("whether it may list in %q", namespace), canList, slices.Contains(watched, namespace))
	}

	for _, hook := range hooksOf(t, install) {
		var limits []string
		if hook.NamespaceSelector != nil {
			for _, term := range hook.NamespaceSelector.MatchExpressions {
				if term.Key == corev1.LabelMetadataName && term.Operator == "In" {
					limits = append(limits, strings.Join(term.Values, ","))
				}
			}
		}
		if !slices.Contains(limits, strings.Join(watched, ",")) {
			t.Errorf("%s is limited to %q, not to %q", hook.Name, limits, watched)
		}
		for _, r := range hook.Rules {
			if r.Scope == nil || *r.Scope != admissionv1.NamespacedScope {
				t.Errorf("%s sees cluster-scoped %v", hook.Name, r.Resources)
			}
		}
	}

	for _, o := range install.OfKind("Role") {
		for _, r := range fixture.As[rbacv1.Role](t, o).Rules {
			if slices.Contains(r.Resources, "nodes") || len(r.NonResourceURLs) > 0 {
				t.Errorf("%s has a rule that cannot apply: %v", fixture.Key(o), r)
			}
		}
	}
}

// grantsNoMore checks that namespace scope gives the controller nothing that cluster scope does not.
func grantsNoMore(t fixture.T, narrow, wide fixture.Install) {
	t.Helper()
	for _, namespace := range list("", "ops", "a", "b", "elsewhere") {
		for _, extra := range fixture.Beyond(narrow.Rules(t, "app", namespace), wide.Rules(t, "app", namespace)) {
			t.Errorf("namespace scope grants more than cluster scope in %q: %v", namespace, extra)
		}
	}
}
