package lint

import (
	"errors"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var _ = define(duplicateObject, diag.Kind{
	ID:       "duplicate-object",
	Severity: diag.Error,
	Summary:  "Two objects have the same kind, namespace and name.",
	Remedy:   "remove or rename one of them",
})

func duplicateObject(p *pass) {
	for _, o := range p.Objects {
		id := o.ID()
		first := p.Find(id.GroupKind, id.Namespace, id.Name)
		isHook := object.Text(o.Root, "metadata", "annotations", "helm.sh/hook") != ""
		if first != o && id.Name != "" && !isHook {
			p.report(o, p.found(o.Pos, "the install has it already, at %s", first.Pos))
		}
	}
}

var _ = define(invalidObject, diag.Kind{
	ID:       "invalid-object",
	Severity: diag.Error,
	Summary:  "An object has a name, a field or a selector that the API server would refuse.",
	Details: "It finds a bad name, a mistyped field of a workload, Service or role, " +
		"and a workload whose selector does not match its own pod template, but not all that the API server checks.",
	Remedy: "correct it; `kubectl apply --dry-run=server` checks every field",
})

// servedVersion matches what a built-in group may serve. Only autoscaling has a v2.
var servedVersion = regexp.MustCompile(`^autoscaling/v2|(^|/)v1$|/v[12](alpha|beta)\d+$`)

func invalidObject(p *pass) {
	for _, o := range p.Objects {
		kind := o.ID().GroupKind
		if kind == kinds.CRD || object.Text(o.Root, "metadata", "generateName") != "" {
			continue
		}
		for _, err := range vet.Errors(o.Object) {
			if placed, ok := errors.AsType[*diag.Placed](err); ok {
				message := strings.TrimPrefix(placed.Cause.Error(), o.ID().String()+": ")
				p.report(o, p.found(placed.Pos, "%s", message))
			}
		}
		if version := object.Text(o.Root, "apiVersion"); kinds.IsBuiltin(kind) && !servedVersion.MatchString(version) {
			p.report(o, p.found(o.Source.PosOf("apiVersion"), "Kubernetes has no %s", version))
		}
		if kind.Group == "apps" && workload.Is(kind) && !selectsOwnPods(o.Workload()) {
			p.report(o, p.found(o.Source.PosOf("spec", "selector"),
				"its selector does not match the labels of its own pod template"))
		}
	}
}

func selectsOwnPods(w workload.Workload) bool {
	selector, err := object.LabelSelector(object.Get(w.Root, "spec", "selector"))
	return err == nil && !selector.Empty() && selector.Matches(labels.Set(w.PodLabels()))
}
