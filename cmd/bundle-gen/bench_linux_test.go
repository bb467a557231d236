package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// BenchmarkGenerate runs the built binary into an empty folder, and reports the
// highest resident memory of any run.
func BenchmarkGenerate(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "bundle-gen")
	fixture.Must(b, exec.Command("go", "build", "-o", binary, ".").Run())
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
