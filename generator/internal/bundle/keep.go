package bundle

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func (b *builder) findKept() {
	b.Kept = map[object.ID]bool{}
	for i, entry := range b.Config.KeepNames {
		kind, name, _ := strings.Cut(entry, "/")
		var others []string
		found := false
		for _, id := range append(b.IssuedSecrets(), b.IDs()...) {
			if strings.EqualFold(id.Kind, kind) && id.Name == name {
				b.keep(id)
				found = true
			} else if id.Name == name || strings.EqualFold(id.Kind, kind) {
				others = append(others, id.Kind+"/"+id.Name)
			}
		}
		if !found {
			b.report.Errorf(b.Config.Pos(config.Item("keepNames", i)), "keepNames: the bundle has no %s%s", entry, diag.Suggest(entry, others))
		}
	}
}

// keep fixes a name. A binding's roleRef cannot change under a fixed name, so
// its role keeps its name too.
func (b *builder) keep(id object.ID) {
	b.Kept[id] = true
	if kinds.IsBinding(id.GroupKind) {
		if role := b.RoleOf(b.byID[id]); role != nil {
			b.Kept[role.ID()] = true
		}
	}
}

// IssuedSecrets lists the Secrets that the bundle's Certificates ask for. They
// are not objects of the bundle, but their names are the bundle's to choose.
func (b *Bundle) IssuedSecrets() []object.ID {
	var ids []object.ID
	for _, certificate := range b.OfKind(kinds.Certificate) {
		if name := object.Text(certificate.Root, "spec", "secretName"); name != "" {
			ids = append(ids, object.ID{GroupKind: kinds.Secret, Namespace: certificate.Namespace(), Name: name})
		}
	}
	return ids
}
