package extension

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
)

func TestWatchNamespace(t *testing.T) {
	all := []offer.Mode{offer.AllNamespaces}
	own := []offer.Mode{offer.OwnNamespace}
	single := []offer.Mode{offer.SingleNamespace}
	for _, c := range []struct {
		modes        []offer.Mode
		inline, want string
	}{
		{all, "", "watches []"},
		{own, "watchNamespace: home", "watches [home]"},
		{single, "watchNamespace: a", "watches [a]"},
		{all, "watchNamespace: a", `unknown field "watchNamespace"`},
		{all, "{}", "refuses an empty inline config"},
		{own, "", `the required field "watchNamespace" is missing`},
		{own, "watchNamespace: a", "must be the install namespace"},
		{single, "watchNamespace: home", "must differ from the install namespace"},
		{single, "watchNamespace: [a]", "must be one name as a string"},
		{[]offer.Mode{offer.MultiNamespace}, "", "OLM v1 refuses the bundle"},
	} {
		e, err := Read("config.yaml", []byte(c.inline), offer.Offer{Namespace: "home", Modes: c.modes}, "")
		got := fmt.Sprint(err)
		if err == nil {
			got = "watches [" + e.Watch + "]"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q for %s gives %s, want %s", c.inline, c.modes, got, c.want)
		}
	}
}
