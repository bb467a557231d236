package generator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/extension"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/registry"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/rendered"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// Result is what a command prints.
type Result struct {
	Output []byte
	// Failed is set if the command has a finding, and would exit with 1.
	Failed bool
	Notes  []string
}

// finish ends a command. Its output counts only if there is no error.
func finish(result Result, report *diag.Report) (Result, error) {
	if report.Failed() {
		result = Result{}
	}
	result.Notes = report.Notes()
	return result, report.Err()
}

// formatNamed returns the way of printing that -o asks for, which defaults to text.
func formatNamed[Print any](formats map[string]Print, name string, report *diag.Report) Print {
	chosen, known := formats[cmp.Or(name, "text")]
	if !known {
		report.Errorf(diag.Pos{}, "unknown output format %q%s", name, diag.Suggest(name, slices.Sorted(maps.Keys(formats))))
	}
	return chosen
}

func (o RenderOptions) overrides() config.Overrides {
	return config.Overrides{Version: o.Version, Image: o.Image}
}

// choosesMode reports whether the options ask for one mode.
func (o RenderOptions) choosesMode() bool {
	return o.InstallScope != "" || o.Config != "" || len(o.WatchNamespaces) > 0
}

// inMode returns the options for an example of one of a service's modes.
func (o RenderOptions) inMode(offer install.Offer, mode install.Mode) RenderOptions {
	offer.Namespace = cmp.Or(o.Namespace, offer.Namespace)
	example := offer.Example(mode)
	o.InstallScope, o.WatchNamespaces, o.InstallerRole = example.Scope, example.Watch, o.InstallerRole && mode != install.AllNamespaces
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
func (o RenderOptions) render(p *plan.Plan, report *diag.Report) *rendered.Install {
	request := install.Request{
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
	if err == nil && o.AggregatedRoles && !p.Offers(install.AggregatedRoles) {
		err = errors.New("--aggregated-roles gives access to the service's CRDs, and it has none; leave the flag out")
	}
	var r *rendered.Install
	if err == nil {
		r, err = rendered.FromPlan(p, in, e.Configure)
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
	return extension.Read(name, data, registry.Offer(p), o.Namespace)
}

// readInput reads a file, or standard input for "-", and names it for messages.
func readInput(path string, stdin io.Reader) (name string, data []byte, err error) {
	if path == "-" && stdin != nil {
		data, err = object.ReadAll("standard input", stdin)
		return "standard input", data, err
	}
	data, err = object.ReadFile(path)
	return path, data, err
}

// readObjects reads files, folders and kustomizations, none of which may be empty.
func readObjects(paths []string, stdin io.Reader, report *diag.Report) []*object.Object {
	var all []*object.Object
	for _, path := range paths {
		var objects []*object.Object
		if path == "-" {
			name, data, err := readInput(path, stdin)
			report.Add(err)
			objects = manifests.Parse(name, data, report)
		} else {
			objects = manifests.ReadPath(path, report)
		}
		if all = append(all, objects...); len(objects) == 0 && !report.Failed() {
			report.Errorf(diag.Pos{File: path}, "it holds no Kubernetes object; check the command that wrote it")
		}
	}
	return all
}

// renderFiles returns the install that files hold, or nil if it reported an error.
// dir may be empty; a service there tells the scopes of its resources.
func (o RenderOptions) renderFiles(ctx context.Context, dir string, files []string, report *diag.Report) (*rendered.Install, *config.Config) {
	cfg, scopes := new(config.Config), map[string]kinds.Scope{}
	if dir != "" {
		if p := load(ctx, dir, o.overrides(), report); p != nil {
			cfg = p.Config
			for _, custom := range p.Catalog.Customs {
				scopes[custom.Resource.String()] = custom.Scope
			}
			maps.Copy(scopes, cfg.ResourceScopes)
		}
	}
	mode, known := map[string]install.Mode{"": "", "cluster": install.AllNamespaces, "namespace": install.OwnNamespace}[o.InstallScope]
	if !known {
		report.Add(fmt.Errorf(install.BadScope, o.InstallScope))
	}
	if o.Config != "" || len(o.WatchNamespaces)+len(o.Parts) > 0 || o.AggregatedRoles || o.InstallerRole {
		report.Errorf(diag.Pos{}, "a file is one install already; of the flags that choose one, only --namespace and --install-scope go with it")
	}
	if o.Namespace != "" && !install.IsLabel(o.Namespace) {
		report.Add(fmt.Errorf(install.BadNamespace, o.Namespace))
	}
	objects := readObjects(files, o.Stdin, report)
	if report.Failed() {
		return nil, nil
	}
	r := rendered.FromObjects(objects, o.Namespace, scopes)
	r.Mode, r.Setting = mode, cfg.Watch
	if unknown := r.UnknownScopes(); len(unknown) > 0 {
		report.Notef(diag.Pos{}, "the scope of %s is unknown, and counts as namespaced; add the CRDs with another -f", strings.Join(unknown, ", "))
	}
	return r, cfg
}

// readable returns the install in the files, unless the form of an RBAC object
// would hide the rights that it grants.
func (o RenderOptions) readable(ctx context.Context, dir string, files []string, report *diag.Report) *rendered.Install {
	r, _ := o.renderFiles(ctx, dir, files, report)
	if r != nil {
		for _, each := range r.OfKind(kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding) {
			report.Add(errors.Join(bundle.Problems(each.Object)...))
		}
	}
	return r
}
