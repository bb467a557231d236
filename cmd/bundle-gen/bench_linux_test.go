package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func built(b *testing.B, module, pattern, name string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), name)
	if out, err := exec.Command("go", "build", "-C", module, "-o", binary, pattern).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}

// meter runs programs in a folder, and remembers the time that they were busy.
type meter struct {
	*testing.B
	dir  string
	busy time.Duration
}

func (m *meter) run(stdin []byte, args ...string) []byte {
	m.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = m.dir, bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		m.Fatalf("%s: %v: %s%s", args, err, &stderr, out)
	}
	m.busy += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return out
}

// job is what a benchmark times. Its programs are run after the prefix.
type job struct {
	prepare func()
	run     func(m *meter, prefix ...string)
}

// measure times the job, and reports its memory.
func measure(b *testing.B, dir string, j job) time.Duration {
	b.Helper()
	m := &meter{B: b, dir: dir}
	for b.Loop() {
		b.StopTimer()
		j.prepare()
		b.StartTimer()
		j.run(m)
	}
	b.ReportMetric(m.busy.Seconds()/b.Elapsed().Seconds(), "busy-cores")
	m.reportPeak(j, "peak-MiB")
	return b.Elapsed() / time.Duration(b.N)
}

// reportPeak takes the memory of the job's largest process from GNU time.
// A child of this process would report this one's if that is higher.
func (m *meter) reportPeak(j job, unit string) {
	m.Helper()
	timer, err := exec.LookPath("time")
	if err != nil {
		return
	}
	log, peak := filepath.Join(m.TempDir(), "memory"), 0
	j.prepare()
	j.run(m, timer, "-a", "-o", log, "-f", "%M")
	for word := range strings.FieldsSeq(fixture.Read(m, log)) {
		kib, _ := strconv.Atoi(word)
		peak = max(peak, kib)
	}
	m.ReportMetric(float64(peak)/1024, unit)
}

// inTurns runs the jobs one after the other, over and over, and returns each one's median time.
// A shared machine's speed drifts by a fifth within a minute, and so that does not get into their ratio.
func (m *meter) inTurns(jobs ...job) []time.Duration {
	times := make([][]time.Duration, len(jobs))
	for m.Loop() {
		for i, j := range jobs {
			j.prepare()
			start := time.Now()
			j.run(m)
			times[i] = append(times[i], time.Since(start))
		}
	}
	var medians []time.Duration
	for _, each := range times {
		slices.Sort(each)
		medians = append(medians, each[len(each)/2])
	}
	return medians
}

// generation is generate, with every one of its files to be written.
func generation(b *testing.B, binary, dir string, services ...string) job {
	emptyFiles := func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == ".bundle-gen-files" {
			for file := range strings.Lines(fixture.Read(b, path)) {
				_ = os.Truncate(filepath.Join(path, "..", strings.TrimSpace(file)), 0)
			}
		}
		return err
	}
	return job{
		prepare: func() { fixture.Must(b, filepath.WalkDir(dir, emptyFiles)) },
		run: func(m *meter, prefix ...string) {
			m.run(nil, slices.Concat(prefix, []string{binary, "generate"}, services)...)
		},
	}
}

func generating(b *testing.B, binary, dir string, services ...string) time.Duration {
	b.Helper()
	return measure(b, dir, generation(b, binary, dir, services...))
}

// holding returns controller-gen's arguments for the patterns below which a file holds the text.
func holding(b *testing.B, dir string, patterns []string, text string) (args []string) {
	for _, pattern := range patterns {
		for _, content := range fixture.Tree(b, filepath.Join(dir, strings.TrimSuffix(pattern, "..."))) {
			if strings.Contains(content, text) {
				args = append(args, "paths=./"+strings.TrimPrefix(pattern, "./"))
				break
			}
		}
	}
	return args
}

// BenchmarkPipeline runs generate beside the tools that it replaces, on a copy of
// BUNDLE_GEN_CONTROLLER or on a generated service.
func BenchmarkPipeline(b *testing.B) {
	binary, tools := built(b, ".", ".", "bundle-gen"), map[string]string{}
	for _, name := range []string{"controller-gen", "kustomize", "helmify"} {
		tools[name] = built(b, fixture.Root("hack", "bench", name), "tool", name)
	}
	setup := &meter{B: b, dir: b.TempDir()}
	if source := os.Getenv("BUNDLE_GEN_CONTROLLER"); source != "" {
		setup.run(nil, "cp", "-R", source+"/.", ".")
	} else {
		setup.dir = fixture.Large(b, fixture.LargeKinds)
	}
	if _, err := os.Stat(setup.dir + "/bundle-gen.yaml"); err != nil {
		setup.run(nil, binary, "init")
	}
	setup.run(nil, "rm", "-rf", "helm/crds") // of a chart that is taken over
	setup.run(nil, binary, "generate", "--force")
	var config struct {
		Sources struct{ Go []string }
		Output  struct{ Kustomize string }
	}
	config.Output.Kustomize = "deploy/kustomize"
	fixture.Must(b, yaml.Unmarshal(setup.run(nil, binary, "config"), &config))
	apis, rules := holding(b, setup.dir, config.Sources.Go, "+groupName"), holding(b, setup.dir, config.Sources.Go, "+kubebuilder:rbac")
	overlays := []string{config.Output.Kustomize + "/default", config.Output.Kustomize + "/overlays/namespaced"}
	if _, err := os.Stat(filepath.Join(setup.dir, overlays[1])); err != nil {
		overlays[1] = overlays[0]
	}

	out := b.TempDir()
	theirs := job{
		prepare: func() { fixture.Must(b, os.RemoveAll(out)) },
		run: func(m *meter, prefix ...string) {
			if len(apis) > 0 {
				m.run(nil, slices.Concat(prefix, []string{tools["controller-gen"], "crd:allowDangerousTypes=true", "output:dir=" + out}, apis)...)
			}
			if len(rules) > 0 {
				m.run(nil, slices.Concat(prefix, []string{tools["controller-gen"], "rbac:roleName=r", "output:dir=" + out}, rules)...)
			}
			m.run(nil, append(prefix, tools["kustomize"], "build", overlays[1])...)
			m.run(m.run(nil, append(prefix, tools["kustomize"], "build", overlays[0])...), append(prefix, tools["helmify"], out+"/chart")...)
		},
	}
	ours := generation(b, binary, setup.dir)
	start := job{
		prepare: func() {},
		run:     func(m *meter, _ ...string) { m.run(nil, binary, "version") },
	}

	times := setup.inTurns(theirs, ours, start)
	b.ReportMetric(0, "ns/op") // that of all three says nothing
	for i, unit := range []string{"tools-ms", "generate-ms", "start-ms"} {
		b.ReportMetric(times[i].Seconds()*1000, unit)
	}
	b.ReportMetric(times[0].Seconds()/times[1].Seconds(), "times-faster")
	setup.reportPeak(theirs, "tools-MiB")
	setup.reportPeak(ours, "generate-MiB")
}

// BenchmarkFleet runs many copies of a large service in one call.
func BenchmarkFleet(b *testing.B) {
	binary, service := built(b, ".", ".", "bundle-gen"), fixture.Tree(b, fixture.Large(b, fixture.LargeKinds))
	for _, size := range []int{7, 70} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			dir := b.TempDir()
			for i := range size {
				for path, text := range service {
					fixture.Write(b, filepath.Join(dir, strconv.Itoa(i), path), text)
				}
			}
			generating(b, binary, dir, "./...")
		})
	}
}

func repeated(n int, format, separator string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(texts, separator)
}

// BenchmarkGrowth reports what ten times the input costs.
func BenchmarkGrowth(b *testing.B) {
	binary := built(b, ".", ".", "bundle-gen")
	grown := func(b *testing.B, config, manifests string) string {
		dir := fixture.Service(b, "minimal")
		fixture.Write(b, dir+"/bundle-gen.yaml", fixture.Read(b, dir, "bundle-gen.yaml")+config)
		fixture.Write(b, dir+"/install.yaml", fixture.Read(b, dir, "install.yaml")+manifests)
		return dir
	}
	const rbac = "\n---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: "
	for _, each := range []struct {
		name    string
		size    int
		service func(b *testing.B, n int) string
	}{
		{"CRDs", fixture.LargeKinds, func(b *testing.B, n int) string { return fixture.Large(b, n) }},
		{"rules", 500, func(b *testing.B, n int) string {
			return grown(b, "", rbac+"ClusterRole, metadata: {name: many}, rules: ["+repeated(n, "{apiGroups: [g%[1]d.example.com, ''], resources: [r%[1]ds, nodes], verbs: [get, list, watch]}", ", ")+"]}"+
				rbac+"ClusterRoleBinding, metadata: {name: many}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: many}, subjects: [{kind: ServiceAccount, name: kettle, namespace: default}]}")
		}},
		{"objects", 100, func(b *testing.B, n int) string {
			return grown(b, "", repeated(n, "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: o%[1]d}, data: {a: b}}\n---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: o%[1]d}}"+
				"\n---\n{apiVersion: v1, kind: Service, metadata: {name: o%[1]d}, spec: {selector: {app: kettle}, ports: [{port: 80}]}}"+
				rbac+"ClusterRole, metadata: {name: o%[1]d}, rules: [{apiGroups: [''], resources: [pods, nodes], verbs: [get]}]}"+
				rbac+"ClusterRoleBinding, metadata: {name: o%[1]d}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: o%[1]d}, subjects: [{kind: ServiceAccount, name: o%[1]d, namespace: default}]}", ""))
		}},
		{"values", 100, func(b *testing.B, n int) string {
			return grown(b, "values:\n"+repeated(n, "- {path: f%[1]d, default: x, flag: --f%[1]d}\n"+
				"- {path: group.e%[1]d, default: x, env: E%[1]d, when: values.f%[1]d}\n", ""), "")
		}},
		{"patches", 50, func(b *testing.B, n int) string {
			const entry = "- {target: Deployment/kettle, "
			return grown(b, "patches:\n"+repeated(n,
				entry+"patch: {spec: {template: {spec: {containers: [{name: kettle, env: [{name: E%[1]d, value: x}]}]}}}}}\n"+
					entry+"patch: [{op: add, path: /spec/template/metadata/labels/l%[1]d, value: x}]}\n"+
					entry+"scope: namespace, patch: {metadata: {annotations: {a%[1]d: x}}}}\n"+
					"- {target: ConfigMap/c%[1]d, patch: {data: {a: c}}}\n", ""),
				repeated(n, "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, data: {a: b}}", ""))
		}},
		{"grants", 100, func(b *testing.B, n int) string {
			return grown(b, "values:\n"+repeated(n, "- {path: v%d, default: true}\n", "")+"grants:\n"+repeated(n,
				"- {name: g%[1]d, rules: [{when: values.v%[1]d, apiGroups: [''], resources: [pods], resourceNames: [p%[1]d], verbs: [get]}]}\n", ""), "")
		}},
		{"namespaces", 200, func(b *testing.B, n int) string {
			return grown(b, "overlays: {many: {watchNamespace: ["+repeated(n, "n%d", ", ")+"]}}\n", "")
		}},
	} {
		var small time.Duration
		b.Run(each.name+"/1x", func(b *testing.B) { small = generating(b, binary, each.service(b, each.size)) })
		b.Run(each.name+"/10x", func(b *testing.B) {
			b.ReportMetric(generating(b, binary, each.service(b, 10*each.size)).Seconds()/small.Seconds(), "times-the-time")
		})
	}
}
