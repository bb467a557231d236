package plan_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// service is the input of a plan. Its sources lie in the namespace home, and are
// the ServiceAccount app, the Deployment app and the objects.
type service struct {
	// config is more lines of bundle-gen.yaml. Unless they set watch, the variable WATCH does.
	config string
	// container, pod and podMetadata are more fields of the Deployment. sidecar is its second container.
	container, pod, podMetadata, sidecar string
	objects                              []string
}

const controller = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: home},
 spec: {replicas: 2, selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}, %s},
  spec: {serviceAccountName: app, containers: [{name: manager, image: "example.com/app:1", %s}, %s], %s}}}}`

// try returns the plan, which is nil if the report has an error.
func (s service) try(t *testing.T) (*plan.Plan, *diag.Report) {
	t.Helper()
	if !strings.Contains(s.config, "watch:") {
		s.config += "\nwatch: {env: WATCH}"
	}
	docs := append(slices.Clone(s.objects),
		named("v1", "ServiceAccount", "home/app", ""), fmt.Sprintf(controller, s.podMetadata, s.container, s.sidecar, s.pod))
	head, err := config.Load(fixture.Folder(t, map[string]string{
		"app.yaml": "---\n" + strings.Join(docs, "\n---\n"),
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [app.yaml]}\n" +
			"controller: Deployment/app\ncertificates: none\n" + s.config + "\n",
	}), config.Overrides{})
	fixture.Must(t, err)
	report := new(diag.Report)
	objects, _ := manifests.Read(head, report)
	cfg, err := head.Complete(config.Found{})
	fixture.Must(t, err)
	fixture.Must(t, report.Err())
	b := bundle.Build(cfg, objects, nil, report)
	fixture.Must(t, report.Err())
	return plan.New(b, report), report
}

func (s service) plan(t *testing.T) *plan.Plan {
	t.Helper()
	p, report := s.try(t)
	fixture.Must(t, report.Err())
	return p
}

// with returns the service with more config.
func (s service) with(config string) service {
	s.config += "\n" + config
	return s
}

// Installs go into ops, which the sources do not name.
var (
	clusterWide = offer.Request{Namespace: "ops"}
	watchingOwn = watching()
)

func watching(namespaces ...string) offer.Request {
	return offer.Request{Scope: "namespace", Namespace: "ops", Watch: namespaces}
}

// installed returns the objects of an install. It checks that each one's patch leads to it, as kustomize needs.
func installed(t *testing.T, p *plan.Plan, request offer.Request) fixture.Install {
	t.Helper()
	in, err := p.Offer.Resolve(request)
	fixture.Must(t, err)
	instances, err := p.Instances(in)
	fixture.Must(t, err)
	var trees []*object.Node
	for _, instance := range instances {
		patched, err := instance.Patch.Apply(p.BaseTree(instance.Entry))
		fixture.Must(t, err)
		fixture.Equal(t, "what the patch gives", string(object.JSON(patched)), string(object.JSON(instance.Tree)))
		if slices.Contains(in.Parts, instance.Variant.Part) {
			trees = append(trees, instance.Tree)
		}
	}
	return parsed(t, trees...)
}

func parsed(t *testing.T, trees ...*object.Node) fixture.Install {
	t.Helper()
	text, err := object.Stream(trees)
	fixture.Must(t, err)
	return fixture.Parse(t, text)
}

// checkNotes holds the ids of the plan's notes on namespace scope against words.
func checkNotes(t *testing.T, p *plan.Plan, want string) {
	t.Helper()
	var ids []string
	for _, note := range p.ScopeNotes {
		ids = append(ids, note.ID)
	}
	slices.Sort(ids)
	fixture.Equal(t, "the notes", strings.Join(slices.Compact(ids), " "), want)
}

// checkRefusal wants an error at a line of the config that holds a text, or no error for an empty text.
func checkRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if want == "" {
		fixture.Must(t, err)
	} else if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "bundle-gen.yaml:") {
		t.Errorf("got %v, want an error at a line with %q", err, want)
	}
}

// named returns an object whose key is its name or namespace/name, with more fields.
func named(apiVersion, kind, key, fields string) string {
	metadata := "name: " + key
	if namespace, name, isNamespaced := strings.Cut(key, "/"); isNamespaced {
		metadata = "name: " + name + ", namespace: " + namespace
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s}, %s}", apiVersion, kind, metadata, fields)
}

func configMap(key string) string { return named("v1", "ConfigMap", key, "data: {k: v}") }

func headless(key string) string {
	return named("v1", "Service", key, "spec: {clusterIP: None, selector: {app: app}}")
}

func crd(plural, kind, scope string) string {
	return named("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural+".example.com", fmt.Sprintf(
		"spec: {group: example.com, scope: %s, names: {kind: %s, plural: %s}, versions: [{name: v1, served: true, storage: true}]}",
		scope, kind, plural))
}

// ofRBAC returns a Role or a RoleBinding, or the cluster's kind of it for a key without a namespace.
func ofRBAC(kind, key, fields string) string {
	if !strings.Contains(key, "/") {
		kind = "Cluster" + kind
	}
	return named("rbac.authorization.k8s.io/v1", kind, key, fields)
}

// rule reads resource[.group]:verb,verb. Without verbs it gives get.
func rule(text string) string {
	resource, verbs, hasVerbs := strings.Cut(text, ":")
	if !hasVerbs {
		verbs = "get"
	}
	if strings.HasPrefix(resource, "/") {
		return fmt.Sprintf("{nonResourceURLs: [%q], verbs: [%s]}", resource, verbs)
	}
	plural, group, _ := strings.Cut(resource, ".")
	return fmt.Sprintf("{apiGroups: [%q], resources: [%q], verbs: [%s]}", group, plural, verbs)
}

func rules(texts string) string {
	var all []string
	for text := range strings.FieldsSeq(texts) {
		all = append(all, rule(text))
	}
	return "rules: [" + strings.Join(all, ", ") + "]"
}

func role(key, texts string) string { return ofRBAC("Role", key, rules(texts)) }

// Subjects.
const (
	us       = "{kind: ServiceAccount, name: app, namespace: home}"
	auditors = "{kind: Group, name: auditors}"
)

func binding(key, roleRef string, subjects ...string) string {
	kind, name, _ := strings.Cut(roleRef, "/")
	return ofRBAC("RoleBinding", key,
		fmt.Sprintf("roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %q}, subjects: [%s]",
			kind, name, strings.Join(subjects, ", ")))
}

// holding returns a service whose account holds the ClusterRole app cluster-wide.
func holding(texts string, objects ...string) service {
	return service{objects: append(objects, role("app", texts), binding("app", "ClusterRole/app", us))}
}

// ruleTexts prints rules as rule reads them, with their resourceNames in brackets.
func ruleTexts(granted []rbacv1.PolicyRule) string {
	var texts []string
	for _, r := range granted {
		var suffix string
		if len(r.ResourceNames) > 0 {
			suffix = fmt.Sprint(r.ResourceNames)
		}
		if verbs := strings.Join(slices.Sorted(slices.Values(r.Verbs)), ","); verbs != "get" {
			suffix += ":" + verbs
		}
		for _, url := range r.NonResourceURLs {
			texts = append(texts, url+suffix)
		}
		for _, group := range r.APIGroups {
			for _, resource := range r.Resources {
				texts = append(texts, strings.TrimSuffix(resource+"."+group, ".")+suffix)
			}
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

// held is the account's rules by namespace. The key * has those that hold cluster-wide.
type held map[string]string

func heldIn(t *testing.T, install fixture.Install) held {
	t.Helper()
	all := held{"*": ruleTexts(install.Rules(t, "app", ""))}
	for _, o := range install.OfKind("RoleBinding") {
		all[o.GetNamespace()] = ruleTexts(install.Without("ClusterRoleBinding").Rules(t, "app", o.GetNamespace()))
	}
	maps.DeleteFunc(all, func(_, texts string) bool { return texts == "" })
	return all
}

// settingsOf lists each container's name, arguments and variables. A field of the pod stands in angle brackets.
func settingsOf(t *testing.T, deployment fixture.Object) string {
	t.Helper()
	var words []string
	pod := fixture.As[appsv1.Deployment](t, deployment).Spec.Template
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		words = append(append(words, c.Name+":"), c.Args...)
		for _, v := range c.Env {
			if v.ValueFrom != nil && v.ValueFrom.FieldRef != nil {
				v.Value = "<" + v.ValueFrom.FieldRef.FieldPath + ">"
			}
			words = append(words, v.Name+"="+v.Value)
		}
	}
	return strings.Join(words, " ")
}
