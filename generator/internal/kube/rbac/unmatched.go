package rbac

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Flaw is a word of a rule that no request can match.
type Flaw struct {
	// Right is one of the rule's single rights that has the word.
	Right Rule
	// Reason names the word, and what was meant if that is clear.
	Reason string
}

// Unmatched returns the flaws of a rule, beside the others of its role.
//
// A rule stands for every combination of its groups, resources and verbs, and
// people and controller-gen join rules freely. So a word is a flaw only if none
// of its combinations can match.
func Unmatched(rule Rule, role []Rule, catalog *kinds.Catalog) []Flaw {
	if len(rule.Verbs) == 0 {
		return nil
	}
	if len(rule.NonResourceURLs) > 0 {
		return unmatchedURLs(rule)
	}
	if len(rule.APIGroups) == 0 {
		return nil
	}
	c := ruleCheck{rule: rule, role: role, catalog: catalog}
	for _, resource := range rule.Resources {
		c.checkResource(resource)
	}
	if len(c.targets) == 0 {
		return c.flaws
	}
	for _, verb := range rule.Verbs {
		c.checkVerb(verb)
	}
	if len(rule.ResourceNames) > 0 {
		c.checkNames()
	}
	return c.flaws
}

type ruleCheck struct {
	rule    Rule
	role    []Rule
	catalog *kinds.Catalog
	// targets are the rule's pairs of group and resource that can match.
	targets []target
	flaws   []Flaw
}

func (c *ruleCheck) right(group, resource, verb string) Rule {
	right := Rule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{verb}}
	if len(c.rule.ResourceNames) > 0 {
		right.ResourceNames = c.rule.ResourceNames[:1]
	}
	return right
}

func (c *ruleCheck) rightOn(t target, verb string) Rule {
	return c.right(t.Group, strings.TrimSuffix(t.Plural+"/"+t.subresource, "/"), verb)
}

func (c *ruleCheck) add(right Rule, format string, args ...any) {
	c.flaws = append(c.flaws, Flaw{right, fmt.Sprintf(format, args...)})
}

func (c *ruleCheck) checkResource(resource string) {
	var targets []target
	var flaw Flaw
	for _, group := range c.rule.APIGroups {
		t, problem := c.resolve(group, resource)
		switch {
		case problem == "":
			targets = append(targets, t)
		case flaw.Reason == "" || t.served: // the group that has the resource tells most
			flaw = Flaw{c.right(group, resource, c.rule.Verbs[0]), problem}
		}
	}
	if len(targets) == 0 {
		c.flaws = append(c.flaws, flaw)
		return
	}
	c.targets = append(c.targets, targets...)

	isUsed := func(t target) bool { return slices.ContainsFunc(c.rule.Verbs, t.takes) }
	// Where no verb is one at all, the verbs are to blame.
	verb := slices.IndexFunc(c.rule.Verbs, isRequestVerb)
	if verb >= 0 && !slices.ContainsFunc(targets, isUsed) {
		c.add(c.rightOn(targets[0], c.rule.Verbs[verb]),
			"%s takes only %s", resource, strings.Join(targets[0].verbs(), ", "))
	}
}

func (c *ruleCheck) checkVerb(verb string) {
	// A request's verb that is to spare, such as list beside get on a status, misleads nobody.
	if isRequestVerb(verb) || slices.ContainsFunc(c.targets, func(t target) bool { return t.takes(verb) }) {
		return
	}
	right := c.rightOn(c.targets[0], verb)
	if isKubernetesVerb(verb) {
		c.add(right, "the verb %s is never asked for on %s", verb, strings.Join(c.rule.Resources, ", "))
	} else {
		c.add(right, "no request has the verb %q%s", verb, hint(meantVerb(verb)))
	}
}

func (c *ruleCheck) checkNames() {
	// The name of a signer can end in /*, and what is impersonated can have any name.
	takesAnyName := func(t target) bool { return isOneOf(t.Plural, "signers users groups uids userextras") }
	for _, name := range c.rule.ResourceNames {
		if strings.Contains(name, all) && !slices.ContainsFunc(c.targets, takesAnyName) {
			right := c.rightOn(c.targets[0], c.rule.Verbs[0])
			right.ResourceNames = []string{name}
			c.add(right, "resourceNames has no wildcards, so %q is a name", name)
		}
	}
	if slices.Contains(c.rule.ResourceNames, "") {
		return // the name of a request without one
	}
	for _, verb := range []string{"create", "deletecollection"} {
		if !slices.Contains(c.rule.Verbs, verb) {
			continue
		}
		if !slices.ContainsFunc(c.targets, func(t target) bool { return c.allowsByName(t, verb) }) {
			c.add(c.rightOn(c.targets[0], verb), "a request to %s carries no name for resourceNames to match", verb)
		}
	}
}

// allowsByName reports whether a rule with names loses nothing of a verb whose
// requests have none.
func (c *ruleCheck) allowsByName(t target, verb string) bool {
	unnamed := c.rightOn(t, verb)
	unnamed.ResourceNames = nil
	if covers(c.role, unnamed) {
		return true
	}
	// A subresource's path has the name. So has that of a server-side apply, which can create.
	return verb == "create" && (t.subresource != "" || t.Plural == all || covers(c.role, c.rightOn(t, "patch")))
}

func unmatchedURLs(rule Rule) []Flaw {
	var flaws []Flaw
	add := func(url, verb, reason string) {
		flaws = append(flaws, Flaw{Rule{NonResourceURLs: []string{url}, Verbs: []string{verb}}, reason})
	}
	for _, url := range rule.NonResourceURLs {
		if problem := urlProblem(url); problem != "" {
			add(url, rule.Verbs[0], fmt.Sprintf("the URL %q %s", url, problem))
		}
	}
	for _, verb := range rule.Verbs {
		if verb != all && !isOneOf(verb, urlVerbs) {
			add(rule.NonResourceURLs[0], verb,
				fmt.Sprintf("the verb of a URL is its HTTP method in lower case, never %q", verb))
		}
	}
	return flaws
}

func urlProblem(url string) string {
	prefix := strings.TrimRight(url, all)
	steps := strings.Split(strings.Trim(prefix, "/"), "/")
	switch {
	case url == all:
		return ""
	case !strings.HasPrefix(url, "/"):
		return "does not start with /"
	case strings.Contains(prefix, all):
		return "has a * before its end, which is not a wildcard"
	case strings.Contains(url, "?"):
		return "has a query, and only the path is matched"
	case steps[0] == "api" && len(steps) > 2, steps[0] == "apis" && len(steps) > 3:
		return "is a resource's, which takes apiGroups and resources"
	}
	return ""
}

func hint(meant string) string {
	if meant == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", meant)
}
