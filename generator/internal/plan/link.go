package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// named is an object that a reference can mean.
type named struct {
	id object.ID
	// entry is nil for a Secret that a Certificate asks for.
	entry *Entry
}

func (n named) isExtra() bool { return n.entry != nil && n.entry.IsExtra() }

// link finds the fields of every variant that depend on the install.
func link(b *bundle.Bundle, entries []*Entry, report *diag.Report) {
	selectors := chooseSelectorLabels(b)
	envSources := envSourcesOf(b.Workloads())
	for _, c := range allCases {
		names := namesIn(b, entries, c)
		for _, e := range entries {
			variants := []*Variant{e.Variants[c]}
			if c == ClusterWide {
				variants = append(variants, e.Base)
			}
			for _, v := range variants {
				if v == nil {
					continue
				}
				l := linker{Bundle: b, report: report, names: names, entry: e, tree: v.Tree, id: v.ID(), linked: map[string]bool{}}
				l.linkIdentity(v.PerNamespace)
				selectors.link(&l)
				l.linkImage()
				l.linkFields(v.holeLinks())
				if b.Config.References.Guess {
					l.guess(envSources)
				}
				v.Links = l.links
			}
		}
	}
}

// namesIn finds the objects of one case by name.
func namesIn(b *bundle.Bundle, entries []*Entry, c Case) map[string][]named {
	names := map[string][]named{}
	for _, e := range entries {
		if v := e.Variants[c]; v != nil {
			id := v.ID()
			names[id.Name] = append(names[id.Name], named{id, e})
		}
	}
	for _, id := range b.IssuedSecrets() {
		names[id.Name] = append(names[id.Name], named{id: id})
	}
	return names
}

// linker finds the links of one tree. The first link that a field gets counts.
type linker struct {
	*bundle.Bundle
	report *diag.Report
	names  map[string][]named
	entry  *Entry
	tree   *object.Node
	id     object.ID
	links  []Link
	linked map[string]bool
}

// Whether kustomize follows a link's field by itself.
const (
	native    = true
	notNative = false
)

func (l *linker) linkIdentity(isCopied bool) {
	isClusterScoped := l.Catalog.ClusterScoped(l.id.GroupKind)
	name := Text{l.nameOf(named{l.id, l.entry})}
	if isCopied && isClusterScoped {
		name = append(name, literal("."), Piece{Kind: ThisNamespace})
	}
	l.add(object.Path{"metadata", "name"}, !l.entry.Suffixed, name...)
	if !isClusterScoped && object.Get(l.tree, namespacePath...) == nil {
		l.add(namespacePath, native, Piece{Kind: InstallNamespace})
	}
}

func (l *linker) linkImage() {
	if w, isWorkload := workload.Of(l.tree); isWorkload && l.Controller != nil {
		for _, path := range w.ImagePaths(l.Controller.Image()) {
			l.add(path, native, Piece{Kind: Image, Value: l.Controller.Image()})
		}
	}
}

// linkFields links the holes and the references, in the order in which the tree has them.
func (l *linker) linkFields(holes []Link) {
	holeAt := map[*object.Node]Text{}
	for _, h := range holes {
		holeAt[object.Get(l.tree, h.Path...)] = h.Text
	}
	object.Walk(l.tree, func(path object.Path, n *object.Node) bool {
		switch {
		case holeAt[n] != nil:
			l.add(path, slices.Equal(path, namespacePath), holeAt[n]...)
			return false
		case l.isOpaque(path):
			return false
		}
		l.linkNode(path, n)
		return true
	})
}

// isOpaque reports whether the path holds text or schemas, and never references.
func (l *linker) isOpaque(path object.Path) bool {
	switch {
	case len(path) == 0:
		return false
	case l.id.GroupKind == kinds.CRD:
		return len(path) == 2 && path[0] == "spec" && path[1] != "conversion"
	case l.entry.Conditional != nil && path[0] == "rules": // an install has only some of them
		return true
	case l.entry.Guard != nil && slices.Equal(path, ReferrersNamespace): // a listed namespace does not move
		return true
	case l.id.GroupKind == kinds.ConfigMap || l.id.GroupKind == kinds.Secret:
		return path[0] != "metadata"
	default:
		return path.Last() == "labels" || path.Last() == "ownerReferences"
	}
}

// add records a link, and reports whether it did: the field may have one, or the text be all literal.
func (l *linker) add(path object.Path, isNative bool, text ...Piece) bool {
	text = slices.DeleteFunc(slices.Clone(text), func(piece Piece) bool { return piece == literal("") })
	pointer := path.Pointer()
	if l.linked[pointer] || !slices.ContainsFunc(text, func(piece Piece) bool { return piece.Kind != Literal }) {
		return false
	}
	l.linked[pointer] = true
	l.links = append(l.links, Link{Path: slices.Clone(path), Text: text, Native: isNative})
	return true
}

// find returns what a reference means. An empty kind or group matches any.
func (l *linker) find(kind object.GroupKind, namespace, name string) (named, bool) {
	var found []named
	for _, n := range l.names[name] {
		isOfKind := (kind.Kind == "" || n.id.Kind == kind.Kind) && (kind.Group == "" || n.id.Group == kind.Group)
		isThere := n.id.Namespace == namespace ||
			n.id.Namespace == "" && l.Follows(namespace) ||
			l.Catalog.ClusterScoped(n.id.GroupKind)
		// Only an extra can rely on another being there.
		if isOfKind && isThere && (!n.isExtra() || l.entry.IsExtra()) {
			found = append(found, n)
		}
	}
	found = object.Narrow(found, func(n named) bool { return n.id.Namespace == namespace })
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
