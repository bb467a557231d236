package bundle

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// keptNames returns the objects whose names must never change.
func keptNames(cfg *config.Config, set *Set, defaultConfig *object.Object, report *diag.Report) map[object.ID]bool {
	kept := map[object.ID]bool{}
	if defaultConfig != nil {
		kept[defaultConfig.ID()] = true // the operator looks it up by name
	}
	if len(cfg.KeepNames) == 0 {
		return kept
	}

	var index object.Index[object.ID]
	all := append(set.IssuedSecrets(), set.IDs()...)
	for _, id := range all {
		index.Add(id, id)
	}
	for i, entry := range cfg.KeepNames {
		named := index.Select(object.Selector(entry))
		if len(named) == 0 && !cfg.IsPartial {
			pos := cfg.Pos(config.Item("keepNames", i))
			report.Errorf(pos, "keepNames: the bundle has no %s%s", entry, diag.Suggest(entry, nearMisses(entry, all)))
		}
		for _, id := range named {
			kept[id] = true
			// A binding's roleRef cannot change under a fixed name, so its role keeps its name too.
			if kinds.IsBinding(id.GroupKind) {
				kept[rbac.RefOf(set.byID[id])] = true
			}
		}
	}
	return kept
}

// nearMisses returns the objects that have the entry's kind or its name.
func nearMisses(entry string, all []object.ID) []string {
	kind, name, _ := strings.Cut(entry, "/")
	var labels []string
	for _, id := range all {
		if id.Name == name || strings.EqualFold(id.Kind, kind) {
			labels = append(labels, id.Label())
		}
	}
	return labels
}
