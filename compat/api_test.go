package compat

import (
	"context"
	"embed"
	"io"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/overlays"
	"github.com/bundle-gen/bundle-gen/templates"
)

// are compiles only if each pointer is to exactly a T.
func are[T any](...*T) bool { return true }

// is compiles only if the function has the signature F.
func is[F any](F) bool { return true }

// command is the signature of most functions.
type command[Options, Result any] = func(context.Context, string, Options) (Result, error)

// The release's functions and variables.
var _ = []bool{
	is[command[generator.ConfigOptions, generator.ConfigResult]](generator.Config),
	is[command[generator.ExplainOptions, generator.Result]](generator.Explain),
	is[command[generator.GenerateOptions, generator.GenerateResult]](generator.Generate),
	is[command[generator.InitOptions, generator.InitResult]](generator.Init),
	is[command[generator.InstallerOptions, generator.Result]](generator.InstallerRBAC),
	is[command[generator.LintOptions, generator.Result]](generator.Lint),
	is[command[generator.MigrateOptions, generator.Result]](generator.Migrate),
	is[command[generator.ReleaseOptions, generator.Result]](generator.Release),
	is[command[generator.RenderOptions, generator.RenderResult]](generator.Render),
	is[func(context.Context, string, string, generator.DiffOptions) (generator.Result, error)](generator.Diff),
	is[func(context.Context, []string, generator.GenerateOptions, func(generator.Outcome)) error](
		generator.GenerateAll),
	is[func() ([]byte, error)](generator.Schema),
	are[embed.FS](&overlays.Files, &templates.Files),
}

// The release's fields.
var (
	_ = func(o generator.ConfigOptions, r generator.ConfigResult) {
		are[string](&o.Version, &o.Image)
		are[bool](&o.Chart)
		are[[]byte](&r.YAML)
		are[[]string](&r.Notes)
	}
	_ = func(o generator.DiffOptions) {
		are[generator.RenderOptions](&o.RenderOptions)
		are[string](&o.OldInstallScope, &o.OldNamespace, &o.Output, &o.InstallScope)
		are[[]string](&o.OldWatchNamespaces, &o.FailOn)
		are[bool](&o.Removed)
	}
	_ = func(o generator.ExplainOptions) {
		are[generator.RenderOptions](&o.RenderOptions)
		are[string](&o.Output, &o.InstallScope)
		are[[]string](&o.Files)
	}
	_ = func(o generator.GenerateOptions, r generator.GenerateResult) {
		are[string](&o.Version, &o.Image, &r.Diff)
		are[bool](&o.Check, &o.Force)
		are[[]string](&r.Written, &r.Removed, &r.Notes)
	}
	_ = func(o generator.InitOptions, r generator.InitResult) {
		are[string](&o.From, &o.Controller, &r.Path)
		are[io.Reader](&o.Stdin)
		are[[]string](&r.Notes)
	}
	_ = func(o generator.InstallerOptions) {
		are[generator.RenderOptions](&o.RenderOptions)
		are[string](&o.ServiceAccount, &o.InstallScope)
		are[[]string](&o.Tools)
	}
	_ = func(o generator.LintOptions) {
		are[generator.RenderOptions](&o.RenderOptions)
		are[string](&o.Output, &o.InstallScope)
		are[[]string](&o.Files, &o.Ignore)
		are[bool](&o.Strict)
	}
	_ = func(o generator.MigrateOptions) {
		are[string](&o.NamespaceMap, &o.NamespaceLabel, &o.Namespace)
		are[[]string](&o.Files)
		are[io.Reader](&o.Stdin)
		are[bool](&o.Status, &o.Report)
	}
	_ = func(o generator.Outcome) {
		are[generator.GenerateResult](&o.GenerateResult)
		are[string](&o.Dir, &o.Diff)
		are[error](&o.Err)
		are[int](&o.Number, &o.Total)
	}
	_ = func(o generator.ReleaseOptions) {
		are[string](&o.Version, &o.Image, &o.Out)
		are[bool](&o.Strict)
	}
	_ = func(o generator.RenderOptions, r generator.RenderResult) {
		are[string](&o.Version, &o.Image, &o.InstallScope, &o.Namespace, &o.Config)
		are[[]string](&o.WatchNamespaces, &o.Parts, &r.Notes)
		are[bool](&o.CreateNamespace, &o.AggregatedRoles, &o.InstallerRole)
		are[io.Reader](&o.Stdin)
		are[[]byte](&r.YAML)
	}
	_ = func(r generator.Result) {
		are[[]byte](&r.Output)
		are[bool](&r.Failed)
		are[[]string](&r.Notes)
	}
)

// A caller that leaves the options empty gets what the command does without flags.
func TestZeroOptions(t *testing.T) {
	if *freeze != "" {
		t.Skip("the API is today's, and the binary is not")
	}
	t.Parallel()
	dir := service(t, "module")

	rendered, err := generator.Render(t.Context(), dir, generator.RenderOptions{})
	fixture.Must(t, err)
	fixture.Equal(t, "Render", string(rendered.YAML), run(t, dir, "render"))

	compared, err := generator.Diff(t.Context(), dir, dir, generator.DiffOptions{})
	fixture.Must(t, err)
	fixture.Equal(t, "Diff", string(compared.Output), run(t, dir, "diff . ."))

	rights, err := generator.InstallerRBAC(t.Context(), dir, generator.InstallerOptions{ServiceAccount: "ci"})
	fixture.Must(t, err)
	fixture.Equal(t, "InstallerRBAC", string(rights.Output), run(t, dir, "installer-rbac --service-account ci"))

	_, err = generator.Generate(t.Context(), dir, generator.GenerateOptions{})
	fixture.Must(t, err)
	run(t, dir, "generate --check")
}
