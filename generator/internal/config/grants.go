package config

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Grant is a role for the controller, and its binding. They exist while one of
// the rules holds.
type Grant struct {
	Name  string `key:"name"`
	In    Reach  `key:"in"`
	Rules []Rule `key:"rules"`
}

// Reach is where a Grant holds. It is InWatched if it is empty.
type Reach string

// The reaches.
const (
	InWatched Reach = "watched"
	InInstall Reach = "install"
	InCluster Reach = "cluster"
)

// Rule is an RBAC rule under a condition.
type Rule struct {
	When            *condition.Condition `key:"when"`
	APIGroups       []string             `key:"apiGroups"`
	Resources       []string             `key:"resources"`
	ResourceNames   []string             `key:"resourceNames"`
	NonResourceURLs []string             `key:"nonResourceURLs"`
	Verbs           []string             `key:"verbs"`
}

// Plain returns the rule without its condition.
func (r Rule) Plain() rbac.Rule {
	return rbac.Rule{
		APIGroups:       r.APIGroups,
		Resources:       r.Resources,
		ResourceNames:   r.ResourceNames,
		NonResourceURLs: r.NonResourceURLs,
		Verbs:           r.Verbs,
	}
}

var reaches = []Reach{InWatched, InInstall, InCluster}

func (d *decoder) validateGrants() {
	for i, g := range d.config.Grants {
		key := Item("grants", i)
		switch {
		case len(validation.IsDNS1123Subdomain(g.Name)) > 0:
			d.errorf(key+".name",
				"a grant needs a name for its role and binding, of lower-case letters, digits, \"-\" and \".\"; "+
					"%q is not valid",
				g.Name)
		case g.In != "" && !slices.Contains(reaches, g.In):
			d.errorf(key+".in", "unknown place %q%s", g.In, diag.Suggest(string(g.In), reaches))
		case len(g.Rules) == 0:
			d.errorf(key, "grant %s has no rules; add some, or remove it", g.Name)
		}
		for j, r := range g.Rules {
			key := Item(key+".rules", j)
			onResources := len(r.APIGroups) > 0 && len(r.Resources) > 0
			onURLs := len(r.NonResourceURLs) > 0
			if len(r.Verbs) == 0 || onResources == onURLs {
				d.errorf(key, "a rule needs verbs, and either apiGroups with resources or nonResourceURLs")
			}
			d.checkCondition(key+".when", r.When)
		}
	}
}

// checkCondition makes sure that the condition has the defaults that it needs.
func (d *decoder) checkCondition(key string, when *condition.Condition) {
	for _, subject := range when.Subjects() {
		if subject.Value == nil || d.settled["values"] {
			continue
		}
		v, mapKey := d.config.valueAt(subject.Value)
		path := strings.Join(subject.Value, ".")
		switch {
		case v == nil:
			paths := slices.Sorted(maps.Keys(d.config.ownValues))
			d.errorf(key, "the condition reads %s, which is not under `values:`%s", path, diag.Suggest(path, paths))
		case subject.Op == token.ILLEGAL || mapKey != nil:
			// It only asks whether something is set, or reads a key whose type is not known.
		case v.IsCollection() || v.Type == BooleanType:
			d.errorf(key, "the condition compares %s, which is a %s; write values.%[1]s alone", path, v.Type)
		case subject.Number == nil && v.Enum != nil && !slices.Contains(v.Enum, subject.Text):
			d.errorf(key, "the condition compares %s with %q, which it can never be%s",
				path, subject.Text, diag.Suggest(subject.Text, v.Enum))
		}
	}
}
