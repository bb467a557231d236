package bundle

import (
	"reflect"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var twinAdmission = diag.NewNote("twin-admission", "A webhook that admits the original now admits its twin too.",
	"make the controller accept the twin at that path, or give the twin a webhook of its own")

// mirrorRights lets each ClusterRole do to a twin what it can do to the original.
func mirrorRights(cfg *config.Config, set *Set, twins Twins) {
	if len(twins) == 0 {
		return
	}
	// A rule for the original does nothing in a namespace, and its mirror would.
	boundLocally, boundWidely := map[*object.Object]bool{}, map[*object.Object]bool{}
	for _, b := range set.access().Bindings {
		if b.IsClusterWide() {
			boundWidely[b.Role] = true
		} else {
			boundLocally[b.Role] = true
		}
	}
	for _, pair := range twins {
		pos := cfg.Pos(pair.Key)
		for _, role := range set.OfKind(kinds.ClusterRole) {
			if boundLocally[role] && !boundWidely[role] || rbac.Aggregates(role) {
				continue
			}
			for _, rule := range rbac.Mirror(rbac.Of(role), pair.Original.Resource, pair.Twin) {
				object.Append(role.Root, object.Path{"rules"}, object.From(rule))
				role.Origins = append(slices.Clip(role.Origins), object.Origin{Rule: object.From(rule), Pos: pos})
			}
		}
	}
}

// MirrorGrant returns the rules by which the controller may do to the twins what a
// grant lets it do to the originals, under the same conditions, less what a grant gives already.
func (t Twins) MirrorGrant(g config.Grant, all []config.Grant) []config.Rule {
	if g.In == config.InInstall { // a rule for the original does nothing there
		return nil
	}
	var mirrored []config.Rule
	for _, r := range g.Rules {
		held := heldWhenever(r, all)
		for _, pair := range t {
			for _, rule := range rbac.Missing(held, rbac.Mirror([]rbac.Rule{r.Plain()}, pair.Original.Resource, pair.Twin)) {
				mirrored = append(mirrored, config.Rule{
					When:          r.When,
					APIGroups:     rule.APIGroups,
					Resources:     rule.Resources,
					ResourceNames: rule.ResourceNames,
					Verbs:         rule.Verbs,
				})
			}
		}
	}
	return mirrored
}

// heldWhenever returns what the grants give in the watched namespaces while a rule holds.
func heldWhenever(r config.Rule, grants []config.Grant) []rbac.Rule {
	var held []rbac.Rule
	for _, g := range grants {
		for _, other := range g.Rules {
			if g.In != config.InInstall && (other.When == nil || reflect.DeepEqual(other.When, r.When)) {
				held = append(held, other.Plain())
			}
		}
	}
	return held
}

// mirrorWebhooks has each webhook that admits an original admit its twin, unless
// the sources have a webhook of that kind which names the twin.
func mirrorWebhooks(cfg *config.Config, set *Set, twins Twins, report *diag.Report) {
	for _, pair := range twins {
		for _, kind := range []object.GroupKind{kinds.ValidatingWebhooks, kinds.MutatingWebhooks} {
			var hooks []*object.Node
			for _, o := range set.OfKind(kind) {
				hooks = append(hooks, object.Items(o.Root, "webhooks")...)
			}
			if slices.ContainsFunc(hooks, func(hook *object.Node) bool { return namesResource(hook, pair.Twin.Resource) }) {
				continue
			}
			served := crd.Served(set.CRDOf(pair.Twin.GroupKind()))
			for _, hook := range hooks {
				if mirrorHook(hook, pair, served) {
					const message = "webhook %s admits each %s, so it is now called for each %s too"
					report.Note(twinAdmission.At(cfg.Pos(pair.Key), message,
						object.Text(hook, "name"), pair.Original.Kind, pair.Twin.Kind))
				}
			}
		}
	}
}

func rulesOf(hook *object.Node) []admissionv1.RuleWithOperations {
	var rules []admissionv1.RuleWithOperations
	_ = object.Decode(object.Get(hook, "rules"), &rules) // the sources' shapes were checked
	return rules
}

func namesResource(hook *object.Node, resource kinds.Resource) bool {
	return slices.ContainsFunc(rulesOf(hook), func(rule admissionv1.RuleWithOperations) bool {
		isIt := func(name string) bool { return strings.HasPrefix(name+"/", resource.Plural+"/") }
		return listsOrAll(rule.APIGroups, resource.Group) && slices.ContainsFunc(rule.Resources, isIt)
	})
}

func listsOrAll(list []string, item string) bool {
	return slices.Contains(list, item) || slices.Contains(list, "*")
}

// matchedParts returns what a rule matches of a kind: "" for the resource itself, and "/status" and the like.
func matchedParts(rule admissionv1.RuleWithOperations, of kinds.Custom) []string {
	isInScope := rule.Scope == nil || *rule.Scope == admissionv1.AllScopes || string(*rule.Scope) == string(of.Scope)
	if !isInScope || !listsOrAll(rule.APIGroups, of.Group) {
		return nil
	}
	var parts []string
	for _, name := range rule.Resources {
		if plural, _, _ := strings.Cut(name, "/"); plural == "*" || plural == of.Plural {
			parts = append(parts, strings.TrimPrefix(name, plural))
		}
	}
	return parts
}

// mirrorHook adds a rule for the twin beside each that matches only the original, and reports whether there was one.
func mirrorHook(hook *object.Node, pair twin.Pair, served []string) bool {
	isMirrored := false
	for _, rule := range rulesOf(hook) {
		mirror := admissionv1.RuleWithOperations{Operations: rule.Operations}
		for _, part := range matchedParts(rule, pair.Original) {
			if !slices.Contains(matchedParts(rule, pair.Twin), part) {
				mirror.Resources = append(mirror.Resources, pair.Twin.Plural+part)
			}
		}
		if len(mirror.Resources) == 0 {
			continue
		}
		mirror.APIGroups = []string{pair.Twin.Group}
		mirror.Scope = new(admissionv1.NamespacedScope)
		mirror.APIVersions = slices.DeleteFunc(slices.Clone(served), func(v string) bool { return !listsOrAll(rule.APIVersions, v) })
		if len(mirror.APIVersions) == 0 {
			mirror.APIVersions = served
		}
		object.Append(hook, object.Path{"rules"}, object.From(mirror))
		isMirrored = true
	}
	return isMirrored
}
