package bundle

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// checkObjects refuses what the API server would, as far as the later stages
// rely on it.
func (b *builder) checkObjects() {
	if len(b.Objects) > manifests.MaxObjects {
		b.report.Errorf(b.Objects[manifests.MaxObjects].Pos, "with this, the sources are %w of %d objects; name fewer", object.ErrLimit, manifests.MaxObjects)
		return
	}
	for _, o := range b.Objects {
		kind := o.ID().GroupKind
		if !b.checkFields(o) {
			continue
		}
		if !b.checkShape(o, object.Path{"metadata"}, new(metav1.ObjectMeta)) || !b.checkName(o) {
			continue
		}
		if shape, ok := kinds.Shapes[kind]; ok && !b.checkShape(o, nil, reflect.New(shape).Interface()) {
			continue
		}
		vet.Report(o, vet.References(o.Root), b.report)
		if hook := object.Text(o.Root, "metadata", "annotations", "helm.sh/hook"); hook != "" {
			b.report.Notef(o.Pos, "%s is a Helm hook (%s): only the chart runs it as one, and a pre-install hook runs before its ServiceAccount exists; remove the annotation with `patches:`, or the object", o.ID(), hook)
		}
		switch {
		case kinds.PodSpec(kind) != nil:
			b.checkPod(o)
		case kinds.IsRole(kind):
			b.checkRules(o)
			o.Origins = OriginsOf(o)
		case kinds.IsBinding(kind):
			b.checkRoleRef(o)
		case kind == olmrules.CSV:
			b.report.Errorf(o.Pos, "this is part of an OLM bundle; name the bundle's folder under sources.olm instead")
		case kind == kinds.CRD:
			b.checkCRD(o)
		}
	}
}

func (b *builder) checkFields(o *object.Object) bool {
	var problems []vet.Problem
	for _, problem := range vet.Fields(o.Root) {
		if problem.Unknown && b.rechecking {
			b.report.Notef(o.Pos, "%s now has an %s", o.ID(), problem.Text)
		} else {
			problems = append(problems, problem)
		}
	}
	return vet.Report(o, problems, b.report)
}

func (b *builder) checkShape(o *object.Object, path object.Path, into any) bool {
	err := object.Decode(object.Get(o.Root, path...), into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		path = path.At(strings.FieldsFunc(mismatch.Field, func(r rune) bool { return r == '.' })...)
		advice := "fix its form"
		if mismatch.Type.Kind() == reflect.String {
			advice = "quote it if it is text"
		}
		b.report.Errorf(o.PosOf(path...), "%s: %s holds a value of the wrong type (%s); %s", o.ID(), strings.Join(path, "."), mismatch.Value, advice)
	} else if err != nil {
		b.report.Errorf(o.Pos, "%s: %w", o.ID(), err)
	}
	return err == nil
}

func (b *builder) checkName(o *object.Object) bool {
	id := o.ID()
	var problem string
	switch {
	case id.Name == "":
		b.report.Errorf(o.Pos, "this %s has no metadata.name; give it one", id.Kind)
		return false
	case id.Namespace != "" && !offer.IsLabel(id.Namespace):
		b.report.Errorf(o.PosOf("metadata", "namespace"), offer.BadNamespace, id.Namespace)
		return false
	case id.GroupKind == kinds.Service || id.GroupKind == kinds.Namespace:
		if !offer.IsLabel(id.Name) {
			problem = offer.LabelRule
		}
	case id.Group == kinds.RBACGroup || !kinds.IsBuiltin(id.GroupKind) || id.Group == "certificates.k8s.io":
		if strings.ContainsAny(id.Name, "/%") || id.Name == "." || id.Name == ".." {
			problem = `it cannot hold "/" or "%", or be "." or ".."`
		}
	case len(validation.IsDNS1123Subdomain(id.Name)) > 0:
		problem = `it must be at most 253 lower-case letters, digits, "-" and ".", and start and end with a letter or digit`
	}
	if problem != "" {
		b.report.Errorf(o.PosOf("metadata", "name"), "invalid name %q for a %s: %s", id.Name, id.Kind, problem)
	}
	return problem == ""
}

func (b *builder) checkPod(o *object.Object) {
	path := kinds.PodSpec(o.ID().GroupKind)
	var pod corev1.PodSpec
	if !b.checkShape(o, path, &pod) {
		return
	}
	unnamed := func(c corev1.Container) bool {
		return c.Name == "" || slices.ContainsFunc(c.Env, func(env corev1.EnvVar) bool { return env.Name == "" })
	}
	if len(pod.Containers) == 0 || slices.ContainsFunc(slices.Concat(pod.Containers, pod.InitContainers), unnamed) {
		b.report.Errorf(o.Pos, "%s needs at least one container, and a name for each and for each of its variables; if it is a patch, list its kustomization instead", o.ID())
	}
}

func (b *builder) checkRules(o *object.Object) {
	keys := []string{"apiGroups", "resources", "resourceNames", "nonResourceURLs", "verbs"}
	for i, rule := range rbac.Of(o) {
		// Reading past a mistyped resourceNames would widen the rule.
		at := object.Path{"rules"}.Index(i)
		for key := range object.Fields(o.Root, at...) {
			if !slices.Contains(keys, key) {
				b.report.Errorf(o.PosOf(at.At(key)...), "%s: unknown key %q in a rule%s", o.ID(), key, diag.Suggest(key, keys))
			}
		}
		resources, urls := len(rule.APIGroups) > 0 && len(rule.Resources) > 0, len(rule.NonResourceURLs) > 0
		if len(rule.Verbs) == 0 || resources == urls {
			b.report.Errorf(o.PosOf(at...), "%s: a rule needs verbs, and either apiGroups with resources or nonResourceURLs", o.ID())
		}
	}
}

func (b *builder) checkRoleRef(o *object.Object) {
	kind := object.Text(o.Root, "roleRef", "kind")
	if object.Text(o.Root, "roleRef", "name") == "" || kind != "ClusterRole" && (kind != "Role" || o.Is(kinds.ClusterRoleBinding)) {
		b.report.Errorf(o.PosOf("roleRef"), "%s: roleRef needs a name, and the kind ClusterRole or, in a RoleBinding, Role", o.ID())
	}
}

func (b *builder) checkCRD(o *object.Object) {
	spec := object.Get(o.Root, "spec")
	scopes := []kinds.Scope{kinds.Namespaced, kinds.Cluster}
	switch scope := object.Text(spec, "scope"); {
	case object.Text(spec, "names", "kind") == "" || o.Name() != object.Text(spec, "names", "plural")+"."+object.Text(spec, "group"):
		b.report.Errorf(o.Pos, "%s needs spec.names.kind, and a name that is its plural and group; if it is a patch, list its kustomization instead", o.ID())
	case !slices.Contains(scopes, kinds.Scope(scope)):
		b.report.Errorf(o.PosOf("spec", "scope"), "%s: invalid scope %q%s", o.ID(), scope, diag.Suggest(scope, scopes))
	}
}

// Problems returns why the API server would refuse an object's form, with their places.
func Problems(o *object.Object) []error {
	var report diag.Report
	probe := *o
	if (&builder{Bundle: &Bundle{Objects: []*object.Object{&probe}}, report: &report}).checkObjects(); !report.Failed() {
		checkImages(o, &report)
		vet.Report(o, vet.Repeats(o.Root), &report)
	}
	return report.Errors()
}
