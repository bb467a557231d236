package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func built(b *testing.B) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "bundle-gen")
	fixture.Must(b, exec.Command("go", "build", "-o", binary, ".").Run())
	return binary
}

// BenchmarkFleet runs many copies of a preset's service in one call. It reports
// the cores that were busy, go list's included, and the largest process's memory.
func BenchmarkFleet(b *testing.B) {
	binary, service := built(b), fixture.Tree(b, fixture.Service(b, "preset"))
	for i := range 25 { // as many kinds as a large service has
		service["apis/v1alpha1/types.go"] += fmt.Sprintf("\ntype Kind%d struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\nSpec Wide `json:\"spec\"`\n}\n", i)
	}
	service["apis/v1alpha1/types.go"] += "\ntype Wide struct {\n"
	for i := range 100 {
		service["apis/v1alpha1/types.go"] += fmt.Sprintf("// %s\nF%d string `json:\"f%[2]d\"`\n", strings.Repeat("words ", 20), i)
	}
	service["apis/v1alpha1/types.go"] += "}\n"
	for _, size := range []int{7, 70} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			var peak int64
			var busy time.Duration
			for b.Loop() {
				b.StopTimer()
				cmd := exec.Command(binary, "generate", "./...")
				cmd.Dir = b.TempDir()
				for i := range size {
					for path, text := range service {
						fixture.Write(b, filepath.Join(cmd.Dir, strconv.Itoa(i), path), text)
					}
				}
				b.StartTimer()
				fixture.Must(b, cmd.Run())
				peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
				busy += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
			b.ReportMetric(busy.Seconds()/b.Elapsed().Seconds(), "busy-cores")
		})
	}
}

// BenchmarkGenerate runs the built binary into an empty folder, and reports the
// highest resident memory of any run.
func BenchmarkGenerate(b *testing.B) {
	binary := built(b)
	for _, operator := range []string{"ack-sagemaker", "cloudnative-pg"} {
		b.Run(operator, func(b *testing.B) {
			dir := fixture.Folder(b, map[string]string{"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: operator\n" +
				"watch: {env: WATCH_NAMESPACE}\nsources: {manifests: ['" + fixture.Corpus(b, operator) + "']}\n"})
			var peak int64
			for b.Loop() {
				cmd := exec.Command(binary, "generate", dir)
				fixture.Must(b, cmd.Run())
				peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
				b.StopTimer()
				fixture.Must(b, os.RemoveAll(filepath.Join(dir, "deploy")))
				b.StartTimer()
			}
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
		})
	}
}
