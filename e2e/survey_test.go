//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
)

// offline keeps go and kustomize on this machine. Nothing listens on that port.
var offline = []string{
	"GOPROXY=off", "GIT_ALLOW_PROTOCOL=file",
	"HTTP_PROXY=http://127.0.0.1:9", "HTTPS_PROXY=http://127.0.0.1:9", "NO_PROXY=", "no_proxy=",
}

// TestSurvey takes each checkout in the folder BUNDLE_GEN_SURVEY from `init` to an
// install, with nothing edited, and prints a table of how far each came.
func TestSurvey(t *testing.T) {
	folder := os.Getenv("BUNDLE_GEN_SURVEY")
	if folder == "" {
		t.Skip("BUNDLE_GEN_SURVEY names no folder of checkouts; run `make survey DIR=...`")
	}
	entries, err := os.ReadDir(folder)
	fixture.Must(t, err)

	c := startCluster(t)
	table := "| Operator | Install read from | Chart | Modes | Result |\n|---|---|---|---|---|\n"
	tried, passed := 0, 0
	for _, entry := range entries {
		checkout := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(checkout); err != nil || !info.IsDir() {
			continue
		}
		var s *surveyed
		ok := t.Run(entry.Name(), func(t *testing.T) {
			s = &surveyed{shell: shell{t: t, env: offline, dir: scratchCopy(t, checkout)}}
			s.try(c.in(t))
		})
		if s == nil { // -run left it out
			continue
		}
		tried++
		result := "**fails " + s.stage + "**"
		if ok {
			passed++
			result = "installs"
		}
		table += fmt.Sprintf("| %s | %s | %s | %s | %s |\n", entry.Name(), s.source(), s.chartKind(), s.modeNames(), result)
	}
	fmt.Printf("\n%s\n%d of %d install.\n\n", table, passed, tried)
}

// scratchCopy copies a checkout without its history, under the same name.
func scratchCopy(t *testing.T, checkout string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(checkout))
	fixture.Must(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o700))
	fixture.Must(t, fs.WalkDir(os.DirFS(checkout), ".", func(name string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(checkout, name), filepath.Join(dir, name)
		switch {
		case err != nil:
			return err
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case name == ".git":
		case entry.IsDir():
			return os.MkdirAll(to, 0o700)
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(from)
			return cmp.Or(err, os.Symlink(target, to))
		case entry.Type().IsRegular():
			fixture.Write(t, to, fixture.Read(t, from))
		}
		return nil
	}))
	return dir
}

// surveyed is one operator's way from its checkout to an install. Its shell works in the scratch copy.
type surveyed struct {
	shell  shell
	stage  string
	modes  []mode
	config struct {
		Sources struct {
			Go, Manifests []string
			Chart         any
		}
		Watch        any
		InstallModes []string
		KeptChart    *struct{ Partials bool }
		CRDs         struct {
			Placement         string
			StripDescriptions bool
		}
		Output struct{ Helm, Kustomize string }
	}
}

func (s *surveyed) try(c cluster) {
	t := s.shell.t
	s.stage = "`init`"
	s.shell.run("bundle-gen", "init")
	text := fixture.Read(t, s.shell.dir, "bundle-gen.yaml")
	fixture.Must(t, yaml.Unmarshal([]byte(text), &s.config))

	s.stage = "`generate`"
	_, notes, err := s.shell.try("bundle-gen", "generate")
	fixture.Must(t, want(err == nil, "generate: %s", notes))
	s.modes = s.offered(notes)

	s.stage = "parity"
	objects := s.shell.objects("bundle-gen", "render", "--create-namespace")
	s.checkParity(objects)
	if t.Failed() {
		return
	}

	s.stage = "the install"
	s.install(c, objects)
}

// chart returns the generated one, or "".
func (s *surveyed) chart() string {
	if s.config.KeptChart != nil || s.config.Sources.Chart != nil {
		return ""
	}
	return filepath.Join(s.shell.dir, cmp.Or(s.config.Output.Helm, "deploy/helm"))
}

// charts returns the generated ones, in the order of their install.
func (s *surveyed) charts() []string {
	switch {
	case s.chart() == "":
		return nil
	case s.config.CRDs.Placement == "chart":
		return []string{s.chart() + "-crds", s.chart()}
	}
	return []string{s.chart()}
}

// offered returns the modes that the config gives, by the rules of docs/scopes.md.
func (s *surveyed) offered(notes string) []mode {
	switch {
	case len(s.config.InstallModes) > 0:
		return slices.DeleteFunc(slices.Clone(modes), func(m mode) bool { return !slices.Contains(s.config.InstallModes, m.name) })
	case strings.Contains(notes, "[confined-sources]"):
		return []mode{ownNamespace}
	case s.config.Watch != nil:
		return modes
	}
	return []mode{allNamespaces}
}

// checkParity holds kustomize against render in both scopes, and a generated chart in the first and the last mode.
func (s *surveyed) checkParity(whole fixture.Install) {
	t := s.shell.t
	kustomize := filepath.Join(s.shell.dir, cmp.Or(s.config.Output.Kustomize, "deploy/kustomize"))
	base := "default"
	if s.modes[0].scope() == "namespace" {
		base = "overlays/namespaced"
	}
	fixture.Parity(t, "kustomize", build(t, filepath.Join(kustomize, base)), whole)
	last := s.modes[len(s.modes)-1]
	if last.scope() == "namespace" {
		rendered := s.shell.objects(words("bundle-gen render --install-scope namespace --parts controller")...)
		fixture.Parity(t, "kustomize for a tenant", build(t, filepath.Join(kustomize, "overlays", "tenant")), rendered)
	}
	if s.chart() == "" {
		return
	}

	var ofHelm fixture.Install
	for _, chart := range s.charts() {
		ofHelm = append(ofHelm, s.shell.objects("helm", "template", "any", chart, "--include-crds", "-n", homeOf(whole))...)
	}
	fixture.Parity(t, "Helm", ofHelm, whole)
	if last.scope() == "namespace" {
		fixture.Parity(t, "Helm in "+last.name,
			s.shell.objects(words("helm template any --set crds.enabled=false", []string{s.chart()}, last.values())...),
			s.shell.objects(words("bundle-gen render --parts cluster,controller", last.flags())...))
	}
}

// homeOf returns the install namespace, which render puts first.
func homeOf(whole fixture.Install) string { return whole.OfKind("Namespace")[0].GetName() }

// install leaves the control plane as it found it, but for namespaces.
func (s *surveyed) install(c cluster, objects fixture.Install) {
	t := c.t
	crds := namesOf(objects.OfKind("CustomResourceDefinition"))
	deleteCRDs := func() {
		if len(crds) > 0 {
			c.run(words("kubectl delete crd --ignore-not-found", crds)...)
		}
	}
	deleteCRDs() // a stand-in of the same name would be left alone
	defer func() {
		// A webhook without its pod would refuse the next operator's objects, and these deletions.
		c.run(words("kubectl delete validatingwebhookconfigurations,mutatingwebhookconfigurations --all")...)
		rest := objects.Without("Namespace", "CustomResourceDefinition")
		_, _, _ = c.with(asStream(t, rest)).try(words("kubectl delete --ignore-not-found --wait=false -f -")...)
		deleteCRDs()
		for _, version := range addons.StandInVersions {
			fixture.Must(t, addons.StandIns(t.Context(), c.plane.Client, version))
		}
		c.run("kubectl", "apply", "-f", "testdata/stand-ins.yaml")
	}()

	for _, o := range objects {
		if namespace := o.GetNamespace(); namespace != "" {
			fixture.Must(t, addons.Namespace(t.Context(), c.plane.Client, namespace, nil))
		}
	}
	home := homeOf(objects)
	for i, chart := range s.charts() {
		release := fmt.Sprintf("survey-%d", i)
		defer func() { _, _, _ = c.try(words("kubectl delete secret -l owner=helm,name="+release, "-n", home)...) }()
		c.run(words("helm install", release, []string{chart}, "-n", home)...)
	}
	if s.chart() == "" {
		if len(crds) > 0 {
			c.apply(asStream(t, objects.OfKind("CustomResourceDefinition")))
			c.awaitCRDs()
		}
		c.apply(asStream(t, objects.Without("CustomResourceDefinition")))
	}
	workloads := objects.OfKind("Deployment", "StatefulSet", "DaemonSet")
	fixture.Must(t, want(len(workloads) > 0, "the install has no workload"))
	c.with(asStream(t, append(workloads, objects.OfKind("CustomResourceDefinition")...))).run(words("kubectl get -o name -f -")...)
}

func namesOf(objects fixture.Install) []string {
	var names []string
	for _, o := range objects {
		names = append(names, o.GetName())
	}
	return names
}

func (s *surveyed) source() string {
	sources := s.config.Sources
	entries := slices.Clone(sources.Manifests)
	if withValues, isMap := sources.Chart.(map[string]any); isMap {
		entries = slices.Insert(entries, 0, fmt.Sprint(withValues["path"]))
	} else if sources.Chart != nil {
		entries = slices.Insert(entries, 0, fmt.Sprint(sources.Chart))
	}
	switch {
	case len(entries) == 0 && len(sources.Go) > 0:
		return "Go markers"
	case len(entries) == 0:
		return ""
	case len(entries) == 1:
		return "`" + entries[0] + "`"
	}
	return fmt.Sprintf("`%s` and %d more", entries[0], len(entries)-1)
}

func (s *surveyed) chartKind() string {
	switch kept := s.config.KeptChart; {
	case s.source() == "":
		return ""
	case kept != nil && kept.Partials:
		return "kept, with partials"
	case s.chart() == "":
		return "kept"
	}
	kind := "generated"
	if placement := s.config.CRDs.Placement; placement != "" {
		kind += ", `placement: " + placement + "`"
	}
	if s.config.CRDs.StripDescriptions {
		kind += ", `stripDescriptions`"
	}
	return kind
}

func (s *surveyed) modeNames() string {
	var names []string
	for _, m := range s.modes {
		name, _, _ := strings.Cut(m.name, "Namespace")
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
