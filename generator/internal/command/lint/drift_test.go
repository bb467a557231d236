package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// against returns the input that holds a chart's install against the sources' install.
func against(t *testing.T, chart, sources string) *Input {
	t.Helper()
	kept := Kept{Path: "chart", Name: "pots", Sources: installOf(t, sources)}
	kept.Controller = new(kept.Sources.Workloads()[0].Workload().Main())
	rendered := installOf(t, chart)
	rendered.Mode = offer.AllNamespaces
	return &Input{Installs: []*install.Install{rendered}, Kept: map[*install.Install]Kept{rendered: kept}}
}

func driftRule() rule {
	return rules[slices.IndexFunc(rules, func(r rule) bool { return r.kind.ID == "chart-drift" })]
}

func driftIn(in *Input) []string {
	var found []string
	for _, f := range driftRule().run(in) {
		found = append(found, string(f.Severity)+" "+f.Text())
	}
	return found
}

func TestDriftInBothDirections(t *testing.T) {
	const (
		service = "clientConfig: {service: {namespace: home, name: hooks}}"
		version = "  - name: v1\n"
		crd     = "CustomResourceDefinition/pots.example.com: "
	)
	sources := strings.Replace(sound, service, "clientConfig: {service: {namespace: home, name: hooks, path: /check}}\n"+
		"  rules: [{apiGroups: [example.com], resources: [pots], operations: [CREATE]}]", 1)
	// Each row gives one side more. lacks is the finding if that is the sources, and exceeds if it is the chart.
	for _, c := range []struct{ old, more, lacks, exceeds string }{
		{
			"[nodes], verbs: [list]", "[nodes], verbs: [list, get, watch]",
			"Resource/nodes: the chart does not let the controller get, watch nodes, which install.yaml:",
			"Resource/nodes: the chart lets the controller get, watch nodes, and the sources do not",
		},
		{
			"[nodes], verbs: [list]}", "[nodes], verbs: [list]}\n- {apiGroups: [example.com], resources: [pots], verbs: [get]}",
			"Resource/pots.example.com: the chart does not let the controller get pots.example.com in every namespace",
			"Resource/pots.example.com: the chart lets the controller get pots.example.com in every namespace,",
		},
		{
			version, "  - {name: v2, served: true}\n" + version,
			crd + "the chart does not serve its version v2", crd + "the chart serves its version v2",
		},
		{
			version, version + "    subresources: {status: {}}\n",
			crd + "in the chart, its version v1 lacks the subresource status", crd + "in the chart, its version v1 has the subr",
		},
		{
			"maximum: 5}", "maximum: 5}, lids: {type: array, items: {type: object, properties: {a: {}, b: {}}}}",
			crd + "in the chart, its version v1 lacks spec.lids", crd + "in the chart, its version v1 has spec.lids,",
		},
		{
			"operations: [CREATE]", "operations: [CREATE, UPDATE]",
			"Webhook/a.example.com: the chart does not call it for UPDATE of pots.example.com",
			"Webhook/a.example.com: the chart calls it for UPDATE of pots.example.com",
		},
		{
			"webhooks:\n", "webhooks:\n- {name: b.example.com}\n",
			"Webhook/b.example.com: the chart lacks this webhook", "Webhook/b.example.com: the chart has this webhook",
		},
	} {
		more := strings.Replace(sources, c.old, c.more, 1)
		for want, in := range map[string]*Input{"error " + c.lacks: against(t, sources, more), "warning " + c.exceeds: against(t, more, sources)} {
			if got := driftIn(in); len(got) != 1 || !strings.HasPrefix(got[0], want) {
				t.Errorf("with %s:\n got %q\nwant %s", c.more, got, want)
			}
		}
	}

	renamed := strings.NewReplacer("name: app", "name: mine", "Name: app", "Name: mine", "name: own", "name: role",
		"name: manager", "name: main", "a.example.com", "other.example.com").Replace(sources)
	fixture.Equal(t, "the drift of a chart that only names things otherwise", driftIn(against(t, renamed, sources)), []string(nil))
}

func TestAWebhookThatSeesOtherNamespacesHasDrifted(t *testing.T) {
	const limit = "  namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [home]}]}\n"
	limited := strings.Replace(sound, "  sideEffects: None\n", "  sideEffects: None\n"+limit, 1)
	for chart, want := range map[string][]string{
		limited: nil,
		sound:   {"warning Webhook/a.example.com: the chart calls it for namespaces that are not watched"},
	} {
		in := against(t, chart, limited)
		in.Installs[0].Mode = offer.OwnNamespace
		fixture.Equal(t, "the drift", driftIn(in), want)
	}
}

func TestAChartInAnotherModeGetsOneFinding(t *testing.T) {
	in := against(t, sound, strings.Replace(sound, "[nodes]", "[nodes, pods]", 1))
	in.Installs[0].Install = offer.Install{Mode: offer.SingleNamespace, Namespace: "home", Watch: []string{"a"}}
	in.Kept[in.Installs[0]].Sources.Setting.Env = "WATCH_NAMESPACE"
	fixture.Equal(t, "the drift", driftIn(in),
		[]string{"error Deployment/app: the chart does not tell it to watch the namespaces that it is given"})
}

func TestADriftsRemedyFitsWhatTheChartGets(t *testing.T) {
	const (
		add      = behindAValue + "add it to the chart"
		copyIt   = "copy it from `bundle-gen render --parts crds`"
		orFolder = ", or set `keptChart.crds: crds` and run `bundle-gen generate --force`"
	)
	var (
		right   = strings.Replace(sound, "[nodes]", "[nodes, pods]", 1)
		webhook = strings.Replace(sound, "webhooks:\n", "webhooks:\n- {name: b.example.com}\n", 1)
		version = strings.Replace(sound, "  - name: v1\n", "  - {name: v2, served: true}\n  - name: v1\n", 1)
		crd     = sound + "\n---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, " +
			"metadata: {name: lids.example.com}, spec: {group: example.com, names: {kind: Lid, plural: lids}}}"

		partials    = config.KeptChart{Partials: true}
		withoutCRDs = config.KeptChart{Partials: true, LeavesCRDs: true}
	)
	for name, test := range map[string]struct {
		sources             string
		config              config.KeptChart
		hasFolder, canWrite bool
		want                string
	}{
		"a right":              {sources: right, want: add},
		"and partials":         {sources: right, config: partials, want: add + ", or include the partial pots.gen.rbac"},
		"a webhook":            {sources: webhook, want: add},
		"and its partial":      {sources: webhook, config: withoutCRDs, want: add + ", or include the partial pots.gen.webhooks"},
		"a CRD":                {sources: crd, want: behindAValue + copyIt},
		"that nothing reads":   {sources: crd, config: config.KeptChart{CRDs: "files"}, want: behindAValue + "have a template read the files in files, or write `keptChart.crds: crds`"},
		"a version":            {sources: version, config: partials, want: copyIt + ", or include the partial pots.gen.crds"},
		"with no partial":      {sources: version, config: withoutCRDs, canWrite: true, want: copyIt},
		"in the folder":        {sources: version, config: partials, hasFolder: true, canWrite: true, want: copyIt + orFolder},
		"that cannot be plain": {sources: version, config: partials, hasFolder: true, want: copyIt},
		"beside a written one": {sources: version, config: config.KeptChart{CRDs: "crds"}, want: "delete this copy, and use the one that keptChart.crds writes into crds"},
	} {
		in := against(t, sound, test.sources)
		kept := in.Kept[in.Installs[0]]
		kept.Config, kept.HasCRDFolder, kept.CanWriteCRDs = test.config, test.hasFolder, test.canWrite
		in.Kept[in.Installs[0]] = kept
		var remedies []string
		for _, f := range driftRule().run(in) {
			remedies = append(remedies, f.Remedy)
		}
		fixture.Equal(t, name, remedies, []string{test.want})
	}
}
