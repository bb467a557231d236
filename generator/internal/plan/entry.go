package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/inuse"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Entry is one object through all cases.
type Entry struct {
	// Object is what the patches start from.
	Object *object.Object
	// Source is the Bundle's object that this one stands for, if there is one.
	Source  *object.Object
	Purpose Purpose
	// When must all hold for an install to have the object.
	When []*condition.Condition
	// Conditional is set for the role of a grant, and for its binding.
	Conditional *Conditional
	// Guard is set for a policy that refuses to delete what is in use, and for its bindings.
	Guard *inuse.Guard
	// Autoscalers are the entries that set this workload's replicas.
	Autoscalers []*Entry
	// Base is the unpatched object.
	Base *Variant
	// Variants has nil for a case without the object.
	Variants [caseCount]*Variant
	// Fixed is set if the name never changes; Suffixed, if in namespace scope the
	// install namespace goes after it.
	Fixed, Suffixed bool
}

// Purpose tells the controller's main role and binding from the other objects.
// Entries that take each other's place share one.
type Purpose int

// The purposes.
const (
	Ordinary Purpose = iota
	MainRole
	MainBinding
	MainRoleClusterTier
	MainBindingClusterTier
)

// Variant is an entry in one case.
type Variant struct {
	Part offer.Part
	// PerNamespace places a copy in each watched namespace. Of a cluster-scoped
	// kind there is a copy for each, whose name ends in that namespace.
	PerNamespace bool
	// Tree has a stand-in in each of its holes.
	Tree *object.Node
	// Links are the fields of Tree that depend on the install, holes included.
	Links []Link
	// Watchers are the containers of Tree that are told what to watch.
	Watchers []Watcher

	// changes lead from the entry's Object to Tree.
	changes []change
	holes   []hole
	pins    []object.Field
}

// Watcher is a container, and all that tells it what to watch.
type Watcher struct {
	workload.Container
	// Variables and Flags each give the program the watch list.
	Variables, Flags []string
	// Annotation is the pod's annotation that has the list, or "".
	Annotation string
}

// ID returns the identity of the variant's object. What lies in each watched
// namespace counts as lying in the install's.
func (v *Variant) ID() object.ID {
	id := object.IDOf(v.Tree)
	if v.PerNamespace {
		id.Namespace = ""
	}
	return id
}

// IsChanged reports whether the case has the object otherwise than Base does.
func (v *Variant) IsChanged() bool { return len(v.changes) > 0 }

// Pinned returns the fields and items of Tree that the scope rests on.
func (v *Variant) Pinned() []object.Path {
	var paths []object.Path
	for _, pin := range v.pins {
		if path, found := pin.In(v.Tree); found {
			paths = append(paths, path)
		}
	}
	return paths
}

// Option returns what an install must ask for to have the entry, or "".
func (e *Entry) Option() offer.Option {
	for _, c := range e.When {
		if c != nil && c.Option != "" {
			return c.Option
		}
	}
	return ""
}

// IsExtra reports whether the entry is one of ours that installs hold only on request.
func (e *Entry) IsExtra() bool { return e.Option() != "" }

// IsOnByDefault reports whether an install has the entry without asking for it, where its case does.
func (e *Entry) IsOnByDefault(defaults condition.Values) bool {
	return !slices.ContainsFunc(e.When, func(c *condition.Condition) bool { return !c.Holds(defaults, 0) })
}

// Trees returns the entry's object as each case has it, and each tree once.
func (e *Entry) Trees() []*object.Node {
	var trees []*object.Node
	for _, v := range e.Variants {
		if v != nil && !slices.Contains(trees, v.Tree) {
			trees = append(trees, v.Tree)
		}
	}
	return trees
}

func (e *Entry) isIn(in offer.Install, defaults condition.Values) bool {
	fails := func(c *condition.Condition) bool { return !c.HoldsIn(in, defaults) }
	return e.Variants[CaseOf(in.Mode)] != nil && !slices.ContainsFunc(e.When, fails)
}

// leaveOut takes the entry out of namespace scope.
func (e *Entry) leaveOut() {
	for _, c := range namespaceCases {
		e.Variants[c] = nil
	}
}

// namespaced returns the entry in namespace scope, or nil. What the two cases
// of that scope hold, and in which part, is the same.
func (e *Entry) namespaced() *Variant { return e.Variants[WatchingOwn] }
