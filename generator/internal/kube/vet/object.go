package vet

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var (
	newField = diag.NewNote("patched-unknown-field",
		"A patch, a value or a template gives an object a field that its type lacks.",
		"check the field's spelling; one that is newer than bundle-gen is fine")
	helmHook = diag.NewNote("helm-hook", "An object of the sources is a Helm hook.",
		"remove the annotation or the object with `patches:`, unless only Helm and Argo CD install it")
)

// Object reports why the API server would refuse an object's form, as far as those who read it rely on that.
func Object(o *object.Object, report *diag.Report) {
	if Report(o, Fields(o.Root), report) {
		checkForm(o, report)
	}
}

// Changed is Object for one that the config made or changed at its Pos. A field
// that the type lacks gets only a note, since the user may know of a newer one.
func Changed(changed *object.Object, report *diag.Report) {
	o := &object.Object{Root: object.Copy(changed.Root), Pos: changed.Pos, Locate: changed.Locate}
	object.Delete(o.Root, "metadata", "namespace") // it is the install's to choose
	object.Walk(o.Root, func(_ object.Path, n *object.Node) bool {
		n.Line = 0 // the lines are those of another file
		return true
	})

	var problems []Problem
	for _, problem := range Fields(o.Root) {
		if problem.Unknown {
			report.Note(newField.At(o.Pos, "%s now has an %s", o.ID(), problem.Text).On(o.ID().Label()))
		} else {
			problems = append(problems, problem)
		}
	}
	if Report(o, problems, report) {
		checkForm(o, report)
	}
	if !report.Failed() {
		ImagesGiven(o, report)
	}
}

// Errors returns all reasons for which the API server would refuse an object that is to be applied as it is.
func Errors(o *object.Object) []error {
	var report diag.Report
	Object(o, &report)
	if !report.Failed() {
		ImagesGiven(o, &report)
		Report(o, Repeats(o.Root), &report)
		Report(o, Choices(o.Root), &report)
	}
	return report.Errors()
}

func checkForm(o *object.Object, report *diag.Report) {
	kind := o.ID().GroupKind
	if !hasShape(o, object.Path{"metadata"}, new(metav1.ObjectMeta), report) || !hasName(o, report) {
		return
	}
	if shape, known := kinds.Shapes[kind]; known && !hasShape(o, nil, reflect.New(shape).Interface(), report) {
		return
	}
	Report(o, References(o.Root), report)
	if hook := object.Text(o.Root, "metadata", "annotations", "helm.sh/hook"); hook != "" {
		const message = "%s is a Helm hook (%s): Helm and Argo CD run it as one unless it contains users' data, " +
			"kubectl and OLM never do, and a pre-install hook runs before its ServiceAccount exists"
		report.Note(helmHook.At(o.Pos, message, o.ID(), hook).
			On(o.ID().Label()).
			Advise("remove the annotation with `patches:`, or the object"))
	}
	switch {
	case workload.Is(kind):
		checkPod(o, report)
	case kinds.IsRole(kind):
		checkRules(o, report)
	case kinds.IsBinding(kind):
		checkRoleRef(o, report)
	case kind == olmrules.CSV:
		report.Errorf(o.Pos, "this is part of an OLM bundle; name the bundle's folder under sources.olm instead")
	case kind == kinds.CRD:
		CRDNames(o, report)
	}
}

func hasName(o *object.Object, report *diag.Report) bool {
	switch id := o.ID(); {
	case id.Name == "":
		report.Errorf(o.Pos, "this %s has no metadata.name; give it one", id.Kind)
	case id.Namespace != "" && !kinds.IsLabel(id.Namespace):
		report.Errorf(o.PosOf("metadata", "namespace"), "invalid namespace %q: %s", id.Namespace, kinds.LabelRule)
	case brokenNameRule(id) != "":
		report.Errorf(o.PosOf("metadata", "name"),
			"invalid name %q for this %s: %s", id.Name, id.Kind, brokenNameRule(id))
	default:
		return true
	}
	return false
}

// brokenNameRule returns the rule of its kind that a name breaks, or "".
func brokenNameRule(id object.ID) string {
	switch {
	case id.GroupKind == kinds.Service || id.GroupKind == kinds.Namespace:
		if !kinds.IsLabel(id.Name) {
			return kinds.LabelRule
		}
	case id.Group == kinds.RBACGroup || !kinds.IsBuiltin(id.GroupKind) || id.Group == "certificates.k8s.io":
		if strings.ContainsAny(id.Name, "/%") || id.Name == "." || id.Name == ".." {
			return `it cannot contain "/" or "%", or be "." or ".."`
		}
	case len(validation.IsDNS1123Subdomain(id.Name)) > 0:
		return `it must be at most 253 lower-case letters, digits, "-" and ".", and start and end with a letter or digit`
	}
	return ""
}

const perhapsPatch = "if it is a patch, list its kustomization instead"

func checkPod(o *object.Object, report *diag.Report) {
	var pod corev1.PodSpec
	if !hasShape(o, kinds.PodSpec(o.ID().GroupKind), &pod, report) {
		return
	}
	lacksName := func(c corev1.Container) bool {
		return c.Name == "" || slices.ContainsFunc(c.Env, func(env corev1.EnvVar) bool { return env.Name == "" })
	}
	if len(pod.Containers) == 0 || slices.ContainsFunc(slices.Concat(pod.Containers, pod.InitContainers), lacksName) {
		const unnamed = "%s needs at least one container, and a name for each and for each of its variables; %s"
		report.Errorf(o.Pos, unnamed, o.ID(), perhapsPatch)
	}
}

func checkRules(o *object.Object, report *diag.Report) {
	keys := []string{"apiGroups", "resources", "resourceNames", "nonResourceURLs", "verbs"}
	for i, n := range object.Items(o.Root, "rules") {
		at := object.Path{"rules"}.Index(i)
		// Reading past a mistyped resourceNames would widen the rule.
		for key := range object.Fields(n) {
			if !slices.Contains(keys, key) {
				report.Errorf(o.PosOf(at.At(key)...), "%s: unknown key %q in a rule%s", o.ID(), key, diag.Suggest(key, keys))
			}
		}
		rule := rbac.RuleOf(n)
		hasResources := len(rule.APIGroups) > 0 && len(rule.Resources) > 0
		hasURLs := len(rule.NonResourceURLs) > 0
		if len(rule.Verbs) == 0 || hasResources == hasURLs {
			const incomplete = "%s: a rule needs verbs, and either apiGroups with resources or nonResourceURLs"
			report.Errorf(o.PosOf(at...), incomplete, o.ID())
		}
	}
}

func checkRoleRef(o *object.Object, report *diag.Report) {
	kind := object.Text(o.Root, "roleRef", "kind")
	fits := kind == kinds.ClusterRole.Kind || kind == kinds.Role.Kind && o.Is(kinds.RoleBinding)
	if object.Text(o.Root, "roleRef", "name") == "" || !fits {
		const wrong = "%s: roleRef needs a name, and the kind ClusterRole or, in a RoleBinding, Role; its kind is %q"
		report.Errorf(o.PosOf("roleRef"), wrong, o.ID(), kind)
	}
}

// CRDNames reports a CRD that does not say which resource it defines, or in which scope.
func CRDNames(o *object.Object, report *diag.Report) {
	spec := object.Get(o.Root, "spec")
	name := object.Text(spec, "names", "plural") + "." + object.Text(spec, "group")
	scopes := []kinds.Scope{kinds.Namespaced, kinds.Cluster}
	switch scope := object.Text(spec, "scope"); {
	case object.Text(spec, "names", "kind") == "" || o.Name() != name:
		report.Errorf(o.Pos, "%s needs spec.names.kind, and a name that is its plural and group; %s", o.ID(), perhapsPatch)
	case !slices.Contains(scopes, kinds.Scope(scope)):
		report.Errorf(o.PosOf("spec", "scope"), "%s: invalid scope %q%s", o.ID(), scope, diag.Suggest(scope, scopes))
	}
}
