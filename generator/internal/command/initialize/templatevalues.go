package initialize

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/valueuse"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// maxTrials bounds the values that are tried for one partial, since each takes a run of Helm.
const maxTrials = 24

// helpersBesides returns the chart's helpers without those that an include line calls, whose values keep working.
func (r *probed) helpersBesides(include string) valueuse.Helpers {
	helpers := valueuse.Helpers{}
	for _, file := range r.templates() {
		helpers.Define(string(r.chart.Files[file]))
	}
	helpers.Forget("{{ " + include + " }}")
	return helpers
}

func (r *probed) templates() []string {
	isOther := func(file string) bool { return !strings.HasPrefix(file, "templates/") }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.chart.Files)), isOther)
}

// templatesWith returns those that have objects of a swap, and then those that a value may give some.
func (r *probed) templatesWith(s swap) []string {
	var files []string
	for _, o := range s.copies(r) {
		files = append(files, r.templateOf(o))
	}
	for _, file := range r.templates() {
		if bytes.Contains(r.chart.Files[file], []byte(s.group)) {
			files = append(files, file)
		}
	}
	return files
}

// valuesIn returns each value once, in the order of the templates.
func (r *probed) valuesIn(helpers valueuse.Helpers, files []string) []string {
	var values []string
	for _, file := range files {
		for _, value := range helpers.ValuesOf(string(r.chart.Files[file])) {
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// tryValues renders the chart with each boolean flipped, and each empty map filled. It leaves out what Helm refuses.
func (r *probed) tryValues(ctx context.Context, values []string) map[string]*probed {
	layers, _ := object.ParseLoosely("", r.chart.Files["values.yaml"]) // lint says what is wrong with it
	for _, given := range r.release.Values {
		layers = append(layers, given.Root)
	}
	trials := map[string]*probed{}
	runs := 0
	for _, value := range values {
		path := object.Path(strings.Split(value, "."))
		var current *object.Node
		for _, layer := range layers {
			current = cmp.Or(object.Get(layer, path...), current)
		}
		other := otherThan(current)
		if other == nil || runs == maxTrials {
			continue
		}
		runs++
		if trial := r.with(ctx, path, other); len(trial.objects) > 0 {
			trials[value] = trial
		}
	}
	return trials
}

// otherThan returns nil for a value whose other choices cannot be guessed.
func otherThan(value *object.Node) *object.Node {
	switch {
	case object.Equal(value, object.Bool(true)):
		return object.Bool(false)
	case object.Equal(value, object.Bool(false)):
		return object.Bool(true)
	case object.IsMap(value) && len(value.Content) == 0:
		return object.From(map[string]string{probeName: probeName})
	}
	return nil
}
