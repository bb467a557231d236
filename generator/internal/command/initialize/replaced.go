package initialize

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// swap is the exchange of some of a kept chart's objects for a partial.
type swap struct {
	// partial is the end of its name, and what says in words which objects it writes.
	partial, what string
	// group is their API group.
	group string
	// include is the call of the partial.
	include string
	// copies picks those objects from what the chart renders, whatever their names.
	copies func(*probed) []*object.Object
	// remedy says how to keep the effect of a value.
	remedy string
}

// replacement is what a swap does to the chart's templates.
type replacement struct {
	swap
	chartPath string
	// goes and stays have the names of each template's objects, by its path in the chart.
	goes, stays map[string][]string
	// switches are the values that turn all of those objects on or off. inside are the others that the templates use.
	switches, inside []string
}

// findReplaced renders the chart as it is, and with each of its values changed, to see the objects that are off too.
// followed are the values that the include line passes on.
func (r *probed) findReplaced(ctx context.Context, s swap, fresh format.Files, followed scopeValues) replacement {
	found := replacement{
		swap:      s,
		chartPath: r.chart.Path,
		goes:      map[string][]string{},
		stays:     map[string][]string{},
	}
	if len(r.objects) == 0 { // as without Helm
		return found
	}
	helpers := r.helpersBesides(s.include)
	clashes := r.clashesWith(ctx, s.include, fresh)
	trials := r.tryValues(ctx, r.valuesIn(helpers, r.templatesWith(s)))

	copies := s.copies(r)
	areAllOff := len(copies) == 0
	for value, trial := range trials {
		// What any other value adds to the copies is an extra, which the chart must keep.
		if areAllOff || value == strings.Join(followed.toggle, ".") {
			copies = append(copies, s.copies(trial)...)
		}
	}
	goes := func(o *object.Object) bool { return clashes(o) || hasID(copies, o.ID()) }
	for _, render := range append(slices.Collect(maps.Values(trials)), r) {
		for _, o := range render.objects {
			names := found.stays
			if goes(o) {
				names = found.goes
			}
			names[r.templateOf(o)] = append(names[r.templateOf(o)], plainName(o))
		}
	}

	passedOn := helpers.ValuesOf("{{ " + s.include + " }}")
	files := found.files()
	for _, value := range r.valuesIn(helpers, files) {
		switch trial := trials[value]; {
		case slices.Contains(passedOn, value):
		case trial == nil:
			found.inside = append(found.inside, value)
		default:
			found.addTried(value, r.objectsIn(files), trial.objectsIn(files), goes)
		}
	}
	return found
}

// addTried sorts a value by what changing it did to the templates' objects.
func (f *replacement) addTried(value string, before, after []*object.Object, goes func(*object.Object) bool) {
	old, next := filter(before, goes), filter(after, goes)
	isSame := func(a, b *object.Object) bool { return object.Equal(a.Root, b.Root) }
	switch {
	case len(old) > 0 && slices.EqualFunc(old, next, isSame) && !slices.EqualFunc(before, after, isSame):
		// It is for an object that stays.
	case len(old) == 0 && len(next) > 0 && allAmong(before, after):
		f.switches = append(f.switches, value)
	case len(next) == 0 && len(old) > 0 && allAmong(after, before):
		f.switches = append(f.switches, value)
	default:
		f.inside = append(f.inside, value)
	}
}

// files returns the templates with an object that goes.
func (f *replacement) files() []string { return slices.Sorted(maps.Keys(f.goes)) }

// clashesWith returns a test for the objects that an include line writes too. A fixed name
// clashes only in some releases, so it also tries the likeliest, which is named like the chart.
func (r *probed) clashesWith(ctx context.Context, include string, fresh format.Files) func(*object.Object) bool {
	const file = "templates/" + probeName + ".yaml"
	files := chart.Files{file: []byte("{{ " + include + " }}")}
	maps.Copy(files, fresh)
	withLine := r.chart.With(files, func([]byte) bool { return false })

	written := map[string][]*object.Object{}
	for _, name := range []string{probeRelease, chart.ReleaseName(r.chart.Name)} {
		release := r.release
		release.Name = name
		objects, _ := withLine.Render(ctx, release) // the copies are still found without it
		written[name] = filter(objects, func(o *object.Object) bool { return r.templateOf(o) == file })
	}
	return func(o *object.Object) bool {
		for release, objects := range written {
			id := o.ID()
			id.Name = inRelease(id.Name, release)
			if hasID(objects, id) {
				return true
			}
		}
		return false
	}
}

func (r *probed) templateOf(o *object.Object) string {
	file, _ := filepath.Rel(r.chart.Path, o.Pos.File) // a local dependency lies beside it
	return filepath.ToSlash(file)
}

func (r *probed) objectsIn(files []string) []*object.Object {
	return filter(r.objects, func(o *object.Object) bool { return slices.Contains(files, r.templateOf(o)) })
}

// hasID reports whether one of the objects has an identity, once Helm has filled in the namespaces.
func hasID(objects []*object.Object, wanted object.ID) bool {
	installed := func(id object.ID) object.ID {
		id.Namespace = cmp.Or(id.Namespace, probeNamespace)
		return id
	}
	return slices.ContainsFunc(objects, func(o *object.Object) bool { return installed(o.ID()) == installed(wanted) })
}

func allAmong(some, all []*object.Object) bool {
	return !slices.ContainsFunc(some, func(o *object.Object) bool { return !hasID(all, o.ID()) })
}

// inRelease returns a rendered name as another release has it.
func inRelease(name, release string) string {
	if rest, hasRelease := strings.CutPrefix(name, probeRelease); hasRelease {
		return release + rest
	}
	return name
}

func plainName(o *object.Object) string {
	return o.ID().Kind + "/" + inRelease(o.Name(), anyRelease)
}
