//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// verdict is what `verify -o json` printed.
type verdict struct {
	Findings []struct {
		Rule, Severity, File, Object, Message, Remedy string
		Line                                          int
		Modes                                         []string
	}
	Modes []struct {
		Mode         string
		Passed, Ran  bool
		Used, Unused []right
	}
	code           int
	stdout, stderr string
}

type right struct{ Verb, Group, Resource, Namespace string }

func (v verdict) String() string {
	return fmt.Sprintf("exit code %d\n%s%+v", v.code, v.stderr, v.Findings)
}

func (s shell) verify(args ...any) verdict {
	s.t.Helper()
	var v verdict
	var err error
	v.stdout, v.stderr, err = s.try(words("bundle-gen verify -o json", words(args...))...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		v.code = exit.ExitCode()
	} else {
		fixture.Must(s.t, err)
	}
	if v.stdout != "" {
		fixture.Must(s.t, json.Unmarshal([]byte(v.stdout), &v))
	}
	return v
}

// passes runs verify, which must run the controller and find nothing.
func (s shell) passes(args ...any) verdict {
	s.t.Helper()
	v := s.verify(args...)
	if v.code != 0 || len(v.Findings) > 0 || len(v.Modes) == 0 || !v.Modes[0].Ran {
		s.t.Fatalf("verify %s does not pass: %s", words(args...), v)
	}
	return v
}

// edit replaces a text in a file of the example. Without an old text, it adds to the file's end.
type edit struct{ file, old, new string }

func (s shell) edit(edits ...edit) {
	s.t.Helper()
	for _, e := range edits {
		text := fixture.Tree(s.t, s.dir)[e.file]
		if !strings.Contains(text, e.old) {
			s.t.Fatalf("%s has no %q", e.file, e.old)
		}
		if e.old == "" {
			text += e.new
		} else {
			text = strings.Replace(text, e.old, e.new, 1)
		}
		fixture.Write(s.t, filepath.Join(s.dir, e.file), text)
	}
}

const exampleConfig = "bundle-gen.yaml"

// inExample returns a shell in a copy of the example's sources, which has no named overlay to bind it to a mode.
func inExample(t *testing.T, edits ...edit) shell {
	t.Helper()
	files := fixture.Tree(t, example)
	for path := range files {
		if strings.HasPrefix(path, "deploy/") || path == ".bundle-gen-files" {
			delete(files, path)
		}
	}
	files[exampleConfig] = withoutOverlays(t, files[exampleConfig])
	sh := shell{t: t, dir: fixture.Folder(t, files)}
	sh.edit(edits...)
	return sh
}

func TestVerifyPassesTheExample(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	for _, format := range []string{"render", "helm", "kustomize"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			v := on(t).passes([]string{example}, "--strict --format", format)
			fixture.Equal(t, "the notes", v.stderr, "")
			fixture.Equal(t, "the number of modes", len(v.Modes), len(modes))
			for i, m := range v.Modes {
				fixture.Equal(t, "the mode", m.Mode, modes[i].name)
				var written []string
				for _, r := range m.Used {
					if r.Verb == "create" && r.Resource == "configmaps" {
						written = append(written, r.Namespace)
					}
				}
				fixture.Equal(t, "the grants by which "+m.Mode+" wrote", len(written), []int{1, 1, 1, 2}[i])
				countsNodes := slices.Contains(m.Used, right{Verb: "watch", Resource: "nodes"})
				fixture.Equal(t, m.Mode+" counts nodes", countsNodes, m.Mode == allNamespaces.name)
				isForFinalizers := func(r right) bool { return r.Resource == "widgets/finalizers" }
				fixture.Equal(t, m.Mode+" lists an unused right", slices.ContainsFunc(m.Unused, isForFinalizers), true)
			}
		})
	}
}

func TestVerifyWithHelm3AndValues(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh := inExample(t, edit{"values.yaml", "", "installScope: namespace\nwatchNamespace: [x, z]\n" +
		"fullnameOverride: other\nmetrics: {serviceMonitor: {enabled: true}}\n"})
	bin := t.TempDir()
	sh.run("sh", "-c", `ln -s "$(command -v helm3)" "$0/helm"`, bin)
	sh.env = []string{"PATH=" + bin + ":" + strings.TrimSpace(sh.run("printenv", "PATH"))}

	v := sh.passes("--format helm --values values.yaml --logs logs --binary", []string{exampleBinary(t)})
	fixture.Equal(t, "the number of modes", len(v.Modes), 1)
	fixture.Equal(t, "it wrote in z", slices.Contains(v.Modes[0].Used, right{"create", "", "configmaps", "z"}), true)
	audit := fixture.Read(t, sh.dir, "logs", multi.name, "audit.log")
	fixture.Equal(t, "it ran as the renamed account", strings.Contains(audit, "serviceaccount:widget-system:other"), true)
}

func TestVerifyWithoutAMainOnlyInstalls(t *testing.T) {
	t.Parallel()
	sh := inExample(t, edit{exampleConfig, "verify:\n  main: .\n", ""})
	stdout, stderr, err := sh.try(words("bundle-gen verify --install-scope namespace")...)
	fixture.Must(t, err)
	fixture.Equal(t, "the table says so", strings.Contains(stdout, "OwnNamespace   only installed"), true)
	fixture.Equal(t, "the note has the cure", strings.Contains(stderr, "`verify: {main: .}`"), true)
}

// Conversion needs a second version, and a controller that serves it.
func TestVerifyCallsAConversionWebhook(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh := inExample(t,
		edit{"main.go", "	return manager.Start(", "	serveConversion(manager)\n	return manager.Start("},
		edit{"conversion.go", "", fixture.Read(t, "testdata", "verify", "conversion.go.txt")},
		edit{exampleConfig, "patches:\n", fixture.Read(t, "testdata", "verify", "conversion.yaml")})
	sh.passes("--install-scope cluster --logs logs")
	log := fixture.Read(t, sh.dir, "logs", allNamespaces.name, "controller.log")
	fixture.Equal(t, "the controller converted", strings.Contains(log, "converting to widgets.example.com/v2"), true)

	v := sh.verify("--install-scope cluster --binary", []string{exampleBinary(t)})
	if len(v.Findings) != 1 || v.Findings[0].Rule != "webhook-failed" || !strings.Contains(v.stdout, "conversion webhook") {
		t.Errorf("a controller that serves no conversion gives %s", v)
	}
}
