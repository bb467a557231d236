package initialize

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

var (
	chartValues = diag.NewNote("init-chart-values",
		"`init` set a value of the chart, without which it has no CRDs.",
		"remove the value from sources.chart.values if the CRDs are installed in another way")
	steadied = diag.NewNote("init-unsteady",
		"The chart generates a certificate or an annotation anew on each render, "+
			"so `init` added a patch that removes it.",
		"review the entry under `patches:`")
)

// readChart makes a chart the source.
func (a *adoption) readChart(ctx context.Context, path string) {
	c, err := chart.Open(path)
	if err != nil {
		a.report.Add(err)
		return
	}
	a.chart = c
	a.cfg.Sources.Chart.Path = a.relative(c.Path)
	a.cfg.Name = asName(c.Name)
	a.renderChart(ctx)
	if a.report.Failed() || slices.ContainsFunc(a.objects, isCRD) {
		return
	}

	key := crdSwitchOf(c)
	if key == nil {
		return
	}
	with := a.fork()
	with.cfg.Sources.Chart.Values = object.Map()
	object.Set(with.cfg.Sources.Chart.Values, object.Bool(true), key...)
	with.renderChart(ctx)
	if !with.report.Failed() && slices.ContainsFunc(with.objects, isCRD) {
		a.cfg, a.objects = with.cfg, with.objects
		a.report.Note(chartValues.At(nowhere,
			"set the chart's value %s, so that the install has its CRDs", key.Dotted()))
	}
}

// renderChart replaces the chart's objects by those of a release with the service's name.
func (a *adoption) renderChart(ctx context.Context) {
	a.say("rendering %s with Helm", a.chart.Path)
	var own diag.Report // its notes are those of generate
	rendered := chart.Read(ctx, &a.cfg.Head, a.chart, &own)
	if own.Failed() {
		a.report.Add(a.withOwnConfig(oneError(&own)))
	}
	a.objects = append(rendered, a.objects[a.ofChart:]...)
	a.ofChart = len(rendered)
}

// withOwnConfig completes an error that sends the user to a config, of which there is none yet.
func (a *adoption) withOwnConfig(err error) error {
	if !strings.Contains(err.Error(), config.ChartSourceKey) {
		return err
	}
	return withAdvice(err, fmt.Sprintf(
		"for that, start %s by hand from `{apiVersion: %s, name: %s, sources: {chart: %s}}`",
		config.FileName, config.APIVersion, a.cfg.Name, "{path: "+flow(a.cfg.Sources.Chart.Path)+", values: {}}"))
}

// crdSwitches are the usual values by which a chart installs its CRDs.
var crdSwitches = []object.Path{
	{"crds", "enabled"}, {"crds", "install"}, {"crds", "create"}, {"crd", "enabled"}, {"crd", "create"},
	{"installCRDs"}, {"installCRD"}, {"installCrds"},
}

// crdSwitchOf returns the one that is off by default, or nil.
func crdSwitchOf(c *chart.Chart) object.Path {
	layers, _ := config.ParseValues("", c.Files["values.yaml"]) // Helm has read them
	for _, key := range crdSwitches {
		if len(layers) > 0 && object.Equal(object.Get(layers[0].Root, key...), object.Bool(false)) {
			return key
		}
	}
	return nil
}

// steady patches out what differs from one render to the next, where the install works without it.
// The plan refuses all else.
func (a *adoption) steady(report *diag.Report) {
	for _, o := range a.objects[:a.ofChart] {
		paths := chart.Varying(o)
		if len(paths) > 0 && a.isWebhookSecret(o) {
			a.cfg.Certificates = config.CertManager
			a.addPatch(o, object.From(map[string]string{"$patch": "delete"}))
			a.servingSecrets = append(a.servingSecrets, o)
			report.Note(steadied.At(o.Pos, "the chart generates the certificate in %s, so the other formats get one "+
				"from cert-manager", o.ID().Label()))
			continue
		}
		var removals []map[string]string
		for _, path := range paths {
			if len(path) >= 3 && path.Parent().EndsWith("metadata", "annotations") {
				removals = append(removals, map[string]string{"op": "remove", "path": path.Pointer()})
				report.Note(steadied.At(o.Pos, "the annotation %s of %s differs on each run, so a patch removes it",
					path.Last(), o.ID().Label()))
			}
		}
		if len(removals) > 0 {
			a.addPatch(o, object.From(removals))
		}
	}
}

func (a *adoption) addPatch(target *object.Object, patch *object.Node) {
	a.cfg.Patches = append(a.cfg.Patches, config.Patch{Target: target.ID().Label(), Patch: patch})
}

// isWebhookSecret reports whether a Secret holds nothing but a certificate, in an install with webhooks.
func (a *adoption) isWebhookSecret(o *object.Object) bool {
	keys := 0
	for _, field := range []string{"data", "stringData"} {
		for key := range object.Fields(o.Root, field) {
			if key == "tls.crt" || key == "tls.key" {
				keys++
			} else if key != "ca.crt" {
				return false
			}
		}
	}
	calls := func(other *object.Object) bool { return len(webhook.Calls(other.Root)) > 0 }
	return o.Is(kinds.Secret) && keys == 2 && slices.ContainsFunc(a.objects, calls)
}

// checkSteady refuses a plan that would freeze a secret, or that lacks one which a patch of ours deleted.
func (a *adoption) checkSteady(p *plan.Plan, report *diag.Report) {
	var own diag.Report
	chart.CheckSteady(p.Shipped(), &own)
	for _, secret := range a.servingSecrets {
		if p.Serving == nil || p.Serving.Secret != secret.Name() {
			chart.CheckSteady([]*object.Object{secret}, &own)
		}
	}
	if own.Failed() {
		report.Add(a.withOwnConfig(oneError(&own)))
	}
}
