package generator_test

import (
	"bytes"
	"cmp"
	"os/exec"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// helms returns the Helm programs on the PATH, and skips the test if there is none.
func helms(t testing.TB) []string {
	t.Helper()
	skipIfShort(t)
	var found []string
	for _, program := range list("helm", "helm3") {
		if _, err := exec.LookPath(program); err == nil {
			found = append(found, program)
		}
	}
	if len(found) == 0 {
		t.Skip("no helm on the PATH; `make tools` installs it")
	}
	return found
}

// chart is a service's generated chart, with the Helm that renders it.
type chart struct{ helm, dir string }

// withEachHelm generates the service, and runs the test on its chart with Helm 4 and Helm 3.
func withEachHelm(t *testing.T, dir string, test func(*testing.T, chart)) {
	t.Helper()
	programs := helms(t)
	generate(t, dir)
	for _, program := range programs {
		t.Run(program, func(t *testing.T) { test(t, chart{program, dir}) })
	}
}

// try renders the install that options ask for, with a values file. If Helm refuses, it returns its words.
func (c chart) try(t fixture.T, options generator.RenderOptions, values string) (install fixture.Install, refusal string) {
	t.Helper()
	command := exec.Command(c.helm, "template", "it", c.dir+"/deploy/helm",
		"--namespace", options.Namespace,
		"--set", "installScope="+cmp.Or(options.InstallScope, "cluster"),
		"--set", "watchNamespace="+strings.Join(options.WatchNamespaces, `\,`),
		"--values", "-")
	var complaints bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(values), &complaints
	out, err := command.Output()
	if err != nil {
		return nil, err.Error() + ": " + complaints.String()
	}
	return fixture.Parse(t, out), ""
}

func (c chart) render(t fixture.T, options generator.RenderOptions, values string) fixture.Install {
	t.Helper()
	install, refusal := c.try(t, options, values)
	if refusal != "" {
		t.Fatalf("%s refuses the values %q: %s", c.helm, values, refusal)
	}
	return install
}
