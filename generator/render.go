package generator

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/extension"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/plain"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/registry"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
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
}

// Render returns one install of the service in dir.
func Render(ctx context.Context, dir string, options RenderOptions) (RenderResult, error) {
	var report diag.Report
	p := load(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, &report)
	result := RenderResult{Notes: report.Notes()}
	if p == nil {
		return result, report.Err()
	}
	in, configure, err := options.resolve(p)
	if err != nil {
		return result, err
	}
	if in.Mode != install.AllNamespaces {
		result.Notes = append(result.Notes, p.ScopeNotes...)
	}
	docs, err := plain.Objects(p, in)
	for i := range docs {
		docs[i] = configure.Configure(docs[i])
	}
	if err == nil {
		result.YAML, err = object.Stream(docs)
	}
	return result, err
}

// resolve returns the install that the options ask for.
func (o RenderOptions) resolve(p *plan.Plan) (install.Install, *extension.Extension, error) {
	request := install.Request{
		Scope: o.InstallScope, Namespace: o.Namespace, Watch: o.WatchNamespaces, Parts: o.Parts,
		CreateNamespace: o.CreateNamespace, AggregatedRoles: o.AggregatedRoles, InstallerRole: o.InstallerRole,
	}
	e, err := o.extension(p)
	if err != nil {
		return install.Install{}, nil, err
	}
	if o.Config != "" {
		e.Into(&request)
	}
	in, err := p.Offer.Resolve(request)
	if err == nil && o.AggregatedRoles && !p.Offers(install.AggregatedRoles) {
		err = errors.New("--aggregated-roles gives access to the service's CRDs, and it has none; leave the flag out")
	}
	return in, e, err
}

func (o RenderOptions) extension(p *plan.Plan) (*extension.Extension, error) {
	if o.Config == "" {
		return new(extension.Extension), nil
	}
	if o.InstallScope != "" || len(o.WatchNamespaces) > 0 {
		return nil, errors.New("--config chooses the scope and the watched namespace; leave --install-scope and --watch-namespace out")
	}
	name, data, err := readInput(o.Config, o.Stdin)
	if err != nil {
		return nil, err
	}
	offer := p.Offer
	if p.Config.OLM != nil {
		offer = registry.Offer(p, new(diag.Report))
	}
	return extension.Read(name, data, offer, o.Namespace)
}

// readInput reads a file, or standard input for "-", and names it for messages.
func readInput(path string, stdin io.Reader) (name string, data []byte, err error) {
	if path == "-" && stdin != nil {
		data, err = io.ReadAll(stdin)
		return "standard input", data, err
	}
	data, err = os.ReadFile(path)
	return path, data, err
}
