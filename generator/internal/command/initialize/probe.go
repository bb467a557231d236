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
	objects []*object.Object
	// helpers are the chart's names for them, and gives are their texts.
	helpers, gives map[string]string
}

var definition = regexp.MustCompile(`\bdefine\s+"([^"]+)"`)

func probe(ctx context.Context, c *chart.Chart, values *object.Node) *probed {
	r := &probed{chart: c, helpers: helpersOf(c)}
	release := chart.Release{Name: probeRelease, Namespace: probeNamespace}
	if values != nil {
		release.Values = []config.Values{{Root: values}}
	}
	template := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + probeName + "}\ndata:\n"
	for _, kind := range slices.Sorted(maps.Keys(r.helpers)) {
		template += fmt.Sprintf("  %s: {{ include %q . | trim | toJson }}\n", kind, r.helpers[kind])
	}
	asked := c.With(chart.Files{"templates/" + probeName + ".yaml": []byte(template)}, func([]byte) bool { return false })
	objects, err := asked.Render(ctx, release)
	if err != nil {
		// A helper may take something else than the chart's context. Without Helm, this fails too.
		if objects, err = c.Render(ctx, release); err == nil {
			r.helpers = nil
		}
	}
	for _, o := range objects {
		if o.Name() == probeName {
			r.gives = object.TextMap(o.Root, "data")
		} else {
			r.objects = append(r.objects, o)
		}
	}
	return r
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
			kind := name[strings.LastIndex(name, ".")+1:]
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

// filesOf lists the templates that some of the objects come from.
func (r *probed) filesOf(objects []*object.Object) string {
	var whole, partly []string
	for _, o := range objects {
		file, _ := filepath.Rel(r.chart.Path, o.Pos.File)
		isKept := func(other *object.Object) bool {
			return other.Pos.File == o.Pos.File && !slices.Contains(objects, other)
		}
		if slices.ContainsFunc(r.objects, isKept) {
			partly = append(partly, o.ID().Kind+" "+r.plainName(o)+" in "+filepath.ToSlash(file))
		} else {
			whole = append(whole, filepath.ToSlash(file))
		}
	}
	slices.Sort(whole)
	slices.Sort(partly)
	return strings.Join(slices.Concat(slices.Compact(whole), slices.Compact(partly)), ", ")
}

func (r *probed) plainName(o *object.Object) string {
	if rest, hasRelease := strings.CutPrefix(o.Name(), probeRelease); hasRelease {
		return "RELEASE" + rest
	}
	return o.Name()
}
