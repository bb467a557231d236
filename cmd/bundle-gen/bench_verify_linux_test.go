package main

import (
	"os/exec"
	"runtime"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// BenchmarkVerify tries the example's four modes, with its controller built beforehand. A run that does not pass fails.
func BenchmarkVerify(b *testing.B) {
	example := fixture.Root("examples", "widget-controller")
	binary := built(b, ".", ".", "bundle-gen")
	controller := built(b, example, ".", "controller")
	verifying := func(b *testing.B, format string) {
		m := &meter{B: b, dir: example}
		for b.Loop() {
			m.run(nil, binary, "verify", "--strict", "--binary", controller, "--format", format)
		}
	}
	for _, format := range []string{"render", "helm", "kustomize"} {
		b.Run(format, func(b *testing.B) { verifying(b, format) })
	}
	b.Run("busy", func(b *testing.B) {
		occupyEveryCore(b)
		verifying(b, "render")
	})
}

func occupyEveryCore(b *testing.B) {
	for range runtime.NumCPU() {
		spinner := exec.CommandContext(b.Context(), "sh", "-c", "while :; do :; done")
		fixture.Must(b, spinner.Start())
		b.Cleanup(func() { _ = spinner.Wait() })
	}
}
