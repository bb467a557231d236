package generator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

var unknownScope = diag.NewNote("unknown-scope-in-file", "A file grants a resource whose scope it does not tell.", "")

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
		all = append(all, objects...)
		if len(objects) == 0 && !report.Failed() {
			report.Errorf(diag.Pos{File: path}, "it holds no Kubernetes object; check the command that wrote it")
		}
	}
	return all
}

// renderFiles returns the install that files hold, or nil if it reported an error.
// dir may be empty; a service there tells the scopes of its resources.
func (o RenderOptions) renderFiles(
	ctx context.Context, dir string, files []string, report *diag.Report,
) *install.Install {
	cfg := new(config.Config)
	var scopes map[string]kinds.Scope
	if dir != "" {
		if p := load(ctx, dir, o.overrides(), report); p != nil {
			cfg = p.Config
			scopes = scopesOf(p)
		}
	}
	mode := o.modeOfFiles(report)
	o.checkForFiles(report)
	objects := readObjects(files, o.Stdin, report)
	if report.Failed() {
		return nil
	}

	r := install.FromObjects(objects, o.Namespace, scopes)
	r.Mode = mode
	r.Setting = cfg.Watch.Setting()
	if unknown := strings.Join(r.UnknownScopes(), ", "); unknown != "" {
		note := unknownScope.At(diag.Pos{}, "the scope of %s is unknown, and counts as namespaced", unknown)
		report.Note(note.Advise("add the CRDs with another -f"))
	}
	return r
}

// scopesOf returns what a service knows of resources' scopes, by its CRDs and its config.
func scopesOf(p *plan.Plan) map[string]kinds.Scope {
	scopes := map[string]kinds.Scope{}
	for _, custom := range p.Catalog.Customs {
		scopes[custom.Resource.String()] = custom.Scope
	}
	maps.Copy(scopes, p.Config.ResourceScopes)
	return scopes
}

// modeOfFiles returns a mode in the scope that --install-scope gives the files, or "" without that flag.
func (o RenderOptions) modeOfFiles(report *diag.Report) offer.Mode {
	switch offer.Scope(o.InstallScope) {
	case "":
		return ""
	case offer.ClusterScope:
		return offer.AllNamespaces
	case offer.NamespaceScope:
		return offer.OwnNamespace
	}
	report.Add(fmt.Errorf(offer.BadScope, o.InstallScope))
	return ""
}

// checkForFiles refuses the other options that cannot go with files.
func (o RenderOptions) checkForFiles(report *diag.Report) {
	if o.Config != "" || len(o.WatchNamespaces) > 0 || len(o.Parts) > 0 || o.AggregatedRoles || o.InstallerRole {
		report.Errorf(diag.Pos{}, "a file is one install already; "+
			"of the flags that choose one, only --namespace and --install-scope go with it")
	}
	if o.Namespace != "" && !kinds.IsLabel(o.Namespace) {
		report.Add(fmt.Errorf(offer.BadNamespace, o.Namespace))
	}
}

// readable returns the install in the files, unless the form of an RBAC object
// would hide the rights that it grants.
func (o RenderOptions) readable(ctx context.Context, dir string, files []string, report *diag.Report) *install.Install {
	r := o.renderFiles(ctx, dir, files, report)
	if r != nil {
		for _, each := range r.OfKind(kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding) {
			report.Add(errors.Join(vet.Errors(each.Object)...))
		}
	}
	return r
}
