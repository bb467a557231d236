package verify

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAPartialIsAdvisedOnlyWhereItIsWritten(t *testing.T) {
	for _, hasPartials := range []bool{true, false} {
		j := judgeOf(t, "", nil)
		j.kept = &chart.Chart{Name: "app"}
		j.cfg.KeptChart.Partials = hasPartials
		o := observed(t, j, single, "!list pots.acme.io watched")

		lost := j.tellLostInChart([]symptom{{in: o, request: &o.requests[0]}}, diag.Finding{})
		fixture.Equal(t, lost.Remedy, strings.Contains(lost.Remedy, "app.gen.rbac"), hasPartials)
		fixture.Equal(t, lost.Remedy, strings.Contains(lost.Remedy, "add the rule `{apiGroups: [acme.io]"), true)

		untold := j.tellUntold(o, diag.Finding{})
		fixture.Equal(t, untold.Remedy, strings.Contains(untold.Remedy, "app.gen.watch"), hasPartials)
		fixture.Equal(t, untold.Remedy, strings.Contains(untold.Remedy, "keptChart.namespaceValues"), true)
	}
}
