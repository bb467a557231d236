package rbac

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

const (
	// requestVerbs are those that the API server gives a request for a resource.
	requestVerbs = Read + " " + Write
	// urlVerbs are those of any other request: its HTTP method.
	urlVerbs = "get head post put patch delete options"
	// checkVerbs are those that Kubernetes asks for on top of a request's own.
	checkVerbs = "approve attest bind escalate impersonate proxy sign " +
		"request-serviceaccounts-token-audience unsafe-delete-ignore-read-errors"
)

// extraVerbs are asked for on a built-in resource, beside its requests' verbs.
var extraVerbs = map[string]string{
	"clusterroles":    "bind escalate",
	"roles":           "bind escalate",
	"serviceaccounts": "impersonate",
	"nodes":           "proxy",
	"pods":            "proxy",
	"services":        "proxy",
}

// onlyVerbs are all the verbs of the built-in resources that are not stored.
var onlyVerbs = map[string]string{
	"bindings":                  "create",
	"componentstatuses":         Read,
	"groups":                    "impersonate",
	"localsubjectaccessreviews": "create",
	"selfsubjectaccessreviews":  "create",
	"selfsubjectreviews":        "create",
	"selfsubjectrulesreviews":   "create",
	"signers":                   "approve attest sign",
	"subjectaccessreviews":      "create",
	"tokenreviews":              "create",
	"uids":                      "impersonate",
	"userextras":                "impersonate",
	"users":                     "impersonate",
}

// subresourceVerbs are all the verbs of a subresource. One that is not listed takes any request.
var subresourceVerbs = map[string]string{
	"approval":            "get patch update",
	"attach":              "create get",
	"binding":             "create patch update",
	"ephemeralcontainers": "get patch update",
	"eviction":            "create",
	"exec":                "create get",
	"finalize":            "update",
	"finalizers":          "update",
	"log":                 "get",
	"portforward":         "create get",
	"resize":              "get patch update",
	"scale":               "get patch update",
	"status":              "get patch update",
	"token":               "create",
}

func isRequestVerb(verb string) bool { return isOneOf(verb, requestVerbs) }

func isKubernetesVerb(verb string) bool {
	return isRequestVerb(verb) || isOneOf(verb, checkVerbs) || isQualifiedVerb(verb)
}

// isQualifiedVerb knows the verbs of constrained impersonation and of device drivers.
func isQualifiedVerb(verb string) bool {
	qualifier, _, found := strings.Cut(verb, ":")
	return found && isOneOf(qualifier, "impersonate impersonate-on arbitrary-node associated-node")
}

// target is a resource that exists for all we know, with or without a subresource.
type target struct {
	kinds.Resource
	subresource string
	// served is set if we know who serves it: Kubernetes, or a CRD of the bundle.
	served bool
}

// verbs returns those that Kubernetes asks for on a served target.
func (t target) verbs() []string {
	if verbs, listed := subresourceVerbs[t.subresource]; listed {
		return strings.Fields(verbs)
	}
	if !isBuiltinGroup(t.Group) {
		return strings.Fields(requestVerbs)
	}
	if verbs, listed := onlyVerbs[t.Plural]; listed {
		return strings.Fields(verbs)
	}
	return strings.Fields(requestVerbs + " " + extraVerbs[t.Plural])
}

// takes reports whether anyone may ask for the verb on the target.
func (t target) takes(verb string) bool {
	switch {
	case verb == all || isQualifiedVerb(verb):
		return true
	case isOneOf(verb, "use request-serviceaccounts-token-audience unsafe-delete-ignore-read-errors"):
		return true // admission asks for these on resources of every sort
	case isRequestVerb(verb):
		return !t.served || slices.Contains(t.verbs(), verb)
	case t.served && isBuiltinGroup(t.Group):
		return slices.Contains(t.verbs(), verb)
	}
	// Controllers make up verbs for their own resources, so only a slip counts.
	return meantVerb(verb) == "" && !strings.ContainsAny(verb, "*,; ") && verb != ""
}

// synonyms are what people write for a verb.
var synonyms = map[string]string{
	"all":    all,
	"apply":  "patch",
	"post":   "create",
	"put":    "update",
	"read":   "get",
	"remove": "delete",
	"write":  "update",
}

// meantVerb returns the verb that a wrong word is a slip for, or "".
func meantVerb(word string) string {
	lower := strings.ToLower(word)
	for verb := range strings.FieldsSeq(requestVerbs) {
		if isSlip(lower, verb) {
			return verb
		}
	}
	if lower != word && isOneOf(lower, checkVerbs+" use") {
		return lower
	}
	return synonyms[lower]
}

// isSlip reports whether two words differ in one letter, or in the order of two, at most.
func isSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return len(a) <= 1 && len(b) <= 1 || isSwap
}
