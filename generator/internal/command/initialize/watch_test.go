package initialize

import (
	"fmt"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// adoptionOf starts from a controller whose container has these fields.
func adoptionOf(t *testing.T, dir, fields string) *adoption {
	t.Helper()
	a := &adoption{Request: Request{Dir: dir}, repo: dir, cfg: config.Defaults(dir), report: new(diag.Report)}
	a.objects = manifests.Parse("install.yaml", []byte("{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, "+
		"spec: {template: {spec: {containers: [{name: c, "+fields+"}]}}}}"), a.report)
	a.findController()
	fixture.Must(t, a.report.Err())
	return a
}

func TestGuessWatch(t *testing.T) {
	type read = []gocode.Setting
	var (
		one      = gocode.Setting{Env: "WATCH_NAMESPACE"}
		many     = gocode.Setting{Env: "WATCH_NAMESPACES", TakesList: true}
		plain    = gocode.Setting{Env: "NAMESPACE", IsUnusual: true}
		flag     = gocode.Setting{Flag: "--watch-namespace"}
		listFlag = gocode.Setting{Flag: "--watch-namespace", TakesList: true}
	)
	const (
		variable = "env: [{name: WATCH_NAMESPACE, value: a}]"
		handover = variable + ", args: [-watch-namespace=$(WATCH_NAMESPACE)]"
		repeated = "args: [--watch-namespace=a, --watch-namespace=b]"
	)
	for _, test := range []struct {
		name, container string
		read            read
		want            string
		takesList       bool
		dead            string
	}{
		{name: "nothing"},
		{name: "the source's best", read: read{many, one}, want: "WATCH_NAMESPACES", takesList: true},
		{name: "only the manifest's", container: variable, want: "WATCH_NAMESPACE"},
		{name: "one that both have", container: variable, read: read{many, one}, want: "WATCH_NAMESPACE"},
		{name: "a dead variable", container: variable, read: read{flag}, want: flag.Flag, dead: "WATCH_NAMESPACE"},
		{name: "one handed to a flag", container: handover, read: read{listFlag}, want: one.Env, takesList: true},
		{name: "or to a library's flag", container: handover, read: read{many}, want: one.Env},
		{name: "a library's flag", container: "args: [--watch-namespace=a]", read: read{many}, want: flag.Flag},
		{name: "commas", container: "env: [{name: WATCH_NAMESPACE, value: 'a,b'}]", want: one.Env, takesList: true},
		{name: "commas in a flag", container: "args: [--watch-namespace, 'a,b']", want: flag.Flag, takesList: true},
		{name: "a stray comma", container: "args: [--watch-namespace, 'a,']", want: flag.Flag},
		{name: "a repeated flag", container: repeated, want: flag.Flag, takesList: true},
		{name: "that the source does not split", container: repeated, read: read{flag}, want: flag.Flag},
		{name: "with one value", container: "args: [--watch-namespace=a, --watch-namespace=a]", want: flag.Flag},
		{name: "an unusual name", read: read{plain}, want: "NAMESPACE"},
		{name: "that has a value", container: "env: [{name: NAMESPACE, value: ops}]", read: read{plain}},
		{name: "or is the pod's", read: read{plain},
			container: "env: [{name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]"},
		{name: "or stands beside a usual one", container: variable, read: read{plain}, want: one.Env},
		{name: "an empty variable that --namespace refers to", want: "SCOPE",
			container: "env: [{name: SCOPE, value: ''}], args: [--namespace=$(SCOPE)]"},
		{name: "but not one with a value", container: "env: [{name: SCOPE, value: ops}], args: [--namespace=$(SCOPE)]"},
		{name: "commas in a dead variable", container: "env: [{name: WATCH_NAMESPACE, value: 'a,b'}]",
			read: read{flag}, want: flag.Flag, dead: "WATCH_NAMESPACE"},
	} {
		got := guessWatch(adoptionOf(t, ".", test.container).main, test.read)
		fixture.Equal(t, test.name,
			[]any{got.Env + got.Flag, got.takesList, got.dead}, []any{test.want, test.takesList, test.dead})
	}
}

func TestFindModes(t *testing.T) {
	for _, test := range []struct {
		offered   []offer.Mode
		takesList bool
		want      string
	}{
		{offer.Modes, true, "[]"},
		{offer.Modes, false, "[AllNamespaces OwnNamespace SingleNamespace]"},
		{[]offer.Mode{offer.OwnNamespace}, false, "[]"},
		{[]offer.Mode{offer.AllNamespaces}, false, "[]"},
	} {
		a := adoptionOf(t, ".", "")
		a.takesList = test.takesList
		a.findModes(test.offered)
		fixture.Equal(t, fmt.Sprint(test), fmt.Sprint(a.cfg.InstallModes), test.want)
	}
}

func TestSwitchOf(t *testing.T) {
	const pod = "env: [{name: HERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}], "
	inGo := []gocode.Switch{{Argument: "--namespaced=true"}}
	for _, test := range []struct {
		container string
		defined   []gocode.Switch
		want      string
	}{
		{container: pod + "args: [--watch-all-namespaces]", want: "--watch-all-namespaces=false"},
		{container: pod + "args: [--watch-current-namespace=false]", want: "--watch-current-namespace=true"},
		{container: "args: [--watch-all-namespaces]"},
		{container: pod + "args: [--all-nodes]"},
		{container: pod + "args: [--watch-all-namespaces=false]"},
		{defined: inGo, want: "--namespaced=true"},
		{container: "args: [--namespaced]", defined: inGo},
		{container: "command: [sh, -c, 'app --verbose']", defined: inGo},
	} {
		got, _ := switchOf(adoptionOf(t, ".", test.container).main, test.defined)
		fixture.Equal(t, test.container, got, test.want)
	}
}

func TestSwitchVariableOf(t *testing.T) {
	const pod = "{name: HERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}, "
	for env, want := range map[string]string{
		pod + "{name: APP_CURRENT_NAMESPACE_ONLY, value: 'false'}": "APP_CURRENT_NAMESPACE_ONLY true",
		pod + "{name: WATCH_ALL_NAMESPACES, value: 'true'}":        "WATCH_ALL_NAMESPACES false",
		pod + "{name: WATCH_ALL_NAMESPACES, value: 'false'}":       " ",
		pod + "{name: APP_METRICS_CLUSTER_WIDE, value: 'true'}":    " ",
		"{name: WATCH_ALL_NAMESPACES, value: 'true'}":              " ",
	} {
		variable, value := switchVariableOf(adoptionOf(t, ".", "env: ["+env+"]").main)
		fixture.Equal(t, env, variable+" "+value, want)
	}
}

func TestALimitThatTheBundlesLiftIsTold(t *testing.T) {
	const fromPod = "valueFrom: {fieldRef: {fieldPath: metadata.namespace}}"
	for container, want := range map[string]string{
		"env: [{name: WATCH_NAMESPACE, value: default}]":                        "[default]",
		"args: [--watch-namespace=a, --watch-namespace=b]":                      "[a b]",
		"env: [{name: WATCH_NAMESPACE, value: ''}]":                             "[]",
		"env: [{name: OWN, " + fromPod + "}], args: [--watch-namespace=$(OWN)]": "[]",
	} {
		c := adoptionOf(t, t.TempDir(), container).main
		fixture.Equal(t, container, fmt.Sprint(namedIn(c, guessWatch(c, nil).Watch)), want)
	}
}

func TestTheNoteOnALiftedLimitGivesTheOldInstallBack(t *testing.T) {
	const (
		variable = "env: [{name: WATCH_NAMESPACE, value: default}]"
		lifted   = ", but in cluster scope the bundles have the controller watch all namespaces; to keep that limit, "
	)
	for _, test := range []struct {
		container, keptChart string
		modes                []offer.Mode
		want                 string
	}{
		{variable, "", offer.Modes, "WATCH_NAMESPACE=default" + lifted +
			"pass `--install-scope namespace --watch-namespace default` to `bundle-gen render`, " +
			"or `--set 'installScope=namespace,watchNamespace={default}'` to Helm"},
		{"args: [--watch-namespace=a, --watch-namespace=b]", "chart", offer.Modes, "--watch-namespace=a,b" + lifted +
			"pass `--install-scope namespace --watch-namespace a,b` to `bundle-gen render`"},
		{variable, "", []offer.Mode{offer.OwnNamespace}, "WATCH_NAMESPACE=default, " +
			"but by default the bundles have the controller watch its own namespace; to keep that limit, install it in default"},
	} {
		a := adoptionOf(t, t.TempDir(), test.container)
		a.code = gocode.Scan(a.Dir)
		a.cfg.KeptChart.Path = test.keptChart
		a.findWatch()
		a.report = new(diag.Report)
		a.noteLiftedLimit(offer.Offer{Modes: test.modes})
		note := a.report.Findings()[0]
		fixture.Equal(t, test.container, note.Message+"; "+note.Remedy, "the manifest has "+test.want)
	}
}
