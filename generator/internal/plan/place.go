package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/overlays"
)

var namespacePath = object.Path{"metadata", "namespace"}

// placement is the data of the patch templates in overlays/namespaced.
type placement struct{ Namespace, RoleKind, RoleName string }

// placeRole turns a ClusterRole into a Role in each watched namespace.
func (t *table) placeRole(e *Entry) error { return t.place(e, "role", placement{}) }

// placeBinding turns a ClusterRoleBinding into a RoleBinding of a role in each watched namespace.
func (t *table) placeBinding(e *Entry, roleKind object.GroupKind, roleName string) error {
	return t.place(e, "role-binding", placement{RoleKind: roleKind.Kind, RoleName: roleName})
}

func (t *table) place(e *Entry, template string, data placement) error {
	data.Namespace = standInNamespace
	text, err := tmpl.Render(overlays.Files, "namespaced/"+template+".json", data)
	if err != nil {
		return err
	}
	patch, err := object.ParsePatch(text)
	if err != nil {
		return err
	}
	e.edit(func(ed *editor) {
		for _, op := range patch {
			ed.Do(op)
			if slices.Equal(op.Path, namespacePath) {
				ed.markHole(namespacePath, Piece{Kind: ThisNamespace})
			}
		}
		ed.variant.PerNamespace = true
		ed.variant.Part = t.partOf(ed.variant.ID())
		t.take(ed.variant.ID())
	})
	return nil
}
