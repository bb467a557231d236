package verify

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// observation is what one trial saw.
type observation struct {
	// planned is the install as `render` has it, with the sources' lines. installed is what the format gave.
	planned, installed *install.Install
	// watched are the namespaces that got samples which must draw a reaction. elsewhere got them too.
	watched   []string
	elsewhere string
	refusals  []refusal
	notes     []diag.Finding

	// account is the controller's. It and the fields below are set only if the controller ran.
	account  rbac.Subject
	ran      bool
	requests []request
	log      []string
	// isClusterScoped is the API server's word on the resources whose scope the plan does not know.
	isClusterScoped map[kinds.Resource]bool
	// exit is the process's code, if it ended by itself.
	exit *int
	// unready is why the controller never became ready, or "".
	unready  string
	webhooks []webhookFault
	// called and uncalled are the webhooks that something reached, and the others.
	called, uncalled []string
	samples          []*sample
	// busy is a write that it never stopped making, or nil.
	busy *request
	// unfinished is set if the time ran out before the controller had settled.
	unfinished bool
}

func (o *observation) note(f diag.Finding) { o.notes = append(o.notes, f) }

// refusal is the API server's no to the install.
type refusal struct {
	// object is nil where Helm does not say which it was.
	object   *object.Object
	cause    error
	byTenant bool
	// ofPod is set if it was a pod of the object that was refused.
	ofPod bool
}

// webhookFault is a webhook that did not answer, or that was called for a namespace that is not watched.
type webhookFault struct {
	// name is the webhook's, or for a conversion the CRD's.
	name, cause string
	isOutside   bool
}

// Right is one verb on one resource, or on a path that is no resource. An empty namespace is all of them.
type Right struct {
	Group     string `json:"group"`
	Namespace string `json:"namespace"`
	Resource  string `json:"resource"`
	Verb      string `json:"verb"`
}

func (r Right) isURL() bool { return strings.HasPrefix(r.Resource, "/") }

// resource returns the right's, without its subresource.
func (r Right) resource() kinds.Resource {
	plural, _, _ := strings.Cut(r.Resource, "/")
	return kinds.Resource{Group: r.Group, Plural: plural}
}

// subject names the resource as kubectl does, with its subresource.
func (r Right) subject() string {
	if r.isURL() {
		return r.Resource
	}
	return r.resource().String() + strings.TrimPrefix(r.Resource, r.resource().Plural)
}

func (r Right) reads() bool { return r.Verb == "list" || r.Verb == "watch" }

func (r Right) writes() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb)
}

// request is one that the controller made. Those that are alike are kept once.
type request struct {
	Right
	name string
	code int
	// denial is the API server's reason, if the install's rights were not enough.
	denial string
	// feedsCache is set for the list or watch of an informer, which needs both verbs.
	feedsCache bool
	// afterSamples is set if the samples were there by then.
	afterSamples bool
}

// escalation is in the answer to a role or binding that gives more than its author has.
const escalation = "attempting to grant RBAC permissions not currently held"

func requestOf(event auditv1.Event) request {
	address, _ := url.ParseRequestURI(event.RequestURI)
	if address == nil {
		address = &url.URL{Path: "/"}
	}
	r := request{Right: Right{Verb: event.Verb, Resource: address.Path}}
	if ref := event.ObjectRef; ref != nil {
		r.Group = ref.APIGroup
		r.Resource = strings.TrimSuffix(ref.Resource+"/"+ref.Subresource, "/")
		r.Namespace = ref.Namespace
		r.name = ref.Name
	}
	query := address.Query()
	r.feedsCache = r.reads() && (query.Get("resourceVersion") == "0" || query.Has("allowWatchBookmarks"))
	if status := event.ResponseStatus; status != nil {
		r.code = int(status.Code)
		isDenied := event.Annotations["authorization.k8s.io/decision"] == "forbid"
		if isDenied || r.code == http.StatusForbidden && strings.Contains(status.Message, escalation) {
			r.denial = cmp.Or(status.Message, "forbidden")
		}
	}
	return r
}

func (r request) succeeded() bool { return r.code < http.StatusBadRequest }

// rule returns the single right that the request needs.
func (r request) rule() rbac.Rule {
	if r.isURL() {
		return rbac.Rule{Verbs: []string{r.Verb}, NonResourceURLs: []string{r.Resource}}
	}
	rule := rbac.Rule{Verbs: []string{r.Verb}, APIGroups: []string{r.Group}, Resources: []string{r.Resource}}
	// The audit log has the name of an object that is created, but the authorizer has not.
	if isNamed := r.name != "" && (r.Verb != "create" || strings.Contains(r.Resource, "/")); isNamed {
		rule.ResourceNames = []string{r.name}
	}
	return rule
}

// describe says what was asked, as in `list pods in team-a`.
func (o *observation) describe(r request) string {
	text := strings.TrimSpace(r.Verb + " " + r.subject() + " " + r.name)
	switch {
	case o.isNamespaced(r.Right) && r.Namespace == "":
		return printable(text + " in all namespaces")
	case o.isNamespaced(r.Right):
		return printable(text + " in " + r.Namespace)
	}
	return printable(text)
}

// isNamespaced takes a resource that nobody knows for a namespaced one, as the plan does.
func (o *observation) isNamespaced(r Right) bool {
	return !r.isURL() && !o.isClusterScoped[r.resource()] && o.planned.Catalog.Scope(r.resource()) != kinds.Cluster
}

// asked reports whether any request passes the test.
func (o *observation) asked(test func(request) bool) bool {
	return slices.ContainsFunc(o.requests, test)
}
