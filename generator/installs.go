package generator

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/extension"
)

func (o RenderOptions) overrides() config.Overrides {
	return config.Overrides{Version: o.Version, Image: o.Image}
}

// choosesMode reports whether the options ask for one mode.
func (o RenderOptions) choosesMode() bool {
	return o.InstallScope != "" || o.Config != "" || len(o.WatchNamespaces) > 0
}

// inMode returns the options for an example of one of a service's modes.
func (o RenderOptions) inMode(offered offer.Offer, mode offer.Mode) RenderOptions {
	offered.Namespace = cmp.Or(o.Namespace, offered.Namespace)
	example := offered.Example(mode)
	o.InstallScope, o.WatchNamespaces, o.InstallerRole = example.Scope, example.Watch, o.InstallerRole && mode != offer.AllNamespaces
	return o
}

// replayable returns options whose Config can be read more than once.
func (o RenderOptions) replayable() RenderOptions {
	if o.Config == "-" && o.Stdin != nil {
		data, _ := io.ReadAll(io.LimitReader(o.Stdin, object.MaxSize+1)) // its readers refuse that much
		o.Stdin = bytes.NewReader(data)
	}
	return o
}

// render returns the install that the options ask for, or nil if it reported an error.
func (o RenderOptions) render(p *plan.Plan, report *diag.Report) *install.Install {
	request := offer.Request{
		Scope: o.InstallScope, Namespace: o.Namespace, Watch: o.WatchNamespaces, Parts: o.Parts,
		CreateNamespace: o.CreateNamespace, AggregatedRoles: o.AggregatedRoles, InstallerRole: o.InstallerRole,
	}
	e, err := o.extension(p)
	if report.Add(err); err != nil {
		return nil
	}
	if o.Config != "" {
		e.Into(&request)
	}
	if e.Empty {
		report.Notef(diag.Pos{}, "the file of --config is empty, which OLM takes for no config; check the command that wrote it")
	}
	in, err := p.Offer.Resolve(request)
	if err == nil && o.AggregatedRoles && !p.Offers(offer.AggregatedRoles) {
		err = errors.New("--aggregated-roles gives access to the service's CRDs, and it has none; leave the flag out")
	}
	var r *install.Install
	if err == nil {
		r, err = install.FromPlan(p, in, e.Configure)
	}
	if report.Add(err); err != nil {
		return nil
	}
	return r
}

func (o RenderOptions) extension(p *plan.Plan) (*extension.Extension, error) {
	if o.Config == "" {
		return new(extension.Extension), nil
	}
	if o.InstallScope != "" || len(o.WatchNamespaces) > 0 {
		return nil, errors.New("--config chooses the scope and the watched namespace; leave --install-scope and --watch-namespace out")
	}
	if again, ok := o.Stdin.(*bytes.Reader); ok {
		_, _ = again.Seek(0, io.SeekStart)
	}
	name, data, err := readInput(o.Config, o.Stdin)
	if err != nil {
		return nil, err
	}
	return extension.Read(name, data, olm.Offer(p), o.Namespace)
}
