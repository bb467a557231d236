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
