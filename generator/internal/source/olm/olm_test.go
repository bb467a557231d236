package olm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const csv = `
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: widget.v1.2.0}
spec:
  version: 1.2.0
  installModes: [{type: OwnNamespace, supported: true}, {type: AllNamespaces, supported: false}]
  install:
    strategy: deployment
    spec:
      permissions: [{serviceAccountName: widget, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}]
      deployments:
      - name: widget
        spec:
          selector: {matchLabels: {app: widget}}
          template:
            metadata: {labels: {app: widget}}
            spec:
              containers:
              - name: manager
                image: example.com/widget:1.2.0
                env:
                - {name: WATCH, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}
`

func read(t *testing.T, text string) (*Settings, error) {
	t.Helper()
	cfg := config.Defaults(fixture.Folder(t, map[string]string{"manifests/csv.yaml": text}))
	cfg.Sources.OLM = "."
	var report diag.Report
	_, settings := Read(&cfg.Head, &report)
	return settings, report.Err()
}

func TestTheKeysThatABundleGives(t *testing.T) {
	s, err := read(t, csv)
	fixture.Must(t, err)
	fixture.Equal(t, "name, version and watch", []string{s.Name, s.Version, s.Watch.Env}, []string{"widget", "1.2.0", "WATCH"})
	fixture.Equal(t, "the modes", s.InstallModes, []offer.Mode{offer.OwnNamespace})
	fixture.Equal(t, "the tiers", s.Tiers, map[string]config.Tier{"widget": config.NamespacedTier})
}

func TestBundlesThatAreRefused(t *testing.T) {
	for more, want := range map[string]string{
		"---" + csv: "a second ClusterServiceVersion",
		"  customresourcedefinitions: {owned: [{name: a.b.c, kind: A, version: v1}]}":    "owns the CRD a.b.c",
		"  customresourcedefinitions: {required: [{name: a.b.c, kind: A, version: v1}]}": "depends on a.b.c",
	} {
		if _, err := read(t, csv+more); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
