package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// Kept installs a chart that is written by hand. Such a chart has no parts, so an admin installs all of it.
type Kept struct {
	Chart *chart.Chart
	// Releases has the one that puts the chart into each mode.
	Releases map[offer.Mode]chart.Release

	helm Helm
}

func (k *Kept) prepare(dir string) error {
	k.helm.Chart = k.Chart.Files
	k.helm.kept = k.Chart
	return k.helm.prepare(dir)
}

func (k *Kept) stage(ctx context.Context, t *trial) (staged, error) {
	asked := k.Releases[t.planned.Mode]
	r := &release{name: asked.Name, chart: mainChart, namespace: asked.Namespace, given: asked.Values}
	r.values = object.Map() // the trial adds none
	objects, err := k.helm.stageRelease(ctx, t, r)
	if err != nil {
		return staged{}, err
	}

	var first []*object.Object
	for _, o := range objects {
		if o.Is(kinds.Namespace) {
			first = append(first, adoptable(o, r))
		}
	}
	if !slices.ContainsFunc(objects, func(o *object.Object) bool { return o.Is(kinds.CRD) }) {
		for _, o := range t.planned.OfKind(kinds.CRD) {
			t.note(untried.At(diag.Pos{File: k.Chart.Path}, "the chart installs no CRD, so those of the sources came first"))
			first = append(first, o.Object)
			objects = append(objects, o.Object)
		}
	}
	s := staged{objects: objects}
	s.byAdmin = func(ctx context.Context) error {
		if err := t.applyAll(ctx, t.plane.Client, first); err != nil || len(t.refusals) > 0 {
			return err
		}
		return k.helm.install(ctx, t, []*release{r}, false)
	}
	return s, nil
}

// adoptable returns a Namespace as one that a release may take over. The trial has made it already,
// and Helm needs its own to be there before it can install the chart that holds it.
func adoptable(namespace *object.Object, r *release) *object.Object {
	root := object.New(kinds.Namespace, namespace.Name())
	object.Set(root, object.String("Helm"), "metadata", "labels", "app.kubernetes.io/managed-by")
	object.Set(root, object.String(r.name), "metadata", "annotations", "meta.helm.sh/release-name")
	object.Set(root, object.String(r.namespace), "metadata", "annotations", "meta.helm.sh/release-namespace")
	return &object.Object{Root: root, Pos: namespace.Pos}
}

// tellLostInChart is tellLostInFormat for a chart that is written by hand.
func (j *judge) tellLostInChart(symptoms []symptom, f diag.Finding) diag.Finding {
	first := symptoms[0]
	f.Message = fmt.Sprintf("%s grants it, and the chart does not", j.originOf(*first.request))
	f.Pos = diag.Pos{File: j.kept.Path}
	for _, g := range first.in.installed.GrantsTo(first.in.account) {
		if g.Role != nil && len(g.Rules) > 0 {
			f.Pos = g.Role.Pos
			break
		}
	}
	var rules []string
	for _, rule := range wantedBy(symptoms) {
		rules = append(rules, "`"+flowOf(rule)+"`")
	}
	role := "role"
	if !first.in.isNamespaced(first.request.Right) {
		role = "ClusterRole, with a ClusterRoleBinding"
	}
	byHand := fmt.Sprintf("add the rule %s to the chart's %s", strings.Join(rules, " and "), role)
	if !j.cfg.KeptChart.Partials {
		return f.Advise("%s", byHand)
	}
	return f.Advise("include the partial %s.gen.rbac for the controller's roles, or %s", j.kept.Name, byHand)
}

// isUntold reports whether the chart fails to tell the controller what the mode watches.
func (j *judge) isUntold(o *observation) bool {
	if j.kept == nil || !j.cfg.Watch.IsSet() {
		return false
	}
	main, _ := o.installed.Counterpart(*j.plan.Controller)
	if main == nil {
		return false
	}
	list, _ := j.cfg.Watch.Setting().Read(main.Workload(), o.installed.ConfigMaps(main.Namespace()))
	return !list.Unknown && list.Value != strings.Join(o.planned.Watch, ",")
}

func (j *judge) tellUntold(o *observation, f diag.Finding) diag.Finding {
	main, _ := o.installed.Counterpart(*j.plan.Controller)
	f.Pos = main.Pos
	f.Message = fmt.Sprintf("the chart does not set %s to the watched namespaces", j.setting())
	if !j.cfg.KeptChart.Partials {
		return f.Advise("have a template set it from a value, and give that value in keptChart.namespaceValues")
	}
	return f.Advise("include the partial %s.gen.watch, or correct keptChart.namespaceValues", j.kept.Name)
}
