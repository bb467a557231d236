package helm

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var partSwitches = map[offer.Part]string{
	offer.CRDs:       "crds.enabled",
	offer.Cluster:    "clusterResources.enabled",
	offer.Controller: "controller.enabled",
}

// templateNotice is a template comment, so that it is not in what is installed.
const templateNotice = "{{- /* " + format.Notice + " */}}"

func (c *chart) writeObjects() {
	files := map[string][]func(*emitter){}
	for _, e := range c.entries {
		path := "templates/" + e.File + ".yaml"
		if e.Object.Is(kinds.CRD) {
			path = "templates/crds/" + e.File + ".yaml"
		}
		files[path] = append(files[path], c.prepareEntry(e))
	}
	paths := slices.Sorted(maps.Keys(files))
	for i, body := range parallel.Map(paths, func(path string) *emitter {
		out := new(emitter)
		for _, emit := range files[path] {
			emit(out)
		}
		return out
	}) {
		text := templateNotice + "\n{{- " + c.include("values.prepare") + " }}\n" + c.text(body)
		for _, d := range body.defined {
			text += "\n{{- define " + d.name + " }}\n" + c.text(d.body) + "{{- end }}\n"
		}
		c.Add(paths[i], []byte(text), body.err)
	}
}

// text returns a template's lines, after the variables that they use.
func (c *chart) text(body *emitter) string {
	var text, head string
	if len(body.lines) > 0 {
		text = strings.Join(body.lines, "\n") + "\n"
	}
	if strings.Contains(text, namespaced) {
		head += "{{- " + namespaced + " := " + call("eq", c.read("installScope"), `"namespace"`) + " }}\n"
	}
	if strings.Contains(text, watchesOwn) {
		head += "{{- " + watchesOwn + " := " + call("eq", c.include("mode"), `"OwnNamespace"`) + " }}\n"
	}
	return head + text
}

// prepareEntry returns what writes the entry, which no longer touches the chart.
func (c *chart) prepareEntry(e *plan.Entry) func(*emitter) {
	var versions []version
	var offered cases
	var parts []string
	perNamespace := false
	for _, in := range c.plan.Cases {
		offered |= 1 << in
		if v := e.Variants[in]; v != nil {
			versions = append(versions, version{1 << in, c.treeOf(e, in)})
			parts = slices.Compact(append(parts, c.read(partSwitches[v.Part])))
			perNamespace = perNamespace || v.PerNamespace
		}
	}
	present := union(versions)
	guards := []string{parts[0]}
	if len(parts) > 1 { // a part depends on the scope alone
		guards[0] = call("ternary", parts[1], parts[0], namespaced)
	}
	if present != offered {
		guards = append(guards, present.condition(offered))
	}
	if c.forCRDs {
		guards = nil
	}
	openings := []string{"if " + allOf(append(guards, c.guards[e]...)...)}
	if perNamespace {
		// In cluster scope the list is one empty string, which gives one copy.
		openings = append(openings, "range $namespace := "+c.include("watched")+` | splitList ","`)
	}
	return func(out *emitter) {
		for _, opening := range openings {
			out.action(0, opening)
		}
		other, hasOther := c.substitutes[e]
		if hasOther {
			out.action(0, "if "+other.condition)
			out.action(0, other.action)
			out.action(0, "else")
		}
		out.line(0, "---")
		out.members(membersOf(merge(versions)), 0)
		if hasOther {
			out.action(0, "end")
		}
		for range openings {
			out.action(0, "end")
		}
	}
}

// treeOf returns a variant with placeholders for its links and for the values.
func (c *chart) treeOf(e *plan.Entry, in plan.Case) *object.Node {
	v := e.Variants[in]
	var tree *object.Node
	if isCRD(e) && !slices.ContainsFunc(c.plan.Config.Chart.Patches, func(p config.ChartPatch) bool { return object.Get(p.Patch, "spec", "versions") != nil }) &&
		!slices.ContainsFunc(c.plan.Config.Values, func(v config.Value) bool { return v.Field != nil && strings.HasPrefix(v.Field.Path, "/spec/versions") }) {
		tree = object.CopySharing(v.Tree, object.Get(v.Tree, "spec", "versions")) // no edit reaches the schemas
	} else {
		tree = object.Copy(v.Tree)
	}
	c.editing = in
	for _, link := range v.Links {
		n := c.fill(link.Text)
		if link.OnlyRenamed {
			n = when(c.include("override"), n)
		}
		object.Set(tree, n, link.Path...)
	}
	for _, change := range c.edits[e] {
		change(tree)
	}
	return tree
}

// fill is the chart's way of filling holes.
func (c *chart) fill(text plan.Text) *object.Node {
	if text[0].Kind == plan.WatchedNamespaces {
		return inline(c.include("watched") + ` | splitList "," | toJson`)
	}
	pieces := make([]string, len(text))
	for i, piece := range text {
		pieces[i] = c.pipeline(piece)
	}
	if len(pieces) == 1 {
		return quoted(pieces[0])
	}
	return quoted(call("print", pieces...))
}

func (c *chart) pipeline(piece plan.Piece) string {
	source := strconv.Quote(piece.Value)
	switch piece.Kind {
	case plan.InstallNamespace:
		return c.include("namespace")
	case plan.ThisNamespace:
		return "$namespace"
	case plan.WatchList:
		return c.include("watchList")
	case plan.Image:
		return c.include("image")
	case plan.ObjectName:
		if account := c.accounts[piece.Of]; account != "" {
			return account
		}
		return c.renamedAs(piece.Of, piece.Value)
	case plan.SelectorValue:
		return c.selectorValue(piece.Value)
	default:
		return source
	}
}
