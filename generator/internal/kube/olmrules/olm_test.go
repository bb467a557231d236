package olmrules

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestServerName(t *testing.T) {
	long := strings.Repeat("a", 56)
	for _, c := range []struct{ name, taken, want string }{
		{name: "app", want: "app"},
		{name: long[1:], want: long[1:]},
		{name: long, want: kinds.Fit(long, 55)},
		{name: long, taken: kinds.Fit(long, 55), want: kinds.Fit(long+"-2", 55)},
		{name: "my.app", want: "my-app"},
		{name: "my.app", taken: "my-app", want: "my-app-2"},
		{name: "3d", want: "app-3d"},
	} {
		got := ServerName(c.name, func(name string) bool { return name == c.taken })
		if got != c.want || len(validation.IsDNS1035Label(got+"-service")) > 0 {
			t.Errorf("%s beside %q: got %s, want %s", c.name, c.taken, got, c.want)
		}
	}
}

func TestWebhookNames(t *testing.T) {
	fits := "a.b." + strings.Repeat("c", 59)
	undivided := strings.Repeat("a", 60) + ".b.c"
	for _, c := range []struct{ wanted, want []string }{
		{[]string{"a.b.c", fits}, []string{"a.b.c", fits}},
		{[]string{"a.b.c", "a.b.c", "a.b.c"}, []string{"a.b.c", "a-2.b.c", "a-3.b.c"}},
		{[]string{"a.b.c", "a.b.c", "a-2.b.c"}, []string{"a.b.c", "a-3.b.c", "a-2.b.c"}},
		{[]string{fits + "c"}, []string{kinds.Fit(fits+"c", 63)}},
		{[]string{fits, fits}, []string{fits, kinds.Fit("a-2"+fits[1:], 63)}},
		{[]string{undivided}, []string{kinds.Fit(undivided, 51) + ".webhook.olm"}},
	} {
		got := WebhookNames(c.wanted)
		if !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.wanted, got, c.want)
		}
		for _, name := range got {
			problems := slices.Concat(validation.IsValidLabelValue(name), validation.IsDNS1123Subdomain(name))
			if len(problems) > 0 || strings.Count(name, ".") < 2 {
				t.Errorf("%s is no webhook's name and label: %v", name, problems)
			}
		}
	}
}

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		group, kind        string
		allowed, installed bool
	}{
		{"", "Service", true, true},
		{"serving.knative.dev", "Service", true, false},
		{"console.openshift.io", "ConsolePlugin", true, true},
		{"projectcalico.org", "NetworkPolicy", true, true},
		{"monitoring.coreos.com", "PodMonitor", true, false},
		{"networking.k8s.io", "Ingress", false, false},
	} {
		allowed, installed := Allows(c.kind), Installs(object.GroupKind{Group: c.group, Kind: c.kind})
		if allowed != c.allowed || installed != c.installed {
			t.Errorf("%s of %q: allowed is %t, and installed %t", c.kind, c.group, allowed, installed)
		}
	}
}

func TestRefusedRule(t *testing.T) {
	for _, c := range []struct{ group, resource, want string }{
		{"apps", "*", ""},
		{"*", "pods", "the API group *"},
		{"operators.coreos.com", "subscriptions", "the API group operators.coreos.com"},
		{"olm.operatorframework.io", "clusterextensions", "the API group olm.operatorframework.io"},
		{kinds.AdmissionGroup, "*", "webhook configurations"},
		{kinds.AdmissionGroup, "validatingadmissionpolicies", ""},
	} {
		rule := object.From(map[string][]string{"apiGroups": {c.group}, "resources": {c.resource}})
		if got := RefusedRule(rule); got != c.want {
			t.Errorf("%s of %s: got %q, want %q", c.resource, c.group, got, c.want)
		}
	}
}
