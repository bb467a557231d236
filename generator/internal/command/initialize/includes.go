package initialize

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var includeLine = diag.NewNote("init-include", "`init` found templates of the kept chart that a partial can replace.",
	"delete what the note lists, and write its `include` line in the file that it names")

// noteIncludes prints the line that calls each partial of the plan, with the chart's files that it replaces.
func (a *adoption) noteIncludes(ctx context.Context, r *probed, p *plan.Plan, fresh format.Files, values scopeValues) {
	c := r.chart
	controller := a.controllerIn(r)
	name, namespace, service, labels := r.commonPairs()
	var scope []string
	if p.OffersNamespaceScope() {
		scope = values.pairs()
	}
	if scope != nil && !values.isFound() {
		a.report.Note(includeLine.At(diag.Pos{File: c.Path}, "found no value that puts the chart into namespace scope, "+
			"so the lines below use two new ones, installScope and watchNamespace").
			Advise("add them to its values.yaml and schema; if it has a switch of its own, write that in their place"))
	}
	var followed scopeValues
	if scope != nil {
		followed = values
	}
	note := func(s swap) {
		found := r.findReplaced(ctx, s, fresh, followed)
		a.report.Note(found.includeNote())
		a.report.Note(found.valueNotes()...)
	}

	// With a chart as the source, the other sources may describe nothing but CRDs.
	hasRights := a.chart == nil && p.Controller != nil || a.marked != nil && len(a.marked.Roles) > 0
	if hasRights {
		account := r.helper(accountHelper, name[1])
		if controller != nil {
			account = r.expression(controller.AccountName(), account)
		}
		note(swap{
			partial: "rbac",
			what:    "the controller's roles and bindings",
			group:   kinds.RBACGroup,
			include: includeOf(a.chartName, "rbac", name, namespace, []string{"serviceAccount", account}, scope, labels),
			copies:  func(in *probed) []*object.Object { return rightsOf(controller, in.objects) },
			remedy:  ruleRemedy,
		})
	}
	if len(p.OfKind(kinds.CRD)) > 0 && a.cfg.KeptChart.HasCRDPartial() {
		note(swap{
			partial: "crds",
			what:    "the CRDs",
			group:   kinds.CRD.Group,
			include: a.crdInclude(r, p),
			copies:  func(in *probed) []*object.Object { return in.copiesOfCRDs(p) },
			remedy:  crdRemedy,
		})
	}
	if len(p.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)) > 0 {
		note(swap{
			partial: "webhooks",
			what:    "the webhook configurations",
			group:   kinds.ValidatingWebhooks.Group,
			include: includeOf(a.chartName, "webhooks", name, namespace, service, scope, labels),
			copies:  (*probed).webhookConfigurations,
			remedy:  webhookRemedy,
		})
	}
	if hasRights && scope != nil {
		a.noteWatchInclude(c.Path, controller, includeOf(a.chartName, "watch", namespace, scope))
	}
	a.report.Note(includeLine.At(diag.Pos{File: c.Path},
		"after these edits, run `bundle-gen diff git:HEAD %s --values FILE` to see what changes for your users", c.Path).
		Advise("in FILE, switch on each value that the old templates used"))
}

// commonPairs returns the keys that several partials take, each with the chart's expression for it.
func (r *probed) commonPairs() (name, namespace, service, labels []string) {
	name = []string{"name", r.helper(fullnameHelper, ".Release.Name")}
	namespace = []string{"namespace", r.namespace()}
	service = []string{"service", r.expression(webhookService(r.own()), `"WEBHOOK-SERVICE"`)}
	if helper := r.helper(labelsHelper, ""); helper != "" {
		labels = []string{"labels", helper}
	}
	return name, namespace, service, labels
}

func (a *adoption) crdInclude(r *probed, p *plan.Plan) string {
	name, namespace, service, labels := r.commonPairs()
	if slices.ContainsFunc(p.Objects, webhook.Converts) {
		return includeOf(a.chartName, "crds", name, namespace, service, labels)
	}
	return includeOf(a.chartName, "crds", labels)
}

func (a *adoption) noteWatchInclude(chartPath string, controller *workload.Workload, include string) {
	list, pos, indent := "args", diag.Pos{File: chartPath}, 12
	if a.cfg.Watch.Env != "" {
		list = "env"
	}
	if controller != nil {
		// A helper may write the list, and then the line belongs there.
		if column, found := itemIndent(controller.Pos.File, list); found {
			pos, indent = controller.Pos, column
		}
	}
	a.report.Note(includeLine.At(pos,
		"in the controller's %s, in place of its watch setting, write: {{- %s | nindent %d }}", list, include, indent).
		Advise("remove the old environment variable or argument, even if it has another name"))
}

// itemIndent returns the indent of the items of a template's first list with that key. A template is no YAML yet.
func itemIndent(template, key string) (int, bool) {
	text, _ := object.ReadFile(template)
	isInList := false
	for line := range strings.Lines(string(text)) {
		words := strings.TrimLeft(line, " ")
		indent := len(line) - len(words)
		if isInList && strings.HasPrefix(words, "- ") {
			return indent, true
		}
		isInList = isInList || strings.TrimPrefix(strings.TrimSpace(words), "- ") == key+":"
	}
	return 0, false
}

// includeOf returns the call of a partial. Each of pairs has keys and their expressions.
func includeOf(chartName, partial string, pairs ...[]string) string {
	words := []string{"dict"}
	for pair := range slices.Chunk(slices.Concat(pairs...), 2) {
		words = append(words, strconv.Quote(pair[0]), pair[1])
	}
	return fmt.Sprintf("include %q (%s)", chartName+".gen."+partial, strings.Join(words, " "))
}

func filter(objects []*object.Object, keep func(*object.Object) bool) []*object.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *object.Object) bool { return !keep(o) })
}

// controllerIn returns the controller of the kept chart, or nil.
func (a *adoption) controllerIn(r *probed) *workload.Workload {
	if a.main != nil {
		inChart, _ := install.FromObjects(object.CopyAll(r.objects), probeNamespace, nil).Counterpart(*a.main)
		if inChart != nil && config.Within(filepath.Join(r.chart.Path, "templates"), inChart.Pos.File) {
			return new(inChart.Workload())
		}
	}
	other := a.fork()
	other.objects = r.own()
	if left := other.likeliest(); len(left) > 0 {
		return &left[0]
	}
	return nil
}

// rightsOf returns the bindings of a workload's account, and their roles.
func rightsOf(controller *workload.Workload, objects []*object.Object) []*object.Object {
	var rights []*object.Object
	for _, binding := range rbac.NewGraph(objects).Bindings {
		isOurs := func(s rbac.Subject) bool { return controller != nil && s.Name == controller.AccountName() }
		if slices.ContainsFunc(binding.Subjects, isOurs) {
			rights = append(rights, filter(objects, func(o *object.Object) bool {
				return o == binding.Object || o.Is(binding.Ref.GroupKind) && o.Name() == binding.Ref.Name
			})...)
		}
	}
	return rights
}

func (r *probed) webhookConfigurations() []*object.Object {
	return filter(r.own(), func(o *object.Object) bool { return kinds.IsWebhooks(o.ID().GroupKind) })
}

func webhookService(objects []*object.Object) string {
	for _, o := range objects {
		for _, call := range webhook.Calls(o.Root) {
			if call.Name() != "" {
				return call.Name()
			}
		}
	}
	return ""
}
