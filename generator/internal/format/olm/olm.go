// Package olm is the OLM format. It takes a plan and gives a registry+v1
// bundle, with a catalog entry and examples beside it. One bundle serves every
// mode, so it holds the plan's Union, and reports what OLM cannot express of that.
package olm

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	idleOmit = diag.NewNote("olm-omit-unmatched", "An entry of olm.omit names no object.",
		"correct the entry, or remove it")
	oneScope = diag.NewNote("olm-one-scope",
		"An OLM bundle is the same in every mode, so it keeps cluster scope's settings or permissions in namespace "+
			"scope.",
		"leave AllNamespaces out of olm.installModes")
)

const namespaceOnlyAdvice = "a bundle whose olm.installModes lacks AllNamespaces has those of namespace scope"

type writer struct {
	format.Output
	plan     *plan.Plan
	settings *config.OLM
	report   *diag.Report
	// union holds the objects that are not placed yet. Each step takes its own.
	union *plan.Union
	stems format.Stems

	csv *object.Node
	// deployments are those that the CSV installs, and examples those of alm-examples.
	deployments []*plan.Member
	examples    []*object.Node
	// routes lead from the Services that webhooks call to the Deployments that answer.
	routes []route
}

// Format returns the files of the bundle.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	return newWriter(p, p.Config.OLM, report).write()
}

func newWriter(p *plan.Plan, settings *config.OLM, report *diag.Report) *writer {
	union := plan.NewUnion(p, offerOf(p, settings.InstallModes, report))
	return &writer{plan: p, settings: settings, report: report, union: union, stems: format.StemsOf(p, report)}
}

func (w *writer) write() format.Files {
	steps := []func(){
		// The user's changes come first, so that they cannot undo a later step.
		w.customise,
		w.warnOfScopes,
		w.startCSV,

		// Webhooks can rename a Deployment, which roles may name, so they precede the permissions.
		w.takeDeployments,
		w.takeWebhooks,
		w.fitServers,
		w.pointConversions,
		w.takeCertificates,
		w.yieldToCertificates,
		w.tellDeployments,
		w.takePermissions,
		w.ownCRDs,
		w.addExamples,

		// What no step took is a manifest of its own. The catalog repeats the finished CSV.
		w.writeManifests,
		w.writeCSV,
		w.writeMetadata,
		w.writeCatalog,
		w.writeExtensions,
		w.validate,
	}
	for _, step := range steps {
		if w.report.Failed() {
			return nil
		}
		step()
	}
	w.report.Add(w.Err)
	return w.Files
}

// customise applies olm.omit and olm.patches.
func (w *writer) customise() {
	w.leaveOutGuards()
	for i, selector := range w.settings.Omit {
		if !w.union.Omit(object.Selector(selector)) {
			note := idleOmit.At(w.pos(config.Item("olm.omit", i)), "olm.omit: there is no %s", selector)
			w.report.Note(note.Advise("check its spelling, or remove it"))
		}
	}
	w.union.Patch(patch.Read(w.plan.Config, "olm.patches", w.settings.Patches, w.report), w.report)

	switch controller := w.union.ControllerEntry(); {
	case controller == nil || !controller.Source.Is(kinds.Deployment):
		w.report.Errorf(w.pos("olm"), "an OLM bundle needs a controller that is a Deployment, "+
			"and OLM runs no StatefulSet or DaemonSet; change the workload, or remove `olm:`")
	case w.union.Find(kinds.Deployment, controller.Source.Name()) == nil:
		w.report.Errorf(w.pos("olm.omit"), "the OLM bundle cannot do without the controller, %s; keep it",
			controller.Source.ID())
	}
}

func (w *writer) warnOfScopes() {
	if lost := w.union.LostSettings(); len(lost) > 0 {
		note := oneScope.At(w.pos("olm"), "an OLM bundle has the same settings in every mode, so the controller "+
			"runs as in cluster scope, whatever is set for namespace scope (%s)", strings.Join(lost, ", "))
		w.report.Note(note.Advise(namespaceOnlyAdvice))
	}
}

// pos returns the place of a key in the config.
func (w *writer) pos(key string) diag.Pos { return w.plan.Config.Pos(key) }

// noteOn returns a note at an object's place.
func noteOn(kind diag.Kind, m *plan.Member, format string, args ...any) diag.Finding {
	return kind.At(m.Pos, format, args...).On(m.ID().Label())
}

// cannot reports an object without which the operator would not work.
func (w *writer) cannot(m *plan.Member, format string, args ...any) {
	w.report.Errorf(m.Pos,
		"the OLM bundle cannot include %s: %s; if the operator can do without it, list %s under olm.omit",
		m.ID(), fmt.Sprintf(format, args...), m.ID().Label())
}

func (w *writer) packageName() string { return cmp.Or(w.settings.Package, w.plan.Config.Name) }

func (w *writer) version() string { return strings.TrimPrefix(w.plan.Config.Version, "v") }
