package bundle

import (
	"slices"
	"testing"
)

func TestNamesThatNeverChange(t *testing.T) {
	kept := func(b *Bundle) any {
		var labels []string
		for id := range b.Kept {
			labels = append(labels, id.Label())
		}
		slices.Sort(labels)
		return labels
	}
	check(t, kept, []example{
		{name: "those that the config lists", config: "keepNames: ['ConfigMap/set*']", sources: app + settings,
			want: "[ConfigMap/settings]"},
		{name: "a kept binding's role, since roleRef cannot change", config: "keepNames: [ClusterRoleBinding/r]",
			sources: app + held("r", allowing("get", "", "pods")), want: "[ClusterRole/r, ClusterRoleBinding/r]"},
		{name: "a Secret that only a Certificate names", config: certManager + "keepNames: [Secret/app-webhook-cert]",
			sources: app + hooks("", ""), want: "[Secret/app-webhook-cert]"},
		{name: "the default configuration", config: "defaultConfig: {kind: Widget}", sources: app + widgetCRD,
			want: "[Widget/default]"},
		{name: "an entry must name something", config: "keepNames: [ConfigMap/setings]", sources: app + settings,
			refusal: `bundle-gen.yaml:4: keepNames: the bundle has no ConfigMap/setings; ` +
				`did you mean "ConfigMap/settings"?`},
	})
}
