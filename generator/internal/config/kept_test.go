package config

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAServiceWithAChartGetsNoOtherUnasked(t *testing.T) {
	for more, want := range map[string]Folder{
		"":                                       "deploy/helm",
		"keptChart: c":                           "",
		"keptChart: {path: c}":                   "",
		"keptChart: c\noutput: {helm: true}":     "deploy/helm",
		"keptChart: c\noutput: {helm: out}":      "out",
		"keptChart: c\noutput: {kustomize: out}": "",
	} {
		c, err := complete(t, more, nil)
		fixture.Must(t, err)
		fixture.Equal(t, "the chart's folder with "+more, c.FolderOf(HelmOutput), want)
	}
}

func TestNamespaceValues(t *testing.T) {
	in := offer.Install{Namespace: "ops", Watch: []string{"a", "123"}}
	for text, want := range map[string]string{
		"[[ .Namespace ]]":              `"ops"`,
		"[[ .WatchList ]]":              `"a,123"`,
		"--watch=[[ .WatchList ]]":      `"--watch=a,123"`,
		"[[ .Watched ]]":                `["a","123"]`,
		"[[ toJson .Watched ]]":         `["a","123"]`,
		"[[ index .Watched 1 ]]":        `"123"`,
		`[[ join " " .Watched ]]`:       `"a 123"`,
		"{{ .Release.Name }} stays as!": `"{{ .Release.Name }} stays as!"`,
		"[[ .Name ]]":                   "can use .Namespace, .WatchList and .Watched",
	} {
		values := "{deep: {key: '" + text + "'}}"
		for _, more := range []string{
			"keptChart: {path: c, namespaceValues: " + values + "}",
			"keptChart: {path: c, namespaceValues: values.yaml}",
			"extends: fleet.yaml",
		} {
			files := map[string]string{"values.yaml": values, "fleet.yaml": "keptChart: {path: c, namespaceValues: " + values + "}"}
			c, err := complete(t, more, files)
			fixture.Must(t, err)
			layers, err := c.NamespaceValues(in)
			if err != nil && strings.Contains(err.Error(), want) {
				continue
			}
			fixture.Must(t, err)
			fixture.Equal(t, more, string(object.JSON(object.Get(layers[0].Root, "deep", "key"))), want)
		}
	}
}

func TestWhereAKeptChartGetsItsCRDs(t *testing.T) {
	for _, test := range []struct {
		keys, folder      string
		hasPartial, isFed bool
	}{
		{keys: "partials: true", hasPartial: true, isFed: true},
		{keys: "partials: true, crds: crds", folder: "crds", isFed: true},
		{keys: "partials: true, crds: false", isFed: true},
		{keys: "crds: crds", folder: "crds", isFed: true},
		{keys: "crds: false"},
	} {
		c, err := complete(t, "keptChart: {path: c, "+test.keys+"}", map[string]string{"c/Chart.yaml": "name: c"})
		fixture.Must(t, err)
		kept := c.KeptChart
		fixture.Equal(t, test.keys,
			[]any{kept.CRDs, kept.HasCRDPartial(), kept.IsFed()}, []any{test.folder, test.hasPartial, test.isFed})
	}
}
