package manifests

import (
	"errors"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

var localConfig = diag.NewNote("local-config",
	"An object is marked as kustomize's local configuration.",
	"remove the annotation config.kubernetes.io/local-config if the object belongs in the install")

// Parse returns the objects in the text of a YAML or JSON file.
func Parse(file string, data []byte, report *diag.Report) []*object.Object {
	docs, err := object.Parse(file, data)
	if errors.Is(err, object.ErrTemplate) {
		report.Errorf(diag.Pos{}, "%w; if it is a Helm template, %s", err, helmAdvice)
		return nil
	}
	report.Add(err)
	var objects []*object.Object
	for _, doc := range docs {
		objects = append(objects, objectsOf(doc, file, true, report)...)
	}
	return objects
}

// ParseRendered is Parse for what Helm made of a template. Its lines are not the template's, so it gives none.
func ParseRendered(template string, data []byte, report *diag.Report) []*object.Object {
	docs, err := object.ParseLoosely(template, data)
	if placed, isPlaced := errors.AsType[*diag.Placed](err); isPlaced {
		err = diag.Errorf(diag.Pos{File: template}, "on line %d of what it renders: %w", placed.Pos.Line, placed.Cause)
	}
	report.Add(err)
	var objects []*object.Object
	for _, doc := range docs {
		objects = append(objects, objectsOf(doc, template, false, report)...)
	}
	return objects
}

// ParseStored is Parse for what kubectl got from a cluster. It keeps every field.
func ParseStored(file string, data []byte, report *diag.Report) []*object.Object {
	docs, err := object.Parse(file, data)
	report.Add(err)
	if err == nil && len(docs) == 0 {
		report.Errorf(diag.Pos{File: file}, "it contains no Kubernetes object; check the command that wrote it")
	}
	var objects []*object.Object
	for _, doc := range docs {
		objects = append(objects, unwrap(doc, file, true, report)...)
	}
	return objects
}

// unwrap returns an object, or the items of a list. Lines mean nothing in what kustomize built.
func unwrap(doc *object.Node, file string, withLines bool, report *diag.Report) []*object.Object {
	o := &object.Object{Root: doc, Pos: diag.Pos{File: file}}
	if withLines {
		o.Pos.Line = doc.Line
	}
	items := object.Get(doc, "items")
	if strings.HasSuffix(object.Text(doc, "kind"), "List") && items != nil && o.Name() == "" {
		if object.IsNull(items) {
			return nil
		}
		doc = items
	}
	if object.IsList(doc) {
		var objects []*object.Object
		for _, item := range doc.Content {
			if !object.IsNull(item) { // like an empty document
				objects = append(objects, unwrap(item, file, withLines, report)...)
			}
		}
		return objects
	}
	if object.Text(doc, "apiVersion") == "" || object.Text(doc, "kind") == "" {
		report.Errorf(o.Pos, "not a Kubernetes object: it needs apiVersion and kind; fix it, or leave this file out")
		return nil
	}
	return []*object.Object{o}
}

func objectsOf(doc *object.Node, file string, withLines bool, report *diag.Report) []*object.Object {
	var objects []*object.Object
	for _, o := range unwrap(doc, file, withLines, report) {
		if prepare(o, report) {
			objects = append(objects, o)
		}
	}
	return objects
}

// prepare tidies an object, and reports whether it belongs in a bundle.
func prepare(o *object.Object, report *diag.Report) bool {
	doc := o.Root
	local := object.Text(doc, "metadata", "annotations", "config.kubernetes.io/local-config")
	if local != "" && local != "false" {
		note := localConfig.At(o.Pos, "%s is marked as local configuration, so it is left out", o.ID())
		report.Note(note.On(o.ID().Label()))
		return false
	}
	if path := templated(doc); path != nil {
		report.Errorf(o.PosOf(path...), "%w; if it is a Helm template, %s", object.ErrTemplate, helmAdvice)
		return false
	}
	if !vet.Report(o, vet.Kind(doc), report) {
		return false
	}
	vet.SpellCoreGroup(doc)
	removeServerFields(doc)
	if o.Is(olmrules.CSV) {
		return vet.Report(o, vet.CSV(doc), report)
	}
	return true
}

// templated finds a quoted template action where text could never hold one.
func templated(doc *object.Node) object.Path {
	paths := []object.Path{{"metadata", "name"}, {"metadata", "namespace"}}
	containers := object.Path{"spec", "template", "spec", "containers"}
	for i := range object.Items(doc, containers...) {
		paths = append(paths, containers.Index(i).At("image"))
	}
	for _, path := range paths {
		if strings.Contains(object.Text(doc, path...), "{{") {
			return path
		}
	}
	return nil
}
