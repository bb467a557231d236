package offer

import (
	"fmt"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	offered := Offer{Namespace: "home", Modes: Modes, WatchesOwn: true}
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{}, "AllNamespaces []"},
		{Request{Scope: "namespace"}, "OwnNamespace [home]"},
		{Request{Scope: "namespace", Namespace: "a", Watch: []string{"a"}}, "OwnNamespace [a]"},
		{Request{Scope: "namespace", Watch: []string{"a, a,"}}, "SingleNamespace [a home]"},
		{Request{Scope: "namespace", Watch: []string{"home,a"}}, "MultiNamespace [home a]"},
		{Request{Scope: "all"}, `invalid install scope "all"`},
		{Request{Watch: []string{"a"}}, WatchInCluster},
		{Request{InstallerRole: true}, InstallerScope},
		{Request{Namespace: "A"}, `invalid namespace "A"`},
		{Request{Parts: []string{"crd"}}, `unknown part "crd"; did you mean "crds"?`},
		{Request{Parts: []string{}}, "the list of parts is empty"},
	} {
		in, err := offered.Resolve(c.request)
		got := fmt.Sprint(in.Mode, " ", in.Watched)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gives %s, want %s", c.request, got, c.want)
		}
	}
}
