package rbac

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// retiredGroup has served nothing since Kubernetes 1.22.
const retiredGroup = "extensions"

var apiVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// resolve returns what a pair of group and resource stands for, or why nothing
// can. Other people's groups may hold anything that is spelled as a resource is.
func (c *ruleCheck) resolve(group, resource string) (t target, problem string) {
	plural, subresource, _ := strings.Cut(resource, "/")
	t = target{Resource: kinds.Resource{Group: group, Plural: plural}, subresource: subresource}
	if strings.HasSuffix(group, ".metrics.k8s.io") {
		return t, "" // its resources are the names of metrics
	}
	if problem := c.groupProblem(t.Resource); problem != "" {
		return t, problem
	}
	if strings.Contains(subresource, all) || plural != all && strings.Contains(plural, all) {
		return t, fmt.Sprintf("%q is not a wildcard, as only * and */subresource are", resource)
	}
	if strings.HasSuffix(resource, "/") {
		return t, fmt.Sprintf("%q ends in a slash", resource)
	}
	if plural == all {
		return t, ""
	}
	if group == "authentication.k8s.io" && isOneOf(plural, "users groups serviceaccounts nodes") &&
		slices.ContainsFunc(c.rule.Verbs, isQualifiedVerb) {
		return t, "" // constrained impersonation asks for them in this group
	}
	if group == retiredGroup {
		return t, c.retiredProblem(plural)
	}
	subresources, served := c.catalog.Subresources(t.Resource)
	if !served {
		return t, c.resourceProblem(t.Resource)
	}
	t.served = true
	// Admission asks for the finalizers of any owner, and an extra's key is its subresource.
	subresources = append(slices.Clone(subresources), "finalizers")
	if subresource == "" || plural == "userextras" || slices.Contains(subresources, subresource) {
		return t, ""
	}
	isMeant := func(name string) bool { return isSlip(strings.ToLower(subresource), name) }
	meant := slices.IndexFunc(subresources, isMeant)
	problem = fmt.Sprintf("%s has no subresource %s", t.Resource, subresource)
	if meant >= 0 {
		problem += hint(subresources[meant])
	}
	return t, problem
}

// groupProblem tells a group that cannot exist, or that is a slip for a known one.
func (c *ruleCheck) groupProblem(r kinds.Resource) string {
	if r.Group == all || c.catalog.Complete(r.Group) || c.catalog.Scope(r) != kinds.Unknown {
		return ""
	}
	problem := fmt.Sprintf("there is no API group %q for %s", r.Group, r.Plural)
	name, _, hasVersion := strings.Cut(strings.ToLower(r.Group), "/")
	switch {
	case name == "core" || apiVersion.MatchString(name):
		return problem + ` (the core group is "")`
	case hasVersion:
		return problem + hint(name)
	case strings.Contains(name, all):
		return problem + " (only a whole * is a wildcard)"
	}
	if meant := c.meantGroup(name, r.Plural); meant != "" {
		return problem + hint(meant)
	}
	// A CRD's group has a dot.
	isMisplaced := !strings.Contains(name, ".") && len(c.homesOf(r.Plural)) > 0
	if isMisplaced || len(validation.IsDNS1123Subdomain(r.Group)) > 0 {
		return problem
	}
	return ""
}

// meantGroup returns the known group that a name is a slip for, or "". Real groups
// can be as alike as autoscaling and autoscaling.k8s.io, so the resource must fit too.
func (c *ruleCheck) meantGroup(name, plural string) string {
	candidates := c.homesOf(plural)
	if plural == all && !strings.Contains(name, ".") {
		candidates = kinds.BuiltinGroups()
	}
	for _, group := range candidates {
		isAlike := isSlip(name, group) || strings.HasPrefix(group, name+".")
		if isBuiltinGroup(group) {
			isAlike = isAlike || name == group+".k8s.io"
		} else {
			// The domain is left out or doubled. A role that has ours as well means someone else's here.
			isAlike = isAlike || strings.HasSuffix(group, "."+name) || strings.HasPrefix(name, group+".")
			isAlike = isAlike && !c.roleNames(group, plural)
		}
		if isAlike && group != "" {
			return group
		}
	}
	return ""
}

// retiredProblem lets a rule for old clusters pass, if the role has one for today's too.
func (c *ruleCheck) retiredProblem(plural string) string {
	homes := c.homesOf(plural)
	for _, home := range homes {
		if c.roleNames(home, plural) {
			return ""
		}
	}
	if plural == "podsecuritypolicies" {
		return "" // nothing took their place
	}
	return fmt.Sprintf("Kubernetes does not serve the group %q for %s%s", retiredGroup, plural, homeHint(homes))
}

// roleNames reports whether any rule of the role is about the resource.
func (c *ruleCheck) roleNames(group, plural string) bool {
	isResource := func(resource string) bool { return resource == all || resourceOf(group, resource).Plural == plural }
	return slices.ContainsFunc(c.role, func(rule Rule) bool {
		return has(rule.APIGroups, group) && slices.ContainsFunc(rule.Resources, isResource)
	})
}

// resourceProblem judges a resource that neither Kubernetes nor the bundle serves in the group.
func (c *ruleCheck) resourceProblem(r kinds.Resource) string {
	homes := c.homesOf(r.Plural)
	meant := c.meantPlural(r)
	isMisspelled := len(validation.IsDNS1123Label(r.Plural)) > 0
	var isAbsent bool
	switch {
	case c.catalog.Scope(r) != kinds.Unknown:
		// resourceScopes vouches for it.
	case isBuiltinGroup(r.Group):
		isAbsent = true
	case c.catalog.Complete(r.Group):
		// Another bundle can add CRDs to the group of ours.
		isAbsent = len(homes) > 0 || meant != ""
	default:
		isAbsent = meant != ""
	}
	if !isAbsent && !isMisspelled {
		return ""
	}
	problem := fmt.Sprintf("the group %q has no %s", r.Group, r.Plural)
	if len(homes) > 0 {
		return problem + homeHint(homes)
	}
	return problem + hint(meant)
}

// knownResources lists those that Kubernetes and the bundle serve.
func knownResources(catalog *kinds.Catalog) []kinds.Resource {
	known := slices.DeleteFunc(kinds.BuiltinResources(), func(r kinds.Resource) bool { return r.Group == retiredGroup })
	for _, custom := range catalog.Customs {
		known = append(known, custom.Resource)
	}
	return known
}

// homesOf returns the groups that have a resource.
func (c *ruleCheck) homesOf(plural string) []string {
	var groups []string
	for _, r := range knownResources(c.catalog) {
		if r.Plural == plural {
			groups = append(groups, r.Group)
		}
	}
	return groups
}

func homeHint(groups []string) string {
	if len(groups) == 0 {
		return ""
	}
	return fmt.Sprintf(" (they are in %q)", groups[0])
}

// meantPlural returns the group's resource that a kind, a singular or a slip stands for, or "".
func (c *ruleCheck) meantPlural(r kinds.Resource) string {
	word := kinds.ParseResource(strings.ToLower(r.Plural)).Plural
	for _, custom := range c.catalog.Customs {
		if custom.Group == r.Group && strings.EqualFold(custom.Kind, word) {
			return custom.Plural
		}
	}
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: word})
	if c.catalog.Scope(kinds.Resource{Group: r.Group, Plural: guess.Resource}) != kinds.Unknown {
		return guess.Resource
	}
	for _, known := range knownResources(c.catalog) {
		if known.Group == r.Group && isSlip(word, known.Plural) {
			return known.Plural
		}
	}
	return ""
}
