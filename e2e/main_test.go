//go:build e2e

// Package e2e tests the built binary against real Helm 3 and 4, kustomize,
// kubectl and a control plane on loopback. `make e2e` provides those programs.
package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	example     = fixture.Root("examples", "widget-controller")
	keptExample = fixture.Root("examples", "lamp-controller")
	helms       = []string{"helm3", "helm"}
)

func TestMain(m *testing.M) {
	code, err := withBinaries(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func withBinaries(m *testing.M) (int, error) {
	bin, err := os.MkdirTemp("", "bundle-gen-e2e")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(bin) }()
	for _, dir := range []string{fixture.Root("cmd", "bundle-gen"), example, keptExample} {
		if out, err := exec.Command("go", "build", "-C", dir, "-o", bin+"/", ".").CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w: %s", err, out)
		}
	}
	for key, value := range map[string]string{
		"PATH": bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		// No command may fall back on the developer's own cluster.
		"KUBECONFIG": filepath.Join(bin, "none"),
	} {
		if err := os.Setenv(key, value); err != nil {
			return 0, err
		}
	}
	return m.Run(), nil
}

// shell runs programs with some environment of its own.
type shell struct {
	t     *testing.T
	env   []string
	dir   string
	stdin string
}

func on(t *testing.T) shell { return shell{t: t} }

func (s shell) with(stdin string) shell { s.stdin = stdin; return s }

func (s shell) try(args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(s.t.Context(), args[0], args[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), s.env...), s.dir, strings.NewReader(s.stdin), &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

func (s shell) run(args ...string) string {
	s.t.Helper()
	stdout, stderr, err := s.try(args...)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, stdout, stderr)
	}
	return stdout
}

// refused runs a command that must fail for the reason.
func (s shell) refused(reason string, args ...string) {
	s.t.Helper()
	if _, stderr, err := s.try(args...); err == nil || !strings.Contains(stderr, reason) {
		s.t.Errorf("%s: want a failure with %q, got %v:\n%s", strings.Join(args, " "), reason, err, stderr)
	}
}

func (s shell) objects(args ...string) fixture.Install {
	s.t.Helper()
	return fixture.Parse(s.t, []byte(s.run(args...)))
}

func eventually(t *testing.T, what string, check func() error) {
	t.Helper()
	var err error
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if err = check(); err == nil {
			return
		}
	}
	t.Fatalf("%s: %v", what, err)
}

// words builds a command line. A string splits at spaces; a list stays as it is.
func words(parts ...any) []string {
	var all []string
	for _, part := range parts {
		if list, ok := part.([]string); ok {
			all = append(all, list...)
		} else {
			all = append(all, strings.Fields(part.(string))...)
		}
	}
	return all
}

// mode is one install, in the words of each format.
type mode struct {
	name, namespace string
	watch           []string
}

var (
	allNamespaces = mode{"AllNamespaces", "ops", nil}
	ownNamespace  = mode{"OwnNamespace", "ops", nil}
	single        = mode{"SingleNamespace", "ops", []string{"a"}}
	multi         = mode{"MultiNamespace", "ops", []string{"a", "b"}}
	modes         = []mode{allNamespaces, ownNamespace, single, multi}
)

func (m mode) scope() string {
	if m.name == allNamespaces.name {
		return "cluster"
	}
	return "namespace"
}

func (m mode) flags() []string {
	return []string{"--install-scope", m.scope(), "-n", m.namespace, "--watch-namespace", strings.Join(m.watch, ",")}
}

func (m mode) values() []string {
	return []string{"-n", m.namespace, "--set", "installScope=" + m.scope(), "--set", "watchNamespace=" + strings.Join(m.watch, `\,`)}
}

// watches reports whether the install is told to watch the namespace.
func (m mode) watches(namespace string) bool {
	return m.name == allNamespaces.name || m.name == ownNamespace.name && namespace == m.namespace || strings.Contains(" "+strings.Join(m.watch, " ")+" ", " "+namespace+" ")
}

// service is a folder with generated bundles.
type service struct {
	dir   string
	modes []mode
}

func (s service) chart() []string { return []string{filepath.Join(s.dir, "deploy", "helm")} }

func (s service) kustomize(path string) string {
	return filepath.Join(s.dir, "deploy", "kustomize", path)
}

func (s service) render(args ...any) []string {
	return words("bundle-gen render", []string{s.dir}, words(args...))
}

func generated(t *testing.T, dir string) service {
	t.Helper()
	on(t).run("bundle-gen", "generate", dir)
	s := service{dir, modes}
	if _, err := os.Stat(s.kustomize("overlays/namespaced")); err != nil {
		s.modes = modes[:1]
	}
	return s
}

// namedOverlays give kustomize the two modes that watch other namespaces.
const namedOverlays = "overlays: {single: {namespace: ops, watchNamespace: [a]}, multi: {namespace: ops, watchNamespace: [a, b]}}\n"

// adopted takes a corpus operator from nothing to its bundles.
func adopted(t *testing.T, operator fixture.Operator) service {
	t.Helper()
	dir := t.TempDir()
	on(t).run("bundle-gen", "init", dir, "--from", fixture.Corpus(t, operator.Name))
	config := fixture.WithEveryMode(fixture.Read(t, dir, "bundle-gen.yaml")) + operator.Extra
	if strings.Contains(config, "\nwatch:") {
		config += namedOverlays
	}
	fixture.Write(t, filepath.Join(dir, "bundle-gen.yaml"), config)
	return generated(t, dir)
}

// ours generates a copy of one of our services, or of the example.
func ours(t *testing.T, name string) service {
	t.Helper()
	var dir string
	if name == "example" {
		dir = fixture.Folder(t, fixture.Tree(t, example))
	} else {
		dir = fixture.Service(t, name)
	}
	config := withoutOverlays(t, fixture.Read(t, dir, "bundle-gen.yaml"))
	fixture.Write(t, filepath.Join(dir, "bundle-gen.yaml"), config+namedOverlays)
	return generated(t, dir)
}

// withoutOverlays keeps the config's other keys in their order and style, since tests edit its text.
func withoutOverlays(t *testing.T, config string) string {
	t.Helper()
	root, err := kyaml.Parse(config)
	fixture.Must(t, err)
	fixture.Must(t, root.PipeE(kyaml.Clear("overlays")))
	config, err = root.String()
	fixture.Must(t, err)
	return config
}

// overlay returns a kustomization that gives the install.
func (s service) overlay(t *testing.T, m mode) string {
	t.Helper()
	switch m.name {
	case single.name:
		return s.kustomize("overlays/single")
	case multi.name:
		return s.kustomize("overlays/multi")
	}
	base := map[string]string{allNamespaces.name: "default", ownNamespace.name: "overlays/namespaced"}[m.name]
	dir := filepath.Join(s.dir, "user-"+m.name)
	fixture.Write(t, filepath.Join(dir, "kustomization.yaml"), fmt.Sprintf(
		"resources: [../deploy/kustomize/%s]\nnamespace: %s\ntransformers: [../deploy/kustomize/follow]\n", base, m.namespace))
	return dir
}
