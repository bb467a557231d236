package chart

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// varying stands for a text that differs from one render to the next, so that no later stage holds
// the secret. It passes for base64, a name and a label value.
const varying = "differsoneachrun"

// Two time zones that never share a date.
const (
	earliestZone = "Etc/GMT-14"
	latestZone   = "Etc/GMT+12"
)

var readsClock = regexp.MustCompile(`\{\{(?:[^}]*[ (|-])?now\b`)

// RenderSteadily renders twice, and puts a stand-in for each text that differs. Varying finds those.
// If more than texts differ, it returns ErrUnsteady beside the objects.
func (c *Chart) RenderSteadily(ctx context.Context, r Release) ([]*object.Object, error) {
	var objects [2][]*object.Object
	var errs [2]error
	render := func(i int, zone string) {
		var out []byte
		if out, errs[i] = c.template(ctx, r, zone); errs[i] == nil {
			objects[i], errs[i] = c.Parse(out)
		}
	}
	var running sync.WaitGroup
	running.Go(func() { render(0, earliestZone) })
	if c.usesClock() {
		running.Wait()
		time.Sleep(time.Second) // the least by which a printed time differs
	}
	render(1, latestZone)
	running.Wait()
	if i := slices.IndexFunc(errs[:], func(err error) bool { return err != nil }); i >= 0 {
		return nil, errs[i]
	}
	return objects[0], blank(objects[0], objects[1], r.ValuesHint)
}

func (c *Chart) usesClock() bool {
	for _, text := range c.Files {
		if readsClock.Match(text) {
			return true
		}
	}
	return false
}

// ErrUnsteady marks a chart whose renders differ in more than a stand-in can cover.
var ErrUnsteady = errors.New("this template gives other objects or fields on each run")

// blank puts the stand-in wherever the first render differs from the second.
func blank(first, second []*object.Object, valuesHint string) error {
	var unsteady *object.Object
	for i, o := range first {
		if (i >= len(second) || !blankNode(o.Root, second[i].Root)) && unsteady == nil {
			unsteady = o
		}
	}
	if unsteady == nil && len(second) > len(first) {
		unsteady = second[len(first)]
	}
	if unsteady == nil {
		return nil
	}
	return diag.Errorf(unsteady.Pos,
		"%w, and a bundle must be the same each time; switch that off %s, or remove the randomness from the template",
		ErrUnsteady, valuesHint)
}

// blankNode reports whether the two differ in nothing but texts.
func blankNode(n, other *object.Node) bool {
	if object.IsString(n) && object.IsString(other) && n.Value != other.Value {
		*n = *object.String(varying)
		return true
	}
	if n.Kind != other.Kind || n.Value != other.Value || len(n.Content) != len(other.Content) {
		// A random text may look like a number in one of them.
		isScalar := func(n *object.Node) bool { return !object.IsMap(n) && !object.IsList(n) }
		if isScalar(n) && isScalar(other) && (object.IsString(n) || object.IsString(other)) {
			*n = *object.String(varying)
			return true
		}
		return false
	}
	alike := true
	for i, child := range n.Content {
		isOtherKey := object.IsMap(n) && i%2 == 0 && child.Value != other.Content[i].Value
		alike = !isOtherKey && blankNode(child, other.Content[i]) && alike
	}
	return alike
}

// Varying returns the fields of an object that differed from one render to the next.
func Varying(o *object.Object) []object.Path {
	var paths []object.Path
	object.Walk(o.Root, func(path object.Path, n *object.Node) bool {
		if strings.Contains(object.Text(n), varying) {
			paths = append(paths, slices.Clone(path))
		}
		return true
	})
	return paths
}

// CheckSteady refuses the objects that still hold such a field, once the user's patches have had their say.
func CheckSteady(objects []*object.Object, report *diag.Report) {
	for _, o := range objects {
		paths := Varying(o)
		if len(paths) == 0 {
			continue
		}
		var fields []string
		for _, path := range paths {
			fields = append(fields, vet.Dotted(path))
		}
		subject, patch := o.ID().Label(), "{target: "+o.ID().Label()+", patch: {$patch: delete}}"
		if o.Name() == varying {
			subject = "one " + o.ID().Kind
		}
		if !holdsOnlyData(o) && o.Name() != varying {
			patch = "{target: " + o.ID().Label() + ", patch: [{op: remove, path: " + paths[0].Pointer() + "}]}"
		}
		report.Errorf(o.Pos,
			"this template gives %s another %s on each run, as with a random password or a generated certificate, "+
				"which must not be hard-coded in a bundle; have the chart use an existing Secret or cert-manager "+
				"under sources.chart.values, or leave it out with `patches: [%s]`",
			subject, strings.Join(fields, ", "), patch)
	}
}

func holdsOnlyData(o *object.Object) bool {
	return object.Get(o.Root, "data") != nil || object.Get(o.Root, "stringData") != nil
}
