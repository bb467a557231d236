package bundle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheModesOnOffer(t *testing.T) {
	const all = "[AllNamespaces OwnNamespace SingleNamespace MultiNamespace]"
	listsWidgets := allowing("list", "acme.io", "widgets")
	confined := app + widgetCRD + heldAtHome("local", listsWidgets)
	for _, e := range []example{
		{name: "with watch, all are", config: byVariable, sources: app, want: all},
		{name: "without it, only cluster scope is", sources: app, want: "[AllNamespaces]", notes: "no-watch"},
		{name: "CRDs alone need no watch", sources: widgetCRD, want: "[AllNamespaces]"},
		{name: "nor does a config that asks for cluster scope", config: "installModes: [AllNamespaces]", sources: app,
			want: "[AllNamespaces]"},
		{name: "those listed come in the usual order", sources: app, want: "[AllNamespaces SingleNamespace]",
			config: byVariable + "installModes: [SingleNamespace, AllNamespaces]"},
		{name: "OwnNamespace without watch draws a note", config: "installModes: [OwnNamespace]", sources: app,
			want: "[OwnNamespace]", notes: "no-watch"},
		{name: "a switch for the own namespace is enough", sources: app, want: "[OwnNamespace]",
			config: "installModes: [OwnNamespace]\nnamespaceScope: {args: [--all-namespaces=false]}"},
		{name: "also as a variable", sources: app, want: "[OwnNamespace]",
			config: "installModes: [OwnNamespace]\nnamespaceScope: {env: {APP_CURRENT_NAMESPACE_ONLY: 'true'}}"},
		{name: "any other argument is not", sources: app, want: "[OwnNamespace]", notes: "no-watch",
			config: "installModes: [OwnNamespace]\nnamespaceScope: {args: [--metrics=false]}"},
		{name: "own resources by Role only make a namespace install", config: byVariable, sources: confined,
			want: "[OwnNamespace]", notes: "confined-sources"},
		{name: "listing just that mode confirms it", config: "installModes: [OwnNamespace]", sources: confined,
			want: "[OwnNamespace]"},
		{name: "listing more is heeded, with a note", config: "installModes: [AllNamespaces]", sources: confined,
			want: "[AllNamespaces]", notes: "confined-sources"},
		{name: "a ClusterRole beside the Role lifts it", config: byVariable,
			sources: confined + held("wide", listsWidgets), want: all},
		{name: "a Role for other resources does not confine", config: byVariable,
			sources: app + widgetCRD + heldAtHome("local", allowing("list", "", "secrets")), want: all},
	} {
		t.Run(e.name, func(t *testing.T) {
			b, report := e.build(t)
			fixture.Must(t, report.Err())
			fixture.Equal(t, "the modes", fmt.Sprint(b.Offer.Modes), e.want)
			fixture.Equal(t, "the notes", strings.Join(noteIDs(report), " "), e.notes)
		})
	}
}
