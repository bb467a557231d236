package initialize

import (
	"cmp"
	"path"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

// scanGo makes a folder the root of the operator's Go. It may be "".
func (a *adoption) scanGo(repo string) {
	if a.scans[repo] == nil {
		a.say("reading the Go source")
		a.scans[repo] = gocode.Scan(repo)
	}
	a.repo, a.code = repo, a.scans[repo]
	a.words = ownWords(strings.Join(append(a.repoNames(), path.Dir(a.code.Module())), " "))
}

func (a *adoption) checkSources() {
	for _, err := range a.code.Unparsed[:min(len(a.code.Unparsed), maxPassedOver)] {
		a.report.Note(passedOver.At(nowhere, "skipped Go files that do not parse: %s", firstLine(err)))
	}
	if len(a.objects) == 0 && len(a.code.Marked) == 0 {
		a.report.Errorf(diag.Pos{File: cmp.Or(a.From, a.Dir)}, "found no workload, no CRD and no Go markers; "+
			"name the operator's kustomization, chart or install YAML with --from")
	}
}
