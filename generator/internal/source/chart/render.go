package chart

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// Release is one way of installing a chart.
type Release struct {
	Name, Namespace string
	// Values are in the order of Helm's --values: a later layer wins.
	Values []config.Values
	// ValuesHint says where the user sets a value, as in "under keptChart.values". It defaults to the flag.
	ValuesHint string
}

// ReleaseName returns a name that Helm takes for a release, from that of a service or a chart.
func ReleaseName(name string) string {
	const limit = 53
	name = strings.Map(func(r rune) rune {
		if kinds.IsLabel(string(r)) {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return cmp.Or(strings.Trim(name[:min(len(name), limit)], "-"), "release")
}

// Render returns the objects of a release, without the chart's tests. Each has its template as its place.
func (c *Chart) Render(ctx context.Context, r Release) ([]*object.Object, error) {
	out, err := c.template(ctx, r, "UTC")
	if err != nil {
		return nil, err
	}
	return c.Parse(out)
}

// sourceLine is how Helm names the template of the documents below.
const sourceLine = "\n---\n# Source: "

// Parse is Render for what `helm template` has printed.
func (c *Chart) Parse(out []byte) ([]*object.Object, error) {
	var report diag.Report
	var objects []*object.Object
	parts := bytes.Split(append([]byte("\n"), out...), []byte(sourceLine))
	for _, part := range parts[1:] {
		name, text, _ := bytes.Cut(part, []byte("\n"))
		// Helm installs each document without the white space at its end, and its versions print that differently.
		text = append(bytes.Clone(bytes.TrimRight(text, " \t\r\n")), '\n')
		objects = append(objects, manifests.ParseRendered(c.fileOf(string(bytes.TrimSpace(name))), text, &report)...)
	}
	if report.Failed() {
		return nil, report.Errors()[0]
	}
	if len(objects) > manifests.MaxObjects {
		return nil, diag.Errorf(diag.Pos{File: c.Path}, "what the chart renders is %w of %d objects; "+
			"look for a loop in its templates", object.ErrLimit, manifests.MaxObjects)
	}
	objects = slices.DeleteFunc(objects, isTest)
	// Helm 3 and 4 order kinds differently.
	slices.SortStableFunc(objects, func(a, b *object.Object) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.ID().Kind, b.ID().Kind))
	})
	return objects, nil
}

// hooksOf returns the events at which Helm creates an object. There are none for an object of the release.
func hooksOf(o *object.Object) []string {
	events := strings.ToLower(object.Text(o.Root, "metadata", "annotations", "helm.sh/hook"))
	return strings.Fields(strings.ReplaceAll(events, ",", " "))
}

func isTest(o *object.Object) bool {
	hooks := hooksOf(o)
	isOther := func(event string) bool { return !strings.HasPrefix(event, "test") }
	return len(hooks) > 0 && !slices.ContainsFunc(hooks, isOther)
}

// isInstalled reports whether `helm install` creates the object.
func isInstalled(o *object.Object) bool {
	hooks := hooksOf(o)
	isAtInstall := func(event string) bool { return strings.HasSuffix(event, "-install") }
	return len(hooks) == 0 || slices.ContainsFunc(hooks, isAtInstall)
}

// InCRDFolder reports whether an object is from a chart's crds/, which Helm installs once and never upgrades.
func (c *Chart) InCRDFolder(o *object.Object) bool {
	file := "/" + filepath.ToSlash(strings.TrimPrefix(o.Pos.File, filepath.Clean(c.Path)))
	return strings.Contains(file, "/crds/") && !strings.Contains(file, "/templates/")
}
