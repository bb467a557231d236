package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const switchOff = "values: [{path: more, default: false}]\n"

// grant returns the config of the grant extra. Conditions and rules take turns.
func grant(in string, pairs ...string) string {
	var all []string
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, fmt.Sprintf("{when: %q, %s", pairs[i], rule(pairs[i+1])[1:]))
	}
	return "grants: [{name: extra, in: " + in + ", rules: [" + strings.Join(all, ", ") + "]}]"
}

func TestWhereAGrantHolds(t *testing.T) {
	const always = "watched >= 0"
	byCount := grant("watched", "watched == 1", "pods", "watched > 1", "secrets")
	for _, c := range []struct {
		name, config string
		request      offer.Request
		want         held
	}{
		{"watched is everywhere in cluster scope", grant("watched", always, "pods"), clusterWide, held{"*": "pods"}},
		{"and each watched namespace otherwise", grant("watched", always, "pods"), watching("a", "b"),
			held{"a": "pods", "b": "pods"}},
		{"install is that namespace in cluster scope", grant("install", always, "pods"), clusterWide, held{"ops": "pods"}},
		{"and while others are watched", grant("install", always, "pods"), watching("a"), held{"ops": "pods"}},
		{"cluster is neither split nor dropped",
			grant("cluster", always, "pods", always, "nodes") + "\nnamespaceScope: {drop: [nodes]}",
			watching("a"), held{"*": "nodes pods"}},

		{"only the rules that hold are there", byCount, watching("a"), held{"a": "pods"}},
		{"cluster scope counts as none watched", byCount, clusterWide, held{}},
		{"a namespace that the binary adds counts", byCount + "\nwatch: {env: WATCH, ownNamespace: true}", watching("a"),
			held{"a": "secrets", "ops": "secrets"}},
		{"a value counts with its default", switchOff + grant("install", "values.more", "pods", "!values.more", "secrets"),
			clusterWide, held{"ops": "secrets"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			install := installed(t, service{config: c.config}.plan(t), c.request)
			fixture.Equal(t, "the rights", heldIn(t, install), c.want)
			fixture.Equal(t, "the roles and bindings", len(wiring(t, install)), 2*len(c.want))
		})
	}
}

func TestGrantsThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		name    string
		service service
		want    string
	}{
		{"a cluster-scoped resource in a namespace", service{config: grant("install", "watched > 0", "nodes")},
			"names nodes, which a Role cannot grant"},
		{"the name of a role", service{config: grant("watched", "watched > 0", "pods"),
			objects: []string{role("far/extra", "pods")}},
			"has the name of another role or binding"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, report := c.service.try(t)
			checkRefusal(t, report.Err(), c.want)
		})
	}
}
