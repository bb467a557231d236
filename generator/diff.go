package generator

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/diff"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// DiffOptions are the flags of `bundle-gen diff`. Unless they choose a mode, two
// services are compared in every mode that both offer.
type DiffOptions struct {
	// RenderOptions choose the install of both sides. Version and Image are the new side's alone.
	RenderOptions
	// Each of these, if set, replaces its namesake for the old side.
	OldInstallScope, OldNamespace string
	OldWatchNamespaces            []string
	// Values are files with values for each side that is a chart, or a service with one.
	// OldValues replace them for the old side.
	Values, OldValues []string
	// FailOn may hold "widening", which makes a gained right fail.
	FailOn []string
	// Removed asks for the objects to delete, in place of the report.
	Removed bool
	// Output is "text", "markdown", "json" or "github".
	Output string
}

// Diff compares two installs. Each is a service's folder, a chart, a YAML file, or
// git:REVISION with an optional :PATH.
func Diff(ctx context.Context, old, next string, options DiffOptions) (Result, error) {
	var report diag.Report
	printer := formatNamed(diff.Formats, options.Output, &report)
	options.check(&report)
	options.RenderOptions = options.replayable()
	wantsChart := len(options.Values)+len(options.OldValues) > 0
	before := readSide(ctx, old, next, sideOptions{options.old(), wantsChart}, &report)
	after := readSide(ctx, next, old, sideOptions{options.RenderOptions, wantsChart}, &report)
	if report.Failed() {
		return finish(Result{}, &report)
	}
	if after.isService() {
		report.Ignore(after.whole.Config.Ignores()...)
	}
	values := options.renderCharts(ctx, &before, &after, &report)
	if report.Failed() {
		return finish(Result{}, &report)
	}
	changes := options.compare(before, after, &report)
	report.Add(compareValueEffects(ctx, changes, before, after, values))
	if report.Failed() {
		return finish(Result{}, &report)
	}
	changes.Finish()
	if strings.HasPrefix(next, gitPrefix) {
		changes.ForgetPlaces()
	}

	widens := slices.Contains(options.FailOn, widening) && len(changes.Gained) > 0
	result := Result{Failed: len(changes.Breaking) > 0 || widens, Findings: changes.Findings()}
	if options.Removed {
		result.Output = changes.LeftBehind(&report)
		return finish(result, &report)
	}
	output, err := printer(changes)
	report.Add(err)
	result.Output = output
	return finish(result, &report)
}

const widening = "widening"

func (o DiffOptions) check(report *diag.Report) {
	for _, word := range o.FailOn {
		if word != widening {
			report.Errorf(diag.Pos{}, "unknown --fail-on %q%s", word, diag.Suggest(word, []string{widening}))
		}
	}
	if o.Removed && cmp.Or(o.Output, "text") != "text" {
		report.Errorf(diag.Pos{}, "--removed prints YAML for kubectl; leave -o out")
	}
}

// old returns the options of the old side.
func (o DiffOptions) old() RenderOptions {
	old := o.RenderOptions
	old.Version = ""
	old.Image = ""
	old.Namespace = cmp.Or(o.OldNamespace, o.Namespace)
	if o.OldInstallScope != "" || len(o.OldWatchNamespaces) > 0 {
		old.InstallScope = cmp.Or(o.OldInstallScope, "namespace")
		old.WatchNamespaces = o.OldWatchNamespaces
		old.Config = ""
	}
	return old
}

// comparison is one run of `diff`.
type comparison struct {
	before, after side
	// forRemoval is set if kubectl does the deleting, and is given nothing that holds data.
	forRemoval bool
	changes    *diff.Report
	report     *diag.Report
}

func (o DiffOptions) compare(before, after side, report *diag.Report) *diff.Report {
	c := comparison{before: before, after: after, forRemoval: o.Removed, changes: diff.New(), report: report}
	old, next := o.old(), o.RenderOptions
	if before.written != nil && after.written != nil {
		c.changes.NameFields()
	}
	areServices := before.isService() && after.isService()
	inOwnNamespaces := old.Namespace == "" && next.Namespace == ""
	inEveryMode := areServices && !o.Removed && !old.choosesMode() && !next.choosesMode()

	moves := areServices && inOwnNamespaces && next.Config == "" && before.namespace() != after.namespace()
	if moves {
		c.changes.Moves(before.namespace(), after.namespace(), after.whole.Config.Pos("namespace"))
	}
	// An upgrade leaves an install where it is, but what moves is left behind.
	if next.Config == "" && (!moves || !o.Removed) {
		next.Namespace = cmp.Or(next.Namespace, old.Namespace, c.usualNamespace())
		old.Namespace = cmp.Or(old.Namespace, next.Namespace)
	}

	if inEveryMode {
		c.compareModes(old, next)
	}
	if c.changes.Compared() == 0 {
		c.compareInstalls(old, next, before.whole, after.whole)
	}
	if inEveryMode && inOwnNamespaces {
		compareKustomizations(c.changes, before, after, report)
	}
	if areServices {
		c.changes.CompareValues(before.values, after.values, after.whole.Config.Pos("values"))
	}
	return c.changes
}

// usualNamespace is where both installs lie if no flag says so. A file's cannot be moved.
func (c comparison) usualNamespace() string {
	if !c.after.isService() {
		return c.after.namespace()
	}
	return c.before.namespace()
}

// compareModes compares two services in each mode that both offer.
func (c comparison) compareModes(old, next RenderOptions) {
	offered := c.before.whole.Offer
	c.changes.CompareModes(offered, c.after.whole.Offer, c.after.whole.Config.Pos("installModes"))
	for _, mode := range offered.Modes {
		if !c.after.whole.Offer.Has(mode) {
			continue
		}
		nextExamples := next.examplesOf(mode, c.before.whole, c.after.whole)
		for i, example := range old.examplesOf(mode, c.before.whole, c.after.whole) {
			c.compareInstalls(example, nextExamples[i], c.before.whole, c.after.whole)
			if c.before.chart != c.before.whole || c.after.chart != c.after.whole {
				c.compareInstalls(example, nextExamples[i], c.before.chart, c.after.chart)
			}
		}
	}
}

// compareInstalls takes a nil plan for a side that is a file.
func (c comparison) compareInstalls(old, next RenderOptions, from, to *plan.Plan) {
	before := sideInstall{side: c.before, install: c.before.file}
	if from != nil {
		before.install = old.render(from, c.report)
	}
	after := sideInstall{side: c.after, install: c.after.file}
	if to != nil {
		after.install = next.render(to, c.report)
	}
	if c.report.Failed() {
		return
	}
	c.changes.Compare(before.install, after.install)
	// compareData takes each side's chart in itself.
	if !c.forRemoval && from == c.before.whole && to == c.after.whole {
		compareData(c.changes, before, after, c.report)
	}
}
