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

// speaks reports whether the resource says anything, if only by an empty deletion policy.
func (p policies) speaks() bool { return p.applies || p.orphan }

// policyFields says which of the three fields a version's spec has.
type policyFields struct{ single, list, deletion bool }

func (m *Migration) fieldsOf(tree *object.Node) policyFields {
	schema := m.schemaOf(tree)
	has := func(key string) bool { return object.Path{"spec", key}.Schema(schema) != nil }
	return policyFields{single: has(singleKey), list: has(listKey), deletion: has(deletionKey)}
}

var everything = policy.Set{policy.All}

// policiesOf reads a resource that has its defaults.
func (m *Migration) policiesOf(tree *object.Node) (policies, error) {
	spec := object.Get(tree, "spec")
	word := object.Text(spec, singleKey)
	deletion := object.Text(spec, deletionKey)
	list := object.Get(spec, listKey)

	p := policies{applies: word != "" || deletion != "" || object.IsList(list), set: everything}
	if object.IsList(list) {
		p.set = policy.Set{}
		for _, action := range object.Texts(list) {
			p.set = append(p.set, policy.Action(action))
		}
	}
	if deletion != "" {
		p.orphan = !strings.EqualFold(deletion, string(policy.Delete))
	} else {
		fields := m.fieldsOf(tree)
		p.orphan = fields.deletion && fields.list && p.set.Equal(everything)
	}
	if word == "" {
		return p, nil
	}

	meant, isKnown := m.bundle.Config.LegacyPolicies()[word]
	if !isKnown {
		return p, m.unknownPolicy(word)
	}
	// Either field may be there only as a default.
	if p.set.Equal(everything) {
		p.set = meant
		p.single = true
		return p, nil
	}
	agree := meant.Equal(everything) || meant.Equal(p.set) || p.orphan && meant.WithoutDelete().Equal(p.set)
	if !agree {
		return p, fmt.Errorf("its managementPolicy %s and its managementPolicies %s disagree; remove one", word, p.set)
	}
	return p, nil
}

func (m *Migration) unknownPolicy(word string) error {
	known := slices.Sorted(maps.Keys(m.bundle.Config.LegacyPolicies()))
	return fmt.Errorf(
		"the managementPolicy %s is not one of %s; give its list in the config, like `managementPolicies: {legacy: "+
			"{%[1]s: [Observe]}}`",
		word, strings.Join(known, ", "))
}

// carryPolicies says in tree's own fields what stored says, and returns that.
func (m *Migration) carryPolicies(stored, tree *object.Node) (policies, error) {
	spec := object.Get(tree, "spec")
	fields := m.fieldsOf(tree)
	p, err := m.policiesOf(stored)

	// A result that has the older fields alone takes their words, known or not.
	hasOlderFields := fields.single && !fields.list && (fields.deletion || !p.orphan)
	if hasOlderFields && object.Get(spec, listKey) == nil {
		p.unread = object.Text(spec, singleKey)
		return p, nil
	}
	if err != nil || !p.speaks() || !object.IsMap(spec) {
		return p, err
	}

	// The list must orphan by itself if no deletion policy can, or if its Delete would win over that.
	set := p.set
	deleteWouldWin := p.single && slices.Contains(set, policy.Delete)
	if p.orphan && set.Allows(policy.Delete) && (!fields.deletion || deleteWouldWin) {
		set = set.WithoutDelete()
	}
	if fields.list {
		object.Delete(spec, singleKey)
	}
	if fields.list && (p.single || !set.Equal(p.set)) {
		if err := set.Check(m.bundle.Config.SupportedPolicies()); err != nil {
			return p, fmt.Errorf("its policies cannot be carried over: %w", err)
		}
		object.Set(spec, object.From(set), listKey)
	}
	if !fields.deletion {
		object.Delete(spec, deletionKey)
	} else if p.orphan && object.Text(spec, deletionKey) == "" {
		object.Set(spec, object.String(orphan), deletionKey)
	}
	return p, nil
}

// keepsOrphaning has the last word, after the config's mappings and the defaults.
func (m *Migration) keepsOrphaning(before policies, tree *object.Node) error {
	if before.unread != "" {
		keepsWord := object.Text(tree, "spec", singleKey) == before.unread
		keepsDeletion := !before.orphan || object.Text(tree, "spec", deletionKey) != ""
		if keepsWord && keepsDeletion {
			return nil // the same words, whatever they mean
		}
		if _, isKnown := m.bundle.Config.LegacyPolicies()[before.unread]; !isKnown {
			return m.unknownPolicy(before.unread)
		}
	}
	if !before.speaks() || before.deletesAtWorst() {
		return nil
	}
	after, err := m.policiesOf(m.withDefaults(tree))
	if err == nil && after.deletesAtWorst() {
		return errors.New("deleting it leaves its external resource alone, and deleting the result would not; " +
			"the result needs managementPolicies or a deletionPolicy, and `fields` must not drop them")
	}
	return err
}

// upgradePolicy gives a resource the list in place of the single policy, if its
// version has the list. It reports whether that changes what is stored.
func (m *Migration) upgradePolicy(o *object.Object) bool {
	fields := m.fieldsOf(o.Root)
	if object.Text(o.Root, "spec", singleKey) == "" || !fields.list {
		return false
	}
	stored := m.withDefaults(o.Root)
	before, err := m.carryPolicies(stored, o.Root)
	if err == nil {
		err = m.keepsOrphaning(before, o.Root)
	}
	if err != nil {
		m.report.Errorf(o.PosOf("spec"), "%s: %w", o.ID(), err)
		return false
	}
	upgraded := m.withDefaults(o.Root)
	return !fields.single || !object.Equal(object.Get(stored, "spec", listKey), object.Get(upgraded, "spec", listKey))
}
