package initialize

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// The ends of the names that `helm create` gives a chart's helpers, and that most charts keep.
const (
	fullnameHelper  = "fullname"
	accountHelper   = "serviceAccountName"
	namespaceHelper = "namespace"
	labelsHelper    = "labels"
)

// The release that a kept chart is rendered as. The names show in what is made of them.
const (
	probeRelease   = "probe"
	probeNamespace = "probe-namespace"
	probeName      = "bundle-gen-probe"
)

// probed is what a kept chart renders, and what its helpers give. Without Helm it has only their names.
type probed struct {
	chart   *chart.Chart
	release chart.Release
	objects []*object.Object
	// helpers are the chart's names for them, and gives are their texts.
	helpers, gives map[string]string
	// takesDict are those that want the chart's context in a dict, as helpers with further arguments do.
	takesDict []string
}

var definition = regexp.MustCompile(`\bdefine\s+"([^"]+)"`)

func (a *adoption) probeKeptChart(ctx context.Context) *probed {
	if a.probed != nil {
		return a.probed
	}
	folder := a.cfg.Path(a.cfg.KeptChart.Path)
	a.say("rendering %s with Helm", folder)
	c, err := chart.Open(folder)
	if err != nil { // as with an absent dependency; lint says so
		a.probed = &probed{chart: &chart.Chart{Path: folder}}
		return a.probed
	}
	release := chart.Release{Name: probeRelease, Namespace: probeNamespace}
	if values := a.cfg.Sources.Chart.Values; values != nil {
		release.Values = []config.Values{{Root: values}}
	}
	a.probed = &probed{chart: c, release: release, helpers: helpersOf(c), gives: map[string]string{}}
	a.probed.render(ctx, release)
	return a.probed
}

func (r *probed) render(ctx context.Context, release chart.Release) {
	all := slices.Sorted(maps.Keys(r.helpers))
	if r.ask(ctx, release, all...) || !r.ask(ctx, release) {
		return
	}
	// One takes something else than the chart's context, or no template has ever called it.
	for _, kind := range all {
		if r.ask(ctx, release, kind) {
			continue
		}
		r.takesDict = append(r.takesDict, kind)
		if !r.ask(ctx, release, kind) {
			delete(r.helpers, kind)
		}
	}
}

// ask renders the chart with a template that calls some helpers, and reports whether that works.
func (r *probed) ask(ctx context.Context, release chart.Release, helpers ...string) bool {
	template := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + probeName + "}\ndata:\n"
	for _, kind := range helpers {
		template += fmt.Sprintf("  %s: {{ %s | trim | toJson }}\n", kind, r.helper(kind, ""))
	}
	files := chart.Files{"templates/" + probeName + ".yaml": []byte(template)}
	objects, err := r.chart.With(files, func([]byte) bool { return false }).Render(ctx, release)
	if err != nil {
		return false
	}
	r.objects = nil
	for _, o := range objects {
		if o.Name() == probeName {
			maps.Copy(r.gives, object.TextMap(o.Root, "data"))
		} else {
			r.objects = append(r.objects, o)
		}
	}
	return true
}

// own returns the objects that are not a subchart's.
func (r *probed) own() []*object.Object {
	templates := filepath.Join(r.chart.Path, "templates")
	return filter(r.objects, func(o *object.Object) bool { return config.Within(templates, o.Pos.File) })
}

// helpersOf takes the shortest name of each kind, since a longer one is for a part such as the webhook.
func helpersOf(c *chart.Chart) map[string]string {
	helpers := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(c.Files)) {
		if !strings.HasPrefix(file, "templates/") {
			continue
		}
		for _, match := range definition.FindAllSubmatch(c.Files[file], -1) {
			name := string(match[1])
			kind := name[strings.LastIndexAny(name, ".-_")+1:]
			isUsual := slices.Contains([]string{fullnameHelper, accountHelper, namespaceHelper, labelsHelper}, kind)
			if isUsual && (helpers[kind] == "" || len(name) < len(helpers[kind])) {
				helpers[kind] = name
			}
		}
	}
	return helpers
}

// helper returns the call of one, or else the fallback.
func (r *probed) helper(kind, fallback string) string {
	if r.helpers[kind] == "" {
		return fallback
	}
	if slices.Contains(r.takesDict, kind) {
		return fmt.Sprintf(`(include %q (dict "context" .))`, r.helpers[kind])
	}
	return fmt.Sprintf("(include %q .)", r.helpers[kind])
}

func (r *probed) namespace() string {
	if r.gives[namespaceHelper] == probeNamespace {
		return r.helper(namespaceHelper, "")
	}
	return ".Release.Namespace"
}

// expression returns how a template spells a name that the chart rendered, or the fallback for no name.
func (r *probed) expression(name, fallback string) string {
	starts := [][2]string{
		{r.gives[accountHelper], r.helper(accountHelper, "")},
		{r.gives[fullnameHelper], r.helper(fullnameHelper, "")},
		{probeRelease, ".Release.Name"},
	}
	for i, start := range starts {
		rest, hasStart := strings.CutPrefix(name, start[0])
		switch {
		case name == "":
			return fallback
		case start[0] == "" || !hasStart:
		case rest == "":
			return start[1]
		case i > 0: // no other name is made from the account's
			return fmt.Sprintf("(print %s %q)", start[1], rest)
		}
	}
	return strconv.Quote(name)
}
