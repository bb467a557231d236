package migrate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const (
	singleKey   = "managementPolicy"
	listKey     = "managementPolicies"
	deletionKey = "deletionPolicy"
	orphan      = "Orphan"
)

// policies are what a resource says about its external resource.
type policies struct {
	// applies is set if it has any of the three fields.
	applies bool
	set     policy.Set
	// single is set if the set comes from the older field.
	single bool
	// orphan is set for the deletion policy Orphan, and for an empty one that means it.
	orphan bool
	// unread is the single policy, where the twin takes it as it is.
	unread string
}

// deletes errs on the side of orphaning. Since the list, Crossplane lets an explicit
// Delete win over Orphan; deletesAtWorst counts that too.
func (p policies) deletes() bool { return p.set.Allows(policy.Delete) && !p.orphan }

func (p policies) deletesAtWorst() bool {
	return p.deletes() || !p.single && slices.Contains(p.set, policy.Delete)
}

func has(schema *object.Node, key string) bool {
	return object.Get(schema, "properties", "spec", "properties", key) != nil
}

// policiesOf reads a resource that has its defaults.
func (m *Migration) policiesOf(tree *object.Node) (policies, error) {
	spec, schema, everything := object.Get(tree, "spec"), m.schemaOf(tree), policy.Set{policy.All}
	word, deletion, list := object.Text(spec, singleKey), object.Text(spec, deletionKey), object.Get(spec, listKey)
	p := policies{applies: word+deletion != "" || object.IsList(list), set: everything}
	if object.IsList(list) {
		p.set = object.As[policy.Set](list)
	}
	p.orphan = deletion != "" && !strings.EqualFold(deletion, string(policy.Delete)) ||
		deletion == "" && has(schema, deletionKey) && has(schema, listKey) && p.set.Equal(everything)
	switch set, known := m.bundle.Config.LegacyPolicies()[word]; {
	case word == "":
	case !known:
		return p, m.unknownPolicy(word)
	case p.set.Equal(everything): // either field may be there only as a default
		p.set, p.single = set, true
	case !set.Equal(everything) && !set.Equal(p.set) && (!p.orphan || !set.WithoutDelete().Equal(p.set)):
		return p, fmt.Errorf("its managementPolicy %s and its managementPolicies %s disagree; remove one", word, p.set)
	}
	return p, nil
}

func (m *Migration) unknownPolicy(word string) error {
	return fmt.Errorf("the managementPolicy %s is none of %s; give its list in the config, like `managementPolicies: {legacy: {%[1]s: [Observe]}}`",
		word, strings.Join(slices.Sorted(maps.Keys(m.bundle.Config.LegacyPolicies())), ", "))
}

// carryPolicies says in tree's own fields what stored says, and returns that.
func (m *Migration) carryPolicies(stored, tree *object.Node) (policies, error) {
	spec, schema := object.Get(tree, "spec"), m.schemaOf(tree)
	p, err := m.policiesOf(stored)
	if !has(schema, listKey) && has(schema, singleKey) && (has(schema, deletionKey) || !p.orphan) && object.Get(spec, listKey) == nil {
		p.unread = object.Text(spec, singleKey)
		return p, nil
	}
	if err != nil || !p.applies && !p.orphan || !object.IsMap(spec) {
		return p, err
	}
	set := p.set
	if p.orphan && set.Allows(policy.Delete) && (!has(schema, deletionKey) || p.single && slices.Contains(set, policy.Delete)) {
		set = set.WithoutDelete()
	}
	if has(schema, listKey) {
		object.Delete(spec, singleKey)
	}
	if has(schema, listKey) && (p.single || !set.Equal(p.set)) {
		if err := set.Check(m.bundle.Config.SupportedPolicies()); err != nil {
			return p, fmt.Errorf("its policies cannot be carried over: %w", err)
		}
		object.Set(spec, object.From(set), listKey)
	}
	if !has(schema, deletionKey) {
		object.Delete(spec, deletionKey)
	} else if p.orphan && object.Text(spec, deletionKey) == "" {
		object.Set(spec, object.String(orphan), deletionKey)
	}
	return p, nil
}

// keepsOrphaning has the last word, after the config's mappings and the defaults.
func (m *Migration) keepsOrphaning(before policies, tree *object.Node) error {
	if before.unread != "" && before.unread == object.Text(tree, "spec", singleKey) && (!before.orphan || object.Text(tree, "spec", deletionKey) != "") {
		return nil // the same words, whatever they mean
	}
	if _, known := m.bundle.Config.LegacyPolicies()[before.unread]; before.unread != "" && !known {
		return m.unknownPolicy(before.unread)
	}
	if !before.applies && !before.orphan || before.deletesAtWorst() {
		return nil
	}
	after, err := m.policiesOf(m.withDefaults(tree))
	if err == nil && after.deletesAtWorst() {
		err = errors.New("deleting it leaves its external resource alone, and deleting the result would not; the result needs managementPolicies or a deletionPolicy, and `fields` must not drop them")
	}
	return err
}

// upgradePolicy gives a resource the list in place of the single policy, if its
// version has the list. It reports whether that changes what is stored.
func (m *Migration) upgradePolicy(o *object.Object) bool {
	if object.Text(o.Root, "spec", singleKey) == "" || !has(m.schemaOf(o.Root), listKey) {
		return false
	}
	stored := m.withDefaults(o.Root)
	before, err := m.carryPolicies(stored, o.Root)
	if err == nil {
		err = m.keepsOrphaning(before, o.Root)
	}
	if err != nil {
		m.report.Errorf(o.PosOf("spec"), "%s: %w", o.ID(), err)
	}
	return err == nil && (!has(m.schemaOf(stored), singleKey) || !object.Equal(object.Get(stored, "spec", listKey), object.Get(m.withDefaults(o.Root), "spec", listKey)))
}
