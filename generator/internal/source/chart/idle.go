package chart

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

// Setting is one value that a user has set: a scalar, or a whole list.
type Setting struct {
	Path object.Path
	Pos  diag.Pos
}

// SettingsOf returns each setting once, where it was set last. A null and an empty map or list set nothing.
func SettingsOf(layers []config.Values) []Setting {
	var all []Setting
	for _, layer := range layers {
		object.Walk(layer.Root, func(at object.Path, n *object.Node) bool {
			isEmpty := object.IsNull(n) || object.IsList(n) && len(n.Content) == 0
			if !object.IsMap(n) && !isEmpty {
				all = slices.DeleteFunc(all, func(s Setting) bool { return slices.Equal(s.Path, at) })
				all = append(all, Setting{Path: slices.Clone(at), Pos: diag.Pos{File: layer.Pos.File, Line: n.Line}})
			}
			return object.IsMap(n)
		})
	}
	return all
}

// IsIn reports whether one of the layers has the setting.
func (s Setting) IsIn(layers []config.Values) bool {
	return slices.ContainsFunc(layers, func(layer config.Values) bool { return object.Get(layer.Root, s.Path...) != nil })
}

// Idle returns those of a release's settings that have no bearing on its objects. Templates can read
// a value in too many ways to tell from their text, so it changes each, and leaves each out, and looks.
func (c *Chart) Idle(ctx context.Context, r Release, settings []Setting) ([]Setting, error) {
	if len(settings) == 0 {
		return nil, nil
	}
	lenient := *c
	lenient.Files = maps.Clone(c.Files)
	maps.DeleteFunc(lenient.Files, func(name string, _ []byte) bool { return path.Base(name) == schemaFile })
	usual, err := lenient.RenderSteadily(ctx, r)
	if usual == nil {
		return nil, err
	}

	changesAnything := func(s Setting, change func(root *object.Node, at object.Path)) bool {
		tried := r
		tried.Values = slices.Clone(r.Values)
		for i, layer := range tried.Values {
			if object.Get(layer.Root, s.Path...) != nil {
				tried.Values[i].Root = object.Copy(layer.Root)
				change(tried.Values[i].Root, s.Path)
			}
		}
		objects, err := lenient.Render(ctx, tried) // a chart that refuses the change has read the value
		isSame := func(a, b *object.Object) bool { return fits(a.Root, b.Root) }
		return err != nil || !slices.EqualFunc(usual, objects, isSame)
	}
	matters := parallel.Map(settings, func(s Setting) bool {
		return changesAnything(s, alter) || changesAnything(s, omit)
	})
	var idle []Setting
	for i, s := range settings {
		if !matters[i] {
			idle = append(idle, s)
		}
	}
	return idle, ctx.Err()
}

func omit(root *object.Node, at object.Path) { object.Delete(root, at...) }

// alter gives a value another of its type. One that equals the chart's default would not show otherwise.
func alter(root *object.Node, at object.Path) {
	n := object.Get(root, at...)
	other := object.String(n.Value + "x")
	switch number, isWhole := object.Int(n); {
	case object.IsList(n):
		other = object.List()
	case object.IsString(n):
	case n.Value == "true" || n.Value == "false":
		other = object.Bool(n.Value == "false")
	case isWhole:
		other = object.From(number + 1)
	}
	object.Set(root, other, at...)
}

// fits is object.Equal, but a text that differs on each run stands for any.
func fits(usual, other *object.Node) bool {
	if object.Text(usual) == varying {
		return true
	}
	return usual.Kind == other.Kind && usual.Tag == other.Tag && usual.Value == other.Value &&
		slices.EqualFunc(usual.Content, other.Content, fits)
}
