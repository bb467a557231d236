package generator

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/diff"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// userValues are those of --values for each side.
type userValues struct{ old, next []config.Values }

// renderCharts turns each side that is a chart into its install. Both are the same release, as in an upgrade.
func (o DiffOptions) renderCharts(ctx context.Context, before, after *side, report *diag.Report) userValues {
	values := userValues{next: readValues(o.Values, o.Stdin, report)}
	values.old = values.next
	if len(o.OldValues) > 0 {
		values.old = readValues(o.OldValues, o.Stdin, report)
	}
	hasValues := len(o.Values)+len(o.OldValues) > 0
	if hasValues && before.written == nil && after.written == nil && !report.Failed() {
		report.Errorf(diag.Pos{}, "--values is for a chart, and neither side is one; leave it out")
	}
	if report.Failed() || before.written == nil && after.written == nil {
		return values
	}

	// A service says more of the release's name than a chart's folder does.
	first := cmp.Or(before.written, after.written)
	if after.written != nil && after.written.isKept {
		first = after.written
	}
	release := first.release
	for _, s := range []*side{before, after} {
		if s.written == nil {
			release.Namespace = s.namespace()
		}
	}
	render := func(s *side, options RenderOptions, given []config.Values) {
		if s.written == nil || report.Failed() {
			return
		}
		options.checkForFiles(report)
		s.written = s.written.given(given, cmp.Or(options.Namespace, release.Namespace))
		s.written.release.Name = release.Name
		if s == before { // those of the new chart that it no longer reads are among the changes
			report.Note(s.written.Misspelt(given)...)
		}
		objects, err := s.written.steadily(ctx, s.written.release.Values)
		report.Add(err)
		s.file = install.FromObjects(objects, s.written.release.Namespace, s.written.scopes)
		s.file.Mode = options.modeOfFiles(report)
		checkRights(s.file, report)
		s.origin = diff.OriginOfChart(s.written.InCRDFolder)
	}
	render(before, o.old(), values.old)
	render(after, o.RenderOptions, values.next)
	return values
}

// versionLabels differ with every version of a chart, and tell its user nothing.
var versionLabels = []string{"helm.sh/chart", "app.kubernetes.io/version"}

// steadily renders the release with other values, without what differs on each run or with each version.
func (u *usedChart) steadily(ctx context.Context, values []config.Values) ([]*object.Object, error) {
	release := u.release
	release.Values = values
	objects, err := u.RenderSteadily(ctx, release)
	if errors.Is(err, chart.ErrUnsteady) { // that is then among the changes
		err = nil
	}
	for _, o := range objects {
		for _, label := range versionLabels {
			object.Delete(o.Root, "metadata", "labels", label)
		}
		if labels := object.Get(o.Root, "metadata", "labels"); labels != nil && len(labels.Content) == 0 {
			object.Delete(o.Root, "metadata", "labels")
		}
	}
	return objects, err
}

// compareValueEffects reports the user's values that the old chart heeded, and the new one does not.
func compareValueEffects(ctx context.Context, changes *diff.Report, before, after side, values userValues) error {
	if before.written == nil || after.written == nil {
		return nil
	}
	isNew := func(s chart.Setting) bool { return !s.IsIn(values.old) }
	settings := slices.DeleteFunc(chart.SettingsOf(values.next), isNew)
	idle, err := after.written.Idle(ctx, after.written.release, settings)
	if err != nil {
		return err
	}
	alwaysIdle, err := before.written.Idle(ctx, before.written.release, idle)
	for _, s := range idle {
		if !slices.ContainsFunc(alwaysIdle, func(other chart.Setting) bool { return slices.Equal(other.Path, s.Path) }) {
			changes.IgnoresValue(s.Path, s.Pos)
		}
	}
	return err
}
