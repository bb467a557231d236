package rbac

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// reasons judges the first of some rules, which " + " separates.
func reasons(t *testing.T, text string) string {
	t.Helper()
	crd, err := object.FromJSON([]byte(`{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"spec": {"group": "zoo.io", "scope": "Namespaced", "names": {"kind": "Goose", "plural": "geese"},
		"versions": [{"subresources": {"status": {}}}]}}`))
	fixture.Must(t, err)
	catalog := kinds.NewCatalog([]*object.Object{{Root: crd}},
		map[string]kinds.Scope{"novelties.apps": kinds.Namespaced})

	var role []Rule
	for rule := range strings.SplitSeq(text, " + ") {
		role = append(role, parse(rule))
	}
	var found []string
	for _, flaw := range Unmatched(role[0], role, catalog) {
		found = append(found, flaw.Reason)
		fixture.Equal(t, "what "+text+" lacks of its flaw's right", describe(Missing(role, []Rule{flaw.Right})), "")
	}
	return strings.Join(found, "; ")
}

func TestRulesThatNeverMatch(t *testing.T) {
	for rule, want := range map[string]string{
		"- pods,deployments get":        `the group "" has no deployments (they are in "apps")`,
		"-,batch deployments get":       `the group "" has no deployments`,
		"apps geese get":                `(they are in "zoo.io")`,
		"zoo.io secrets get":            `(they are in "")`,
		"extensions ingresses get":      `(they are in "networking.k8s.io")`,
		"- Pods get":                    `(did you mean "pods"?)`,
		"networking.k8s.io Ingress get": `(did you mean "ingresses"?)`,
		"apps deployments.apps get":     `(did you mean "deployments"?)`,
		"zoo.io goose get":              `(did you mean "geese"?)`,
		"other.io Things get":           `the group "other.io" has no Things`,
		"* Pod get":                     `the group "*" has no Pod`,
		"apps/v1 deployments get":       `(did you mean "apps"?)`,
		"other.io/v1 * get":             `(did you mean "other.io"?)`,
		"v1 pods get":                   `(the core group is "")`,
		"core * get":                    `(the core group is "")`,
		"Apps deployments get":          `(did you mean "apps"?)`,
		"rbac roles get":                `(did you mean "rbac.authorization.k8s.io"?)`,
		"cordination.k8s.io leases get": `(did you mean "coordination.k8s.io"?)`,
		"autoscaling.k8s.io horizontalpodautoscalers get": `(did you mean "autoscaling"?)`,
		"zoo.io.zoo.io geese get":                         `(did you mean "zoo.io"?)`,
		"cert-manager.io certificate get":                 `(did you mean "certificates"?)`,
		"*.k8s.io leases get":                             "only a whole * is a wildcard",
		"- pods/* get":                                    `"pods/*" is not a wildcard`,
		"* */* get":                                       `"*/*" is not a wildcard`,
		"other.io thing* get":                             `"thing*" is not a wildcard`,
		"- pods/logs get":                                 `pods has no subresource logs (did you mean "log"?)`,
		"-,apps daemonsets/scale get":                     "daemonsets.apps has no subresource scale",
		"zoo.io geese/scale get":                          "geese.zoo.io has no subresource scale",
		"zoo.io geese/finalizer update":                   `(did you mean "finalizers"?)`,
		"zoo.io geese/finalizers patch":                   "geese/finalizers takes only update",
		"- pods/log create":                               "pods/log takes only get",
		"- users get":                                     "users takes only impersonate",
		"- pods get,LIST":                                 `the verb "LIST" (did you mean "list"?)`,
		"- pods describe":                                 `no request has the verb "describe"`,
		"other.io things wacth":                           `(did you mean "watch"?)`,
		"zoo.io geese put":                                `(did you mean "update"?)`,
		"* * get*":                                        `no request has the verb "get*"`,
		"- pods bind":                                     "the verb bind is never asked for on pods",
		"- secrets get tls-*":                             `"tls-*" is a name`,
		"- secrets get *":                                 `"*" is a name`,
		"- configmaps create,get,update one":              "a request to create carries no name",
		"- configmaps deletecollection one":               "a request to deletecollection carries no name",
		"url /metrics get,list":                           `never "list"`,
		"url /metrics GET":                                `never "GET"`,
		"url metrics get":                                 "does not start with /",
		"url /debug/*/heap get":                           "has a * before its end",
		"url /readyz?verbose get":                         "has a query",
		"url /api/v1/pods get":                            "is a resource's",
	} {
		if got := reasons(t, rule); !strings.Contains(got, want) || strings.Contains(got, "; ") {
			t.Errorf("%s: got %q, want one flaw with %q", rule, got, want)
		}
	}
}

func TestRulesThatCanMatch(t *testing.T) {
	for _, rule := range []string{
		"-,apps,zoo.io pods,deployments,geese,geese/status get,list,watch",
		"-,route.openshift.io routes,routes/custom-host create",
		"apps,extensions deployments get",
		"extensions ingresses get + networking.k8s.io ingresses get",
		"extensions,policy podsecuritypolicies use psp",
		"apps novelties get",
		"zoo.io ducks get",
		"zoa.io geese get + zoo.io geese get",
		"autoscaling.k8s.io verticalpodautoscalers,* get",
		"apps.openshift.io deployments get",
		"certificates.k8s.io certificatesigningrequests/nodeclient create",
		"- endpoints/restricted create",
		"zoo.io geese feed",
		"other.io things,things/anything get,frob",
		"migration.k8s.io storageversionmigrations get",
		"custom.metrics.k8s.io ingresses.networking.k8s.io/HTTP_hits get",
		"* *,*/scale,pods *",
		"- users,groups,serviceaccounts impersonate",
		"authentication.k8s.io userextras/example.com/scopes,uids impersonate",
		"authentication.k8s.io users impersonate:user-info",
		"- pods impersonate-on:user-info:list",
		"certificates.k8s.io signers approve,sign example.com/*",
		"rbac.authorization.k8s.io roles,rolebindings bind,escalate,get",
		"resource.k8s.io resourceclaims/driver associated-node:update",
		"- nodes/metrics,nodes/stats,nodes/proxy,nodes/log get",
		"- configmaps/finalizers,namespaces/finalize update",
		"- serviceaccounts/token,pods/exec create one",
		"- configmaps list,watch one",
		"- configmaps create,patch one",
		"- configmaps create,get one + - configmaps create",
		constraints + "use anyuid",
		"url *,/healthz/*,/apis/apps/v1,/api/* get,post",
	} {
		fixture.Equal(t, rule, reasons(t, rule), "")
	}
}
