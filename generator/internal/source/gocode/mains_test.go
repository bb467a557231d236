package gocode

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestMains(t *testing.T) {
	const (
		runtime  = `import ctrl "sigs.k8s.io/controller-runtime"; `
		plain    = `package main; func main() {}`
		manager  = `package main; ` + runtime + `func main() { ctrl.NewManager() }`
		client   = `package main; ` + runtime + `func main() { ctrl.GetConfig() }`
		informer = `package main; import _ "k8s.io/client-go/informers"; func main() {}`
	)
	type files = map[string]string
	for _, test := range []struct {
		name  string
		files files
		want  string
	}{
		{"the root", files{"main.go": manager}, "."},
		{"a manager, not a client", files{"cmd/a/m.go": client, "cmd/b/m.go": manager}, "./cmd/b"},
		{"a manager in an imported package", files{
			"cmd/a/m.go": client,
			"cmd/b/m.go": `package main; import "example.com/op/app"; func main() { app.Run() }`,
			"app/app.go": `package app; import "sigs.k8s.io/controller-runtime/pkg/manager"; var Run = manager.New`,
		}, "./cmd/b"},
		{"without controller-runtime", files{"cmd/a/m.go": informer, "cmd/m.go": plain}, "./cmd/a"},
		{"a usual place", files{"cmd/m.go": plain, "tools/gen/m.go": plain}, "./cmd"},
		{"a usual name first", files{
			"cmd/a/m.go":        manager,
			"cmd/operator/m.go": manager,
		}, "./cmd/operator ./cmd/a"},
		{"the Dockerfile's before that", files{
			"cmd/manager/m.go": manager,
			"cmd/z/m.go":       manager,
			"Dockerfile":       "# go build ./cmd/manager\nRUN go build -o cmd/manager \\\n cmd/z/m.go && ls cmd/manager",
		}, "./cmd/z ./cmd/manager"},
		{"no kubectl plugin", files{"cmd/kubectl-operator/m.go": manager}, ""},
		{"no tool", files{"hack/m.go": manager, "tools/gen/m.go": plain}, ""},
		{"no script", files{"gen.go": "//go:build ignore\n\n" + manager}, ""},
		{"no package without the function", files{"cmd/m.go": "package main"}, ""},
	} {
		fixture.Equal(t, test.name, strings.Join(scan(t, test.files).Mains(), " "), test.want)
	}
}
