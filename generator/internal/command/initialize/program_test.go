package initialize

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestFindProgram(t *testing.T) {
	for _, test := range []struct {
		mains           []string
		container, want string
		notes           int
	}{
		{},
		{mains: []string{"."}, want: "."},
		{mains: []string{"cmd"}, container: "command: [/manager]", want: "./cmd"},
		{mains: []string{"cmd/agent", "cmd/operator"}, want: "./cmd/operator", notes: 1},
		{mains: []string{"cmd/agent", "cmd/operator"}, container: "command: [/bin/agent]",
			want: "./cmd/agent", notes: 1},
	} {
		files := map[string]string{}
		for _, dir := range test.mains {
			files[dir+"/main.go"] = `package main; import _ "k8s.io/client-go/rest"; func main() {}`
		}
		a := adoptionOf(t, fixture.Folder(t, files), test.container)
		a.code = gocode.Scan(a.repo)
		a.findProgram()
		fixture.Equal(t, "verify.main", a.cfg.Verify.Main, test.want)
		fixture.Equal(t, test.want+": the notes", len(a.report.Findings()), test.notes)
	}
}
