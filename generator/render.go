package generator

import (
	"context"
	"errors"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/plain"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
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
	in, err := p.Offer.Resolve(install.Request{
		Scope: options.InstallScope, Namespace: options.Namespace, Watch: options.WatchNamespaces, Parts: options.Parts,
		CreateNamespace: options.CreateNamespace, AggregatedRoles: options.AggregatedRoles, InstallerRole: options.InstallerRole,
	})
	if err != nil {
		return result, err
	}
	if options.AggregatedRoles && !p.Offers(install.AggregatedRoles) {
		return result, errors.New("--aggregated-roles gives access to the service's CRDs, and it has none; leave the flag out")
	}
	if in.Mode != install.AllNamespaces {
		result.Notes = append(result.Notes, p.ScopeNotes...)
	}
	result.YAML, err = plain.Render(p, in)
	return result, err
}
