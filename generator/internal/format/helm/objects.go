package helm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var partSwitches = map[offer.Part]string{
	offer.CRDs:       "crds.enabled",
	offer.Cluster:    "clusterResources.enabled",
	offer.Controller: "controller.enabled",
}

// templateHead starts every template. Its notice is a template comment, so that it is not in what is installed.
func (c *chart) templateHead() string {
	var head template.Writer
	head.Comment(format.Notice)
	head.Comment("The next line checks and completes the values. The chart's README.md explains each helper.")
	head.Action("", c.include("values.prepare"))
	text, _ := head.Text() // only data can fail to be written
	return text
}

// fileOf returns the path of an entry's template, below templates/.
func (c *chart) fileOf(e *plan.Entry) string {
	if isCRD(e) {
		return "crds/" + c.objects[e].stem + ".yaml"
	}
	return c.objects[e].stem + ".yaml"
}

// document is an object with all its versions, ready to be written.
type document struct {
	drafts       []*draft
	condition    pipeline
	perNamespace bool
	copiesFor    pipeline
	substitute   *substitute
	// isOfUsualKind is set if the object's fields have a customary order.
	isOfUsualKind bool
}

// filesAtOnce limits how many files' drafts are in memory.
const filesAtOnce = 256

func (c *chart) writeObjects() {
	entries := map[string][]*plan.Entry{}
	var paths []string
	for _, e := range c.entries {
		if entries[c.fileOf(e)] == nil {
			paths = append(paths, c.fileOf(e))
		}
		entries[c.fileOf(e)] = append(entries[c.fileOf(e)], e)
	}
	for some := range slices.Chunk(paths, filesAtOnce) {
		files := map[string][]document{}
		for _, path := range some {
			for _, e := range entries[path] {
				files[path] = append(files[path], c.documentOf(e))
			}
		}
		c.writeFiles(files)
	}
}

func (c *chart) writeFiles(files map[string][]document) {
	paths := slices.Sorted(maps.Keys(files))
	results := parallel.Map(paths, func(path string) written {
		return writtenAs(c.textOf(strings.TrimSuffix(path, ".yaml"), files[path]))
	})
	for i, path := range paths {
		c.Add("templates/"+path, results[i].text, results[i].err)
	}
}

func (c *chart) documentOf(e *plan.Entry) document {
	doc := document{
		substitute:    c.objects[e].substitute,
		copiesFor:     c.objects[e].copiesFor,
		isOfUsualKind: !isCRD(e) && !c.isCustomResource(e),
	}
	having := c.casesOf(e)
	var parts []pipeline
	for _, in := range having {
		doc.drafts = append(doc.drafts, c.draftOf(e, in))
		doc.perNamespace = doc.perNamespace || e.Variants[in].PerNamespace
		parts = append(parts, c.read(partSwitches[e.Variants[in].Part]))
	}

	guards := []pipeline{parts[0]}
	if last := parts[len(parts)-1]; last != parts[0] { // a part depends on the scope alone
		guards[0] = template.Call("ternary", last, parts[0], cases.Namespaced)
	}
	if present, offered := cases.Of(having...), cases.Of(c.plan.Cases...); present != offered {
		guards = append(guards, cases.Tell(present, offered))
	}
	if c.forCRDs {
		guards = nil
	}
	doc.condition = template.All(append(guards, c.objects[e].guards...)...)
	return doc
}

// textOf returns the template of one file. It only reads the chart, so files can be written side by side.
func (c *chart) textOf(stem string, documents []document) ([]byte, error) {
	var definitions []definition
	for _, doc := range documents {
		definitions = append(definitions, doc.definitions()...)
	}
	body := template.Writer{Define: func(key string, members template.Node) pipeline {
		isTaken := func(name string) bool {
			return slices.ContainsFunc(definitions, func(d definition) bool { return d.name == c.helper(name) })
		}
		name := kinds.Free(key+"."+stem, isTaken)
		definitions = append(definitions, definition{c.helper(name), members, "The " + key + " above. They stand here so that the field is left out when there are none."})
		return c.include(name)
	}}
	for _, doc := range documents {
		c.writeDocument(&body, doc)
	}
	objects, err := c.withVariables(&body)
	text := append([]byte(c.templateHead()), objects...)
	for _, each := range definitions {
		var members template.Writer
		members.Members(each.body)
		lines, linesErr := c.withVariables(&members)
		text = append(text, '\n')
		if each.comment != "" {
			text = fmt.Appendf(text, "{{- /* %s */}}\n", each.comment)
		}
		text = fmt.Appendf(text, "{{- define %s }}\n%s{{- end }}\n", each.name, lines)
		err = cmp.Or(err, linesErr)
	}
	return text, err
}

func (c *chart) writeDocument(w *template.Writer, doc document) {
	end := func() { w.Action("end", "") }
	w.Action("if", doc.condition)
	defer end()
	if doc.perNamespace {

		w.Comment("A copy for each watched namespace. In cluster scope there is one, without a namespace.")
		w.Action("range "+string(cases.ThisNamespace)+" :=", c.watched())
		defer end()
	}
	if doc.copiesFor != "" {
		w.Action("range "+string(cases.ThisNamespace)+" :=", doc.copiesFor)
		defer end()
	}
	if doc.substitute != nil {
		w.Action("if", doc.substitute.condition)
		w.Action("", doc.substitute.action)
		w.Action("else", "")
		defer end()
	}
	var versions []template.Version
	for _, d := range doc.drafts {
		versions = append(versions, template.Version{Cases: cases.Of(d.in), Node: d.Value})
	}
	merged := cases.Tell.Merge(versions)
	if doc.isOfUsualKind {
		merged = template.InCustomaryOrder(merged)
	}
	w.Document(merged)
}

// definitions returns the drafts' named templates, each with its versions merged.
func (doc document) definitions() []definition {
	var merged []definition
	versions := map[pipeline][]template.Version{}
	for _, d := range doc.drafts {
		for _, each := range d.definitions {
			if versions[each.name] == nil {
				merged = append(merged, each)
			}
			versions[each.name] = append(versions[each.name], template.Version{Cases: cases.Of(d.in), Node: each.body})
		}
	}
	for i, each := range merged {
		merged[i].body = cases.Tell.MergeMembers(versions[each.name])
	}
	return merged
}
