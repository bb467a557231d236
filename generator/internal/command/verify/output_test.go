package verify

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func mixedResult() Result {
	f := forbidden.At(diag.Pos{File: "a.go", Line: 3}, "it <needs> it").On("Resource/pods").Advise("add it")
	f.Modes = []string{"OwnNamespace"}
	f.Evidence = []string{"request: list pods"}
	right := []Right{{Verb: "get", Resource: "pods"}}
	return Result{Findings: []diag.Finding{f}, Modes: []Mode{
		{Mode: "AllNamespaces", Passed: true, Ran: true, Used: right, Unused: right},
		{Mode: "OwnNamespace", Ran: true, Used: right},
		{Mode: "SingleNamespace", Passed: true, Unused: right},
	}}
}

func TestTheTable(t *testing.T) {
	const table = `
MODE              RESULT           RIGHTS USED   GRANTED
AllNamespaces     passed           1             2
OwnNamespace      failed           1             1
SingleNamespace   only installed   -             1
`
	for format, start := range map[string]string{"text": "a.go:3: error ", "github": "::error file=a.go,line=3"} {
		out := string(Formats[format](mixedResult()))
		if !strings.HasPrefix(out, start) || !strings.HasSuffix(out, table) || !strings.Contains(out, "request: list pods") {
			t.Errorf("-o %s prints:\n%s", format, out)
		}
	}
}

func TestJUnitHasACaseForEachMode(t *testing.T) {
	var document struct {
		Suite junitSuite `xml:"testsuite"`
	}
	fixture.Must(t, xml.Unmarshal(asJUnit(mixedResult()), &document))
	suite := document.Suite
	fixture.Equal(t, "the counts", []int{suite.Tests, suite.Failures, len(suite.Cases)}, []int{3, 1, 3})
	fixture.Equal(t, "the first", suite.Cases[0], junitCase{Name: "AllNamespaces", Class: "bundle-gen verify", Out: "passed"})
	fixture.Equal(t, "the failure", suite.Cases[1].Failure.Message, "forbidden")
	fixture.Equal(t, "its text", strings.Contains(suite.Cases[1].Failure.Text, "it <needs> it"), true)
}

func TestProgress(t *testing.T) {
	first, second := new(install.Install), new(install.Install)
	first.Mode, second.Mode = all, itsOwn
	var lines []string
	p := newProgress(Request{
		Installs: []*install.Install{first, second},
		Progress: func(line string) { lines = append(lines, line) },
	})
	p.download(10<<20, 40<<20)
	p.download(10<<20+1, 40<<20)
	p.step(first, "installing")
	p.step(second, "starting")
	p.step(first, finished)
	p.end()
	fixture.Equal(t, "the lines", lines, []string{
		"downloading etcd and kube-apiserver [#####               ] 10 of 40 MiB",
		"[0/2] AllNamespaces: installing",
		"[0/2] AllNamespaces: installing; OwnNamespace: starting",
		"[1/2] OwnNamespace: starting",
		"",
	})
}
