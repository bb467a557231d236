package helm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const removesScope = "the patch removes %s, and with it what namespace scope sets; " +
	"leave that in place, or add `scope: cluster`"

// removeField removes a map's field while the patch's condition holds.
func (p patching) removeField(path object.Path, from *object.Node, key string) {
	old := object.Get(from, key)
	if old == nil {
		return
	}
	p.checkRemoval(path.At(key), old)
	if p.condition == "" {
		object.Delete(from, key)
	} else {
		object.Set(from, when(call("not", p.condition), old), key)
	}
}

// checkRemoval refuses to remove what a standard value would put back, or what the scope rests on.
func (p patching) checkRemoval(path object.Path, old *object.Node) {
	for _, claim := range p.chart.claims[p.entry].overlapping(path) {
		if !startsWith(claim.field, path) {
			continue
		}
		if n := object.Get(old, claim.field[len(path):]...); n != nil && !isPlaceholder(n) {
			const claimed = "the patch removes %s, which the value %s sets; " +
				"change that value's default with `patches:` instead"
			p.errorf(claimed, claim.field.Pointer(), claim.value)
		}
	}
	if p.chart.editing == plan.ClusterWide {
		return
	}
	key, annotation := path[len(path)-1], p.chart.plan.Config.Watch.Annotation
	limitsWebhook := path[0] == "webhooks" && key == "namespaceSelector"
	tellsPod := annotation != "" && (key == annotation || object.Get(old, annotation) != nil)
	isScopes := func(item *object.Node) bool { return p.isScopes(path, item) }
	tellsContainer := slices.ContainsFunc(object.Items(old), isScopes)
	if limitsWebhook || tellsPod || tellsContainer {
		p.errorf(removesScope, vet.Dotted(path))
	}
}

// deleteItem removes the items that have the name of the patch's, or else all of its fields.
func (p patching) deleteItem(path object.Path, list, item *object.Node) {
	takeDirective(item)
	if name := object.Get(item, "name"); name != nil {
		item = object.Map()
		object.Set(item, name, "name")
	}
	if len(item.Content) == 0 || hasPlaceholder(item) {
		const unnamed = "%s: an item that deletes needs the name or the fields of its target, without actions"
		p.errorf(unnamed, vet.Dotted(path))
		return
	}
	// A name that follows the release is an action in the list, and text in the plan.
	planned := object.Items(p.entry.Variants[p.chart.editing].Tree, path...)
	for i, old := range list.Content {
		renamed := i < len(planned) && object.Get(old, "name") != nil && isPlaceholder(object.Get(old, "name"))
		if !hasFields(unconditional(old), item) && (!renamed || !hasFields(planned[i], item)) {
			continue
		}
		if p.isScopes(path, old) {
			p.errorf(removesScope, object.Text(item, "name"))
		}
		p.removeItem(old)
	}
}

// unconditional returns what a node holds below its conditions.
func unconditional(n *object.Node) *object.Node {
	for n.Tag == tagWhen || n.Tag == tagEither {
		n = n.Content[0]
	}
	return n
}

func hasFields(n, fields *object.Node) bool {
	for key, value := range object.Fields(fields) {
		if !object.Equal(object.Get(n, key), value) {
			return false
		}
	}
	return true
}

// removeItem only marks the item, since the values that come later find others by their index.
func (p patching) removeItem(item *object.Node) {
	p.chart.removed[item] = append(p.chart.removed[item], p.condition)
}

// isRemoved reports whether the item is gone wherever the patch holds.
func (p patching) isRemoved(item *object.Node) bool {
	conditions := p.chart.removed[item]
	return slices.Contains(conditions, "") || slices.Contains(conditions, p.condition)
}

// removeItems takes the marked items out of the lists below a node, placeholders included.
func (c *chart) removeItems(n *object.Node) {
	if len(c.removed) == 0 {
		return
	}
	for i := len(n.Content) - 1; i >= 0; i-- {
		child := n.Content[i]
		had := len(child.Content)
		c.removeItems(child)
		switch conditions := c.removed[child]; {
		case slices.Contains(conditions, ""):
			n.Content = slices.Delete(n.Content, i, i+1)
		case len(conditions) > 0:
			n.Content[i] = when(call("not", anyOf(conditions...)), child)
		case object.IsMap(n) && object.IsList(child) && had > 0 && len(child.Content) == 0:
			// The API server would drop an empty list, which then shows as drift.
			n.Content = slices.Delete(n.Content, i-1, i+1)
			i--
		}
	}
}

// isScopes reports whether an item of a list is a variable or an argument that namespace scope sets.
func (p patching) isScopes(list object.Path, item *object.Node) bool {
	cfg := p.chart.plan.Config
	if p.chart.editing == plan.ClusterWide {
		return false
	}
	switch list[len(list)-1] {
	case "env":
		variable := unconditional(item)
		names := append(slices.Collect(maps.Keys(cfg.NamespaceScope.Env)), cfg.Watch.Env)
		name := object.Text(variable, "name")
		ownNamespace := object.Text(variable, "valueFrom", "fieldRef", "fieldPath") == "metadata.namespace"
		feedsFlag := ownNamespace && cfg.Watch.Flag != "" && p.chart.editing == plan.WatchingOwn
		return name != "" && slices.Contains(names, name) || feedsFlag
	case "args", "command":
		return slices.Contains(cfg.NamespaceScope.Args, object.Text(item)) || mentions(item, cfg.Watch.Flag)
	}
	return false
}

// isValues reports whether an item of a list is a variable or an argument that one of `values:` sets.
func (p patching) isValues(list object.Path, item *object.Node) bool {
	for _, t := range p.chart.plan.Ties {
		switch list[len(list)-1] {
		case "env":
			variable := cmp.Or(object.Get(unconditional(item), "name"), item)
			if mentions(variable, t.Env) || t.PerKey() && mentions(variable, t.Env+"_") {
				return true
			}
		case "args", "command":
			if mentions(item, t.Flag) || t.ViaEnv && mentions(item, t.Env) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether a text or a pipeline at or below a node has a flag's or a variable's name in it.
func mentions(n *object.Node, name string) bool {
	words := strings.FieldsFunc(n.Value, func(r rune) bool { return strings.ContainsRune(` ="$()%`, r) })
	below := func(child *object.Node) bool { return mentions(child, name) }
	return slices.Contains(words, name) || slices.ContainsFunc(n.Content, below)
}
