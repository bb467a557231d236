package diff

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestLostRightsQualifyTheAllClear(t *testing.T) {
	some := []diag.Finding{{Object: "a"}}
	plain := layout{heading: "%s (%d):\n", escape: func(text string) string { return text }}
	for name, test := range map[string]struct {
		report Report
		want   bool
	}{
		"rights are gained": {Report{Gained: some}, false},
		"rights are lost":   {Report{Lost: some}, true},
		"it breaks anyway":  {Report{Lost: some, Breaking: some}, false},
	} {
		text, err := plain.print(&test.report)
		fixture.Must(t, err)
		fixture.Equal(t, name, strings.Contains(string(text), "But check that the controller no longer needs"), test.want)
	}
}
