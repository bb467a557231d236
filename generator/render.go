package generator

import (
	"context"
	"io"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// RenderOptions are the flags of `bundle-gen render`. The zero value asks for
// the whole install in the service's default scope and namespace.
type RenderOptions struct {
	// Version and Image replace the config's.
	Version, Image string
	// InstallScope is "cluster" or "namespace".
	InstallScope    string
	Namespace       string
	WatchNamespaces []string
	// Parts are any of "crds", "cluster" and "controller". nil means all.
	Parts           []string
	CreateNamespace bool
	AggregatedRoles bool
	InstallerRole   bool
	// Config is the path of a ClusterExtension or of its inline config, which
	// chooses the install as OLM v1 would. "-" reads Stdin.
	Config string
	Stdin  io.Reader
}

// RenderResult is one install.
type RenderResult struct {
	// YAML holds the objects, in an order that applies.
	YAML  []byte
	Notes []string
	// Findings are the notes with their ids.
	Findings []Finding
}

// Render returns one install of the service in dir.
func Render(ctx context.Context, dir string, options RenderOptions) (RenderResult, error) {
	var report diag.Report
	result := RenderResult{YAML: options.yaml(ctx, dir, &report)}
	result.Notes, result.Findings = notesOf(&report)
	return result, report.Err()
}

func (o RenderOptions) yaml(ctx context.Context, dir string, report *diag.Report) []byte {
	p := load(ctx, dir, o.overrides(), report)
	if p == nil {
		return nil
	}
	rendered := o.render(p, report)
	if report.Failed() {
		return nil
	}
	if err := p.Check(rendered.Install); err != nil {
		report.Add(err)
		return nil
	}
	if rendered.Confined() {
		report.Note(p.ScopeNotes...)
	}
	text, err := object.Stream(rendered.Trees())
	report.Add(err)
	return text
}
