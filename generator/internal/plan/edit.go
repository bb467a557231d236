package plan

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/overlays"
)

// editor changes a variant's tree, and records each change in its patch.
type editor struct {
	*Variant
	in Case
}

// edit runs change on the entry in each case of namespace scope.
func (e *Entry) edit(change func(editor)) {
	for _, c := range namespaceCases {
		if v := e.Variants[c]; v != nil {
			v.Tree = object.Copy(v.Tree)
			change(editor{v, c})
		}
	}
}

func (e editor) put(path object.Path, value *object.Node) {
	if !object.Equal(object.Get(e.Tree, path...), value) {
		e.Patch = append(e.Patch, object.Put(e.Tree, path, value))
		object.Set(e.Tree, object.Copy(value), path...)
	}
}

func (e editor) push(path object.Path, item *object.Node) {
	e.Patch = append(e.Patch, object.Push(e.Tree, path, item)...)
	object.Append(e.Tree, path, object.Copy(item))
}

func (e editor) remove(path object.Path) {
	e.Patch = append(e.Patch, object.Remove(path))
	object.Delete(e.Tree, path...)
}

// conversion is the data of the patch templates in overlays/namespaced.
type conversion struct{ Namespace, RoleKind, RoleName string }

// convert places a cluster-wide role or binding in each watched namespace.
func (p *planner) convert(e *Entry, template string, data conversion) {
	data.Namespace = hole(ThisNamespace)
	text, err := tmpl.Render(overlays.Files, "namespaced/"+template+".json", data)
	p.report.Add(err)
	patch, err := object.ParsePatch(text)
	p.report.Add(err)
	e.edit(func(ed editor) {
		ed.Patch = append(ed.Patch, patch...)
		ed.PerNamespace = true
		if ed.Tree, err = patch.Apply(ed.Tree); err != nil {
			p.report.Add(err)
			ed.Tree = e.Object.Root
		}
		ed.Part = p.partOf(idOf(ed.Tree))
	})
	if e.File == mainRoleFile || e.File == mainBindingFile {
		e.PatchFile = template
	}
}

// idOf is the identity of a variant's tree. What lies in each watched namespace
// counts as lying in the install's.
func idOf(tree *object.Node) object.ID {
	id := object.IDOf(tree)
	if id.Namespace == hole(ThisNamespace) {
		id.Namespace = ""
	}
	return id
}
