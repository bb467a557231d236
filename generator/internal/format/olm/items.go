package olm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// item is an entry in one case. One in the install namespace has no namespace.
type item struct {
	*object.Object
	entry        *plan.Entry
	perNamespace bool
}

// namespaceMark stands for the install namespace, which a bundle does not know.
const namespaceMark = "\x00namespace\x00"

// anyInstall fills in links. It has cluster scope's names, which have no suffix.
var anyInstall = offer.Install{Mode: offer.AllNamespaces, Namespace: namespaceMark}

// itemsOf returns the objects of a case, after olm.omit and olm.patches.
func (w *writer) itemsOf(in plan.Case, report *diag.Report) []*item {
	var items []*item
	var ids []object.ID
	for _, e := range w.plan.Entries {
		v, held := e.Variants[in], w.held(e, in)
		if v == nil || e.Option != "" || e.Conditional != nil && len(held) == 0 {
			continue
		}
		it := &item{&object.Object{Root: object.Copy(v.Tree), Pos: e.Object.Pos}, e, v.PerNamespace}
		for _, link := range v.Links {
			if !link.OnlyRenamed {
				object.Set(it.Root, link.Text.Fill(anyInstall, namespaceMark), link.Path...)
			}
		}
		if it.Namespace() == namespaceMark {
			object.Delete(it.Root, "metadata", "namespace")
		}
		if e.Conditional != nil && kinds.IsRole(it.ID().GroupKind) {
			object.Set(it.Root, rbac.Node(held), "rules")
		}
		deleteAnnotations(it.Root, plan.CaseAnnotation)
		if ids = append(ids, it.ID()); !w.omits(it) {
			items = append(items, it)
		}
	}
	for i, pattern := range w.settings.Omit {
		if !slices.ContainsFunc(ids, func(id object.ID) bool { return id.Matches(pattern) }) {
			report.Notef(w.plan.Config.Pos(config.Item("olm.omit", i)), "olm.omit: there is no %s; check its spelling, or remove it", pattern)
		}
	}
	items = w.patched(items, ids, report)
	w.followRenames(items, in)
	return items
}

// omits reports whether olm.omit names an item in any scope, or the role that it binds.
func (w *writer) omits(it *item) bool {
	ids := []object.ID{it.ID(), it.entry.Object.ID()}
	for _, tree := range []*object.Node{it.Root, it.entry.Object.Root} {
		if kinds.IsBinding(it.ID().GroupKind) {
			ids = append(ids, object.ID{GroupKind: object.GroupKind{Kind: object.Text(tree, "roleRef", "kind")}, Name: object.Text(tree, "roleRef", "name")})
		}
	}
	return slices.ContainsFunc(ids, func(id object.ID) bool { return slices.ContainsFunc(w.settings.Omit, id.Matches) })
}

func (w *writer) patched(items []*item, ids []object.ID, report *diag.Report) []*item {
	var queue patch.Queue[*item]
	for _, p := range patch.Read(w.plan.Config, "olm.patches", w.settings.Patches, report) {
		if !slices.ContainsFunc(ids, p.Matches) {
			p.Unmatched(ids, report)
		}
		if p.Deletes() {
			items = slices.DeleteFunc(items, func(it *item) bool { return p.Matches(it.ID()) })
			continue
		}
		for _, it := range items {
			if p.Matches(it.ID()) {
				queue.Add(it, p)
			}
		}
	}
	queue.Flush(func(it *item, patches []patch.Patch) {
		if tree, ok := bundle.Patched(it.Root, patches, report); ok {
			it.Root = tree
		}
	})
	return items
}

// held returns the rules of a grant that any install of the bundle needs in a case.
func (w *writer) held(e *plan.Entry, in plan.Case) []rbac.Rule {
	if e.Conditional == nil {
		return nil
	}
	counts := []int{0}
	if in != plan.ClusterWide && w.offer.Has(offer.OwnNamespace, offer.SingleNamespace, offer.MultiNamespace) {
		counts = []int{1}
		if w.offer.Has(offer.MultiNamespace) || w.offer.WatchesOwn {
			counts = []int{1, 2, 3, 1000}
		}
	}
	var held []rbac.Rule
	for _, watched := range counts {
		held = extend(held, e.Conditional.Held(watched))
	}
	return held
}

// extend adds the rules that allow something new.
func extend(held, more []rbac.Rule) []rbac.Rule {
	for _, rule := range more {
		if len(rbac.Missing(held, []rbac.Rule{rule})) > 0 {
			held = append(held, rule)
		}
	}
	return held
}

func (w *writer) gather() {
	w.items = w.itemsOf(w.base, w.report)
	if c := w.plan.Controller; c == nil || !c.Workload.Is(kinds.Deployment) {
		w.report.Errorf(w.plan.Config.Pos("olm"), "an OLM bundle needs a controller that is a Deployment, and OLM runs no StatefulSet or DaemonSet; change the workload, or remove `olm:`")
	} else if w.find(kinds.Deployment, c.Workload.Name()) == nil {
		w.report.Errorf(w.plan.Config.Pos("olm.omit"), "the OLM bundle cannot do without the controller, %s; keep it", c.Workload.ID())
	}
}

// take removes the chosen items, and returns them.
func (w *writer) take(chosen func(*item) bool) []*item {
	var taken []*item
	w.items = slices.DeleteFunc(w.items, func(it *item) bool {
		if !chosen(it) {
			return false
		}
		taken = append(taken, it)
		return true
	})
	return taken
}

func (w *writer) find(kind object.GroupKind, name string) *item { return findIn(w.items, kind, name) }

func findIn(items []*item, kind object.GroupKind, name string) *item {
	for _, it := range items {
		if it.ID() == (object.ID{GroupKind: kind, Name: name}) {
			return it
		}
	}
	return nil
}

// deleteAnnotations removes those whose key holds the text.
func deleteAnnotations(root *object.Node, text string) {
	for key := range object.Fields(object.Copy(object.Get(root, "metadata", "annotations"))) {
		if strings.Contains(key, text) {
			object.Delete(root, "metadata", "annotations", key)
		}
	}
	if left := object.Get(root, "metadata", "annotations"); left != nil && len(left.Content) == 0 {
		object.Delete(root, "metadata", "annotations")
	}
}

// fillNamespace puts text in place of the install namespace, and returns where.
func fillNamespace(root *object.Node, text string) (fields []string) {
	object.Walk(root, func(path object.Path, n *object.Node) bool {
		if object.IsString(n) && strings.Contains(n.Value, namespaceMark) {
			*n, fields = *object.String(strings.ReplaceAll(n.Value, namespaceMark, text)), append(fields, strings.Join(path, "."))
		}
		return true
	})
	return fields
}

// warnOfNamespace settles for the service's default namespace, where nothing
// else can stand for the install's.
func (w *writer) warnOfNamespace(it *item) {
	if fields := fillNamespace(it.Root, w.offer.Namespace); len(fields) > 0 {
		w.report.Notef(it.Pos, "%s names the install namespace in %s, which OLM does not fill in; it is right only for an install in %s", it.ID(), strings.Join(fields, ", "), w.offer.Namespace)
	}
}
