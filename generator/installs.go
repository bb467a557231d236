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

var emptyConfig = diag.NewNote("empty-config", "The file of `--config` is empty, which OLM treats as no config.",
	"check the command that wrote the file")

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
	o.InstallScope = example.Scope
	o.WatchNamespaces = example.Watch
	o.InstallerRole = o.InstallerRole && mode != offer.AllNamespaces
	return o
}

// examplesOf returns the options for installs that stand for all in a mode: its
// example, and one for each number of namespaces at which a plan's grants differ from that.
func (o RenderOptions) examplesOf(mode offer.Mode, plans ...*plan.Plan) []RenderOptions {
	offered := plans[0].Offer
	offered.Namespace = cmp.Or(o.Namespace, offered.Namespace)
	examples := []RenderOptions{o.inMode(offered, mode)}
	for _, watched := range plan.FurtherWatchLists(offered, mode, plans...) {
		further := examples[0]
		further.WatchNamespaces = watched
		examples = append(examples, further)
	}
	return examples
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
	e, err := o.extension(p)
	if err != nil {
		report.Add(err)
		return nil
	}
	if e.Empty {
		note := emptyConfig.At(diag.Pos{}, "the file of --config is empty, which OLM takes for no config")
		report.Note(note.Advise("check the command that wrote it"))
	}
	in, err := o.resolve(p, e)
	if err != nil {
		report.Add(err)
		return nil
	}
	r, err := install.FromPlan(p, in, e.Configure)
	report.Add(err)
	return r
}

// resolve checks what the options and their --config ask for against the service's offer.
func (o RenderOptions) resolve(p *plan.Plan, e *extension.Extension) (offer.Install, error) {
	request := offer.Request{
		Scope:           o.InstallScope,
		Namespace:       o.Namespace,
		Watch:           o.WatchNamespaces,
		Parts:           o.Parts,
		CreateNamespace: o.CreateNamespace,
		AggregatedRoles: o.AggregatedRoles,
		InstallerRole:   o.InstallerRole,
	}
	if o.Config != "" {
		e.Into(&request)
	}
	in, err := p.Offer.Resolve(request)
	if err == nil && o.AggregatedRoles && !p.Offers(offer.AggregatedRoles) {
		return in, errors.New("--aggregated-roles gives access to the service's CRDs, and it has none; leave the flag out")
	}
	return in, err
}

// extension reads --config. Without that flag, it returns one that changes nothing.
func (o RenderOptions) extension(p *plan.Plan) (*extension.Extension, error) {
	if o.Config == "" {
		return new(extension.Extension), nil
	}
	if o.InstallScope != "" || len(o.WatchNamespaces) > 0 {
		return nil, errors.New("--config chooses the scope and the watched namespace; " +
			"leave --install-scope and --watch-namespace out")
	}
	if again, ok := o.Stdin.(*bytes.Reader); ok {
		_, _ = again.Seek(0, io.SeekStart) // seeking to the start of memory cannot fail
	}
	name, data, err := readInput(o.Config, o.Stdin)
	if err != nil {
		return nil, err
	}
	return extension.Read(name, data, olm.Offer(p), o.Namespace)
}
