package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/inuse"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// findGuards returns those that the protected twins and `inUse` ask for.
func findGuards(cfg *config.Config, set *Set, twins Twins, report *diag.Report) inuse.Guards {
	var guards inuse.Guards
	for i, pair := range twins {
		entry := cfg.Twins[i]
		if !entry.Protect {
			continue
		}
		for _, r := range pair.References {
			for _, target := range []kinds.Custom{pair.Twin, pair.Original} {
				guards.Add(target, set.CRDOf(r.From.GroupKind()), inuse.OfTwin(r), entry.Namespaces, cfg.Pos(pair.Key))
			}
		}
	}
	var builtin []kinds.Custom
	if len(cfg.InUse) > 0 {
		builtin = builtinKinds(set)
	}
	for i, entry := range cfg.InUse {
		key := config.Item("inUse", i)
		target, err := findTarget(set, builtin, entry.Kind)
		if err != nil {
			report.Errorf(cfg.Pos(key+".kind"), "inUse: %w", err)
			continue
		}
		for j, written := range entry.References {
			if err := addUse(&guards, set, target, written, entry.Namespaces, cfg.Pos(key)); err != nil {
				report.Errorf(cfg.Pos(config.Item(key+".references", j)), "inUse of %s: %w", entry.Kind, err)
			}
		}
	}
	for _, g := range guards {
		if g.Version == "" {
			const unread = "no served version of %s has the reference to %s; name a field of a served version"
			report.Errorf(g.Pos, unread, g.Referrer.Kind, g.Target.Kind)
		}
	}
	freeOwnObjects(set, guards)
	return guards
}

func addUse(
	guards *inuse.Guards, set *Set, target kinds.Custom, written config.Reference, namespaces []string, pos diag.Pos,
) error {
	referrer, err := set.FindKind(written.Kind)
	if err != nil {
		return err
	}
	r, err := inuse.Read(written, target, referrer)
	if err == nil {
		guards.Add(target, referrer, r, namespaces, pos)
	}
	return err
}

// builtinKinds returns Kubernetes' own kinds, in the order of their groups.
func builtinKinds(set *Set) []kinds.Custom {
	var builtin []kinds.Custom
	for _, group := range slices.Sorted(maps.Keys(kinds.Spellings)) {
		for _, kind := range kinds.Spellings[group] {
			if c := foreignKind(set, group, kind); c.Scope != kinds.Unknown && group != "extensions" { // that one is gone
				builtin = append(builtin, c)
			}
		}
	}
	return builtin
}

// findTarget returns one of the bundle's kinds, or else one of Kubernetes' own or of another project's.
func findTarget(set *Set, builtin []kinds.Custom, name string) (kinds.Custom, error) {
	isNamed := func(c kinds.Custom) bool { return name == c.Kind || name == c.Kind+"."+c.Group }
	if slices.ContainsFunc(set.Catalog.Customs, isNamed) {
		own, err := set.FindKind(name)
		if err != nil {
			return kinds.Custom{}, err
		}
		return kinds.CustomOf(own), nil
	}
	if i := slices.IndexFunc(builtin, isNamed); i >= 0 {
		return builtin[i], nil
	}

	kind, group, hasGroup := strings.Cut(name, ".")
	if !hasGroup || set.Catalog.Complete(group) {
		return kinds.Custom{}, noSuchKind(name, slices.Concat(set.Catalog.Customs, builtin))
	}
	foreign := foreignKind(set, group, kind)
	if foreign.Scope == kinds.Unknown {
		return foreign, fmt.Errorf("the scope of %s is not known; add `resourceScopes: {%s: Namespaced}`, or Cluster",
			name, foreign.Resource)
	}
	return foreign, nil
}

func foreignKind(set *Set, group, kind string) kinds.Custom {
	resource := set.Catalog.Resource(object.GroupKind{Group: group, Kind: kind})
	return kinds.Custom{Resource: resource, Kind: kind, Scope: set.Catalog.Scope(resource)}
}

func noSuchKind(name string, all []kinds.Custom) error {
	var near []string
	for _, c := range all {
		if kind, _, _ := strings.Cut(name, "."); diag.Distance(kind, c.Kind) <= 2 {
			near = append(near, c.Kind)
		}
	}
	advice := cmp.Or(diag.Suggest(name, near), "; write another project's as Kind.group")
	return fmt.Errorf("neither the bundle nor Kubernetes has the kind %s%s", name, advice)
}

// freeOwnObjects lets an uninstall delete the bundle's own objects, which a resource that outlives it may name.
// Those of the service's own kinds stay guarded: they are users' data, and no uninstall deletes them but with their CRD.
func freeOwnObjects(set *Set, guards inuse.Guards) {
	for _, o := range set.Objects {
		if kind := o.ID().GroupKind; guards.Protects(kind) && !set.Catalog.Defines(kind) {
			object.Set(o.Root, object.String("true"), "metadata", "annotations", inuse.AllowDelete)
		}
	}
}
