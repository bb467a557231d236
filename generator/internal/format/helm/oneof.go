package helm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// exclusiveKeys returns the groups of fields of which only one is allowed: Kubernetes' own,
// and those of a monitor's TLS config, whose choice of secret or configMap is a volume's too.
func exclusiveKeys() [][]string {
	var groups [][]string
	for _, group := range vet.OneOfs {
		groups = append(groups, group.Keys)
	}
	return append(groups, []string{"ca", "caFile"}, []string{"cert", "certFile"}, []string{"keySecret", "keyFile"})
}

// choice is a place in a value's default where a user can choose otherwise.
type choice struct {
	path object.Path
	// helper settles it, given the map at the path and then the words.
	helper string
	words  []string
}

// choicesIn finds the choices that a default has made.
func choicesIn(initial *object.Node) []choice {
	var found []choice
	object.Walk(initial, func(path object.Path, n *object.Node) bool {
		for _, group := range exclusiveKeys() {
			set := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return object.Get(n, key) == nil })
			if len(set) != 1 {
				continue
			}
			others := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return key == set[0] })
			found = append(found, choice{slices.Clone(path), "values.oneOf", append(set, others...)})
		}
		for _, typed := range vet.TypedKeys {
			ownType := object.Text(n, "type")
			if object.Get(n, typed.Key) != nil || slices.Contains(typed.OtherTypes, ownType) {
				words := []string{typed.Key, typed.ItsType, ownType}
				found = append(found, choice{slices.Clone(path), "values.onlyWithType", words})
			}
		}
		return object.IsMap(n) // Helm replaces a list whole
	})
	return found
}

// yieldChoices makes a map value's default give way where the user chooses otherwise.
func (c *chart) yieldChoices(value pipeline, initial *object.Node) {
	for _, each := range choicesIn(initial) {
		holder := value
		for _, key := range each.path {
			holder = keyOf(holder, key)
		}
		c.prepare(each.helper, append([]pipeline{holder}, template.QuoteAll(each.words...)...)...)
	}
}

// rival is a field that Kubernetes does not allow beside a value's.
type rival struct {
	slot *template.Slot
	// isDisplaced is the condition that the user has set that value.
	isDisplaced pipeline
}

// noteRivals finds a field's rivals. It has some where the value's default is empty,
// is a type, or has given way to a scope's patch.
func (d *draft) noteRivals(field object.Field, t tied) {
	path, found := field.In(d.variant.Tree)
	if !found {
		return
	}
	for _, each := range vet.Rivals(d.variant.Tree, path) {
		excludes := template.Not(template.Call("has", template.Call("toJson", t.read), unsetForms))
		if each.Against != nil {
			excludes = template.Call("has", t.read, template.List(template.QuoteAll(each.Against...)...))
		}
		if slot := d.At(path.Parent().At(each.Key)...); slot != nil {
			d.rivals = append(d.rivals, rival{slot, template.All(isChanged(t.read, t.initial), excludes)})
		}
	}
}

// unsetForms are, as JSON, the values that make no choice.
var unsetForms = template.List(template.QuoteAll("null", `""`)...)

// yieldRivals comes after the other features, which could not edit a field that is under a condition.
func (c *chart) yieldRivals() {
	for _, e := range c.entries {
		c.edit(e, func(d *draft) {
			for _, each := range d.rivals {
				each.slot.Guard(template.Not(each.isDisplaced))
			}
		})
	}
}

// hasChosen is the condition that a user has set a value whose default is empty.
func (c *chart) hasChosen(field bundle.ValueField) pipeline {
	if field.IsCollection() {
		return reader(field.Keys())
	}
	return c.asText(reader(field.Keys())) // as a text, 0 is set too
}

// refuseTwoChoices makes the chart fail where a user sets two values that each offer one of a set of fields.
func (c *chart) refuseTwoChoices(fields []bundle.ValueField) {
	offers := slices.DeleteFunc(slices.Clone(fields), func(field bundle.ValueField) bool { return !field.Waits })
	for i, a := range offers {
		for _, b := range offers[i+1:] {
			areNeighbours := a.Object == b.Object && slices.Equal(a.At.Parent(), b.At.Parent())
			if !areNeighbours {
				continue
			}
			const both = "%s and %s are both set, and Kubernetes allows only one of %s and %s; leave one empty"
			message := fmt.Sprintf(both, a.Path, b.Path, a.At.Last(), b.At.Last())
			c.failIf(template.All(c.hasChosen(a), c.hasChosen(b)), message)
		}
	}
}

// serviceFields are those that Kubernetes allows only in Services of some types.
var serviceFields = map[string][]string{
	"clusterIP":                     {"ClusterIP"},
	"nodePort":                      {"NodePort", "LoadBalancer"},
	"externalTrafficPolicy":         {"NodePort", "LoadBalancer"},
	"allocateLoadBalancerNodePorts": {"LoadBalancer"},
	"healthCheckNodePort":           {"LoadBalancer"},
	"loadBalancerClass":             {"LoadBalancer"},
	"loadBalancerSourceRanges":      {"LoadBalancer"},
}

// yieldToServiceType drops the source's fields that the chosen type does not allow.
func (c *chart) yieldToServiceType(spec place, value pipeline) {
	const usual = "ClusterIP"
	chosen := template.Call("default", template.Quote(usual), value)
	c.editAt(spec, func(d *draft, spec *template.Slot) {
		planned := cmp.Or(object.Text(d.variant.Tree, "spec", "type"), usual)
		for _, holder := range append(slices.Clone(spec.At("ports").Items()), spec) {
			for key, allowed := range serviceFields {
				field := holder.At(key)
				isAddress := key == "clusterIP" && field.Text() != "None" // any type can have one
				if field.Data() == nil || isAddress {
					continue
				}
				if !slices.Contains(allowed, planned) { // externalIPs allow some in a ClusterIP Service
					allowed = append([]string{planned}, allowed...)
				}
				source := cmp.Or(object.Text(c.base(d.entry), "spec", "type"), usual)
				if !slices.Contains(allowed, source) { // the value's default then stands for the planned type
					allowed = append([]string{source}, allowed...)
				}
				field.Guard(template.Call("has", chosen, template.List(template.QuoteAll(allowed...)...)))
			}
		}
	})
}
