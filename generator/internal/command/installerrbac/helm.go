package installerrbac

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Chart is what sets one chart's needs apart from another's.
type Chart struct {
	// AnyName is set if the chart's names are not the plan's.
	AnyName, KeepsCRDs, HasCRDFolder bool
	// Waits is set for `helm --wait`.
	Waits bool
}

var (
	pods        = kinds.Resource{Plural: "pods"}
	podLogs     = kinds.Resource{Plural: "pods/log"}
	replicaSets = kinds.Resource{Group: "apps", Plural: "replicasets"}
)

// Helm adds what `helm install`, `upgrade`, `rollback` and `uninstall` need.
func (n Needs) Helm(r *install.Install, chart Chart) {
	n.add(r.Namespace, kinds.Resource{Plural: "secrets"}, "", "create delete get list update") // the release's history
	n.each(r, chart.AnyName, func(o *install.Object, resource kinds.Resource) {
		kind := o.ID().GroupKind
		namespace := o.Namespace()
		name := o.Name()
		if chart.AnyName && !keepsName(o) {
			name = ""
		}
		n.add(namespace, resource, name, "get patch")
		if chart.deletes(o) {
			n.add(namespace, resource, name, "delete")
		}
		n.validation(r, o)

		// Helm 4 always waits for a hook, and for the CRDs of a crds/ folder. The
		// chart makes hooks of its own custom resources.
		if chart.Waits || isHook(o) || r.Catalog.Defines(kind) || kind == kinds.CRD && chart.HasCRDFolder {
			n.add(namespace, resource, "", "list watch")
		}
		// The status of a workload is read from what it owns.
		if chart.Waits && workload.Is(kind) || isHook(o) && kind.Group == "apps" {
			n.add(namespace, pods, "", "list watch")
			n.add(namespace, replicaSets, "", "list watch")
		}
		if isHook(o) && workload.Is(kind) && annotation(o, "helm.sh/hook-output-log-policy") != "" {
			n.add(namespace, pods, "", "list")
			n.add(namespace, podLogs, "", "get")
		}
	})
}

// deletes reports whether Helm may delete the object. A hook goes before it runs again.
func (c Chart) deletes(o *install.Object) bool {
	if o.Is(kinds.CRD) {
		return !c.KeepsCRDs
	}
	return !o.Is(kinds.Namespace) || isHook(o)
}

func isHook(o *install.Object) bool { return annotation(o, "helm.sh/hook") != "" }

func annotation(o *install.Object, key string) string {
	return object.Text(o.Root, "metadata", "annotations", key)
}
