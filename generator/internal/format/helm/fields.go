package helm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// keepOwnFields keeps values from bringing back the fields that the plan leaves
// out. It comes after the service's own values and patches, and before the workloads'.
func (c *chart) keepOwnFields() {
	for _, t := range c.plan.Ties {
		if t.Object != nil {
			c.followPlan(t)
		}
	}
	for _, e := range c.entries {
		if len(c.plan.Config.Chart.Patches) > 0 {
			c.edit(e, c.storePatches)
		}
		c.yieldToAutoscalers(e)
		c.keepLiveKeys(e)
	}
}

// followPlan gives a value's field as the plan has it while the value is at its
// default, and leaves it out while the value is empty.
func (c *chart) followPlan(t bundle.Tie) {
	e, value := c.plan.EntryOf(t.Object), reader(strings.Split(t.Path, "."))
	asWritten := object.Get(t.Object.Root, t.Pointer...)
	omitsEmpty := stored.OmitsEmpty(t.Object.Root, t.Pointer)
	source := c.source(place{entry: e}, t.Pointer...)

	// Where the plan left the field out, a null shows the value its place.
	c.edits[e] = slices.Insert(c.edits[e], 0, func(tree *object.Node) {
		if source == nil && object.Get(tree, t.Pointer...) == nil && hasPlaceFor(tree, t.Pointer) {
			object.Set(tree, object.From(nil), t.Pointer...)
		}
	})
	c.edit(e, func(tree *object.Node) {
		written := object.Get(tree, t.Pointer...)
		if written == nil || written.Tag != tagInline && written.Tag != tagBlock {
			return
		}
		if omitsEmpty {
			written = when(value, written)
		}
		if source != nil || !omitsEmpty || !stored.IsEmpty(asWritten) {
			written = unlessDefault(value, t.Default, source, asWritten, written)
		}
		object.Set(tree, written, t.Pointer...)
	})
}

// hasPlaceFor reports whether a field's map exists, or is one that went with its last key.
func hasPlaceFor(tree *object.Node, field object.Path) bool {
	parent := field[:len(field)-1]
	if object.IsMap(object.Get(tree, parent...)) {
		return true
	}
	return object.Get(tree, parent...) == nil && stored.OmitsEmpty(tree, parent) &&
		object.IsMap(object.Get(tree, parent[:len(parent)-1]...))
}

// storePatches gives the literals of chart.patches their stored form. It changes
// the tree in place, since later edits know nodes by their addresses.
func (c *chart) storePatches(tree *object.Node) {
	for _, change := range object.Diff(tree, stored.Form(tree)) {
		path := change.Path
		old := object.Get(tree, path...)
		switch {
		case old != nil && (hasPlaceholder(old) || c.extensions[old] != nil):
		case change.Value == nil:
			object.Delete(tree, path...)
		default:
			object.Set(tree, change.Value, path...)
		}
	}
}

// yieldToAutoscalers keeps the source's number as the default of replicaCount.
// An install with an autoscaler gets the field only if that value is changed.
func (c *chart) yieldToAutoscalers(e *plan.Entry) {
	if len(e.Autoscalers) == 0 || object.As[int](e.Source.Root, plan.ReplicasPath...) == 0 {
		return
	}
	replicas := object.Get(e.Source.Root, plan.ReplicasPath...)
	if c.source(place{entry: e}, plan.ReplicasPath...) == nil {
		c.bases[e] = object.Copy(c.bases[e])
		object.Set(c.bases[e], replicas, plan.ReplicasPath...)
	}
	c.edit(e, func(tree *object.Node) {
		var switches []string
		for _, scaler := range e.Autoscalers {
			if scaler.Variants[c.editing] == nil {
				continue
			}
			if len(c.guards[scaler]) == 0 {
				return
			}
			switches = append(switches, allOf(c.guards[scaler]...))
		}
		if len(switches) > 0 {
			object.Set(tree, when(call("not", anyOf(switches...)), replicas), plan.ReplicasPath...)
		}
	})
}

// keepLiveKeys writes what the cluster has into the empty keys that a TLS Secret
// must have. Writing the same again neither resets them nor conflicts.
func (c *chart) keepLiveKeys(e *plan.Entry) {
	if !e.Object.Is(kinds.Secret) {
		return
	}
	c.edit(e, func(tree *object.Node) {
		namespace := pipelineOf(object.Get(tree, "metadata", "namespace"))
		name := pipelineOf(object.Get(tree, "metadata", "name"))
		secret := call("lookup", `"v1"`, `"Secret"`, namespace, name)
		for _, key := range bundle.RequiredPlaceholders(tree) {
			own := object.Get(tree, key...)
			if isPlaceholder(own) {
				continue // a value sets it
			}
			live := call("dig", `"data"`, strconv.Quote(key[1]), `""`, secret)
			if key[0] == "stringData" {
				live += " | b64dec"
			}
			object.Set(tree, quoted(live+" | "+call("default", strconv.Quote(own.Value))), key...)
		}
	})
}
