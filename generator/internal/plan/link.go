package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// index finds the entries of one case by name.
type index map[string][]named

type named struct {
	id object.ID
	// entry is nil for a Secret that a Certificate asks for.
	entry *Entry
}

// link finds the fields of every variant that depend on the install.
func (p *planner) link() {
	selectors := p.chooseSelectorLabels()
	p.feedEnv = p.envSources()
	for c := range caseCount {
		names := p.index(c)
		for _, e := range p.Entries {
			variants := []*Variant{e.Variants[c]}
			if c == ClusterWide {
				variants = append(variants, e.Base)
			}
			for _, v := range variants {
				if v != nil {
					l := linker{planner: p, names: names, entry: e, tree: v.Tree, id: idOf(v.Tree), linked: map[string]bool{}}
					l.run(selectors)
					v.Links = l.links
				}
			}
		}
	}
}

func (p *planner) index(c Case) index {
	names := index{}
	for _, e := range p.Entries {
		if v := e.Variants[c]; v != nil {
			id := idOf(v.Tree)
			names[id.Name] = append(names[id.Name], named{id, e})
		}
	}
	for _, id := range p.IssuedSecrets() {
		names[id.Name] = append(names[id.Name], named{id: id})
	}
	return names
}

// linker finds the links of one tree.
type linker struct {
	*planner
	names  index
	entry  *Entry
	tree   *object.Node
	id     object.ID
	links  []Link
	linked map[string]bool
}

func (l *linker) run(selectors *selectorLabels) {
	l.add(object.Path{"metadata", "name"}, !l.entry.Suffixed, l.nameOf(named{l.id, l.entry}))
	if !l.Catalog.ClusterScoped(l.id.GroupKind) && object.Get(l.tree, "metadata", "namespace") == nil {
		l.add(object.Path{"metadata", "namespace"}, true, Piece{Kind: InstallNamespace})
	}
	selectors.link(l)
	if kinds.PodSpec(l.id.GroupKind) != nil && l.Controller != nil {
		for _, path := range bundle.ImagePaths(&object.Object{Root: l.tree}, l.Controller.Image()) {
			l.add(path, true, Piece{Kind: Image, Value: l.Controller.Image()})
		}
	}
	object.Walk(l.tree, func(path object.Path, n *object.Node) bool {
		if text := parseHole(n); text != nil {
			l.add(path, len(path) == 2 && path[0] == "metadata", text...)
		} else if len(path) > 0 && !l.opaque(path) {
			l.linkNode(path, n)
		}
		return !l.opaque(path)
	})
	l.guess()
}

// opaque reports whether the path holds text or schemas, and never references.
func (l *linker) opaque(path object.Path) bool {
	switch last := len(path) - 1; {
	case last < 0:
		return false
	case l.id.GroupKind == kinds.CRD:
		return last == 1 && path[0] == "spec" && path[1] != "conversion"
	case l.entry.Conditional != nil && path[0] == "rules": // an install has only some of them
		return true
	case l.id.GroupKind == kinds.ConfigMap || l.id.GroupKind == kinds.Secret:
		return path[0] != "metadata"
	default:
		return path[last] == "labels" || path[last] == "ownerReferences"
	}
}

// add records a link, unless the field has one or its text is all literal.
func (l *linker) add(path object.Path, native bool, text ...Piece) bool {
	text = slices.DeleteFunc(slices.Clone(text), func(piece Piece) bool { return piece == literal("") })
	pointer := path.Pointer()
	if l.linked[pointer] || !slices.ContainsFunc(text, func(piece Piece) bool { return piece.Kind != Literal }) {
		return false
	}
	l.linked[pointer] = true
	l.links = append(l.links, Link{Path: slices.Clone(path), Text: text, Native: native})
	return true
}

// find returns what a reference means. An empty kind or group matches any.
func (l *linker) find(kind object.GroupKind, namespace, name string) (named, bool) {
	found := slices.DeleteFunc(slices.Clone(l.names[name]), func(n named) bool {
		if n.entry != nil && n.entry.IsExtra() && !l.entry.IsExtra() {
			return true
		}
		if kind.Kind != "" && n.id.Kind != kind.Kind || kind.Group != "" && n.id.Group != kind.Group {
			return true
		}
		return n.id.Namespace != namespace && !l.Catalog.ClusterScoped(n.id.GroupKind) && (n.id.Namespace != "" || !l.Follows(namespace))
	})
	found = bundle.Narrow(found, func(n named) bool { return n.id.Namespace == namespace })
	if len(found) == 0 {
		return named{}, false
	}
	return found[0], true
}

func (l *linker) nameOf(n named) Piece {
	if n.entry != nil && n.entry.Fixed || n.entry == nil && l.Kept[n.id] {
		return literal(n.id.Name)
	}
	return Piece{Kind: ObjectName, Value: n.id.Name, Of: n.entry}
}

// namespaceOf returns the piece for a namespace that a reference names. For an
// object outside the bundle, only a namespace of the service's own follows.
func (l *linker) namespaceOf(namespace string, target named, found bool) Piece {
	if found && target.id.Namespace == "" || !found && l.isSourceNamespace(namespace) {
		return Piece{Kind: InstallNamespace}
	}
	return literal(namespace)
}

func (l *linker) isSourceNamespace(s string) bool {
	return s == l.SourceNamespace && !kinds.IsSystemNamespace(s)
}
