package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

var (
	unknownScope = diag.NewNote("unknown-scope-in-file",
		"The YAML under `-f` grants a resource without its CRD, so the resource counts as namespaced.",
		"add the CRDs with another -f")
	scopeNotSet = diag.NewNote("scope-not-set",
		"`--install-scope namespace` was passed with a chart whose values tell no controller what to watch.",
		"choose the chart's scope with --values")
)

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
			report.Errorf(diag.Pos{File: path}, "it contains no Kubernetes object; check the command that wrote it")
		}
	}
	return all
}

// isChart reports whether a path on the command line is a chart. A folder that is a kustomization too counts as that.
func isChart(path string) bool { return chart.Is(path) && manifests.Kustomization(path) == "" }

// chartAsFile takes a chart in the place of a service's folder for the one file.
func chartAsFile(dir string, files []string) (string, []string) {
	if len(files) == 0 && !isService(cmp.Or(dir, ".")) && isChart(cmp.Or(dir, ".")) {
		return "", []string{cmp.Or(dir, ".")}
	}
	return dir, files
}

// renderFiles returns the install that files and charts hold, or nil if it reported an error.
// dir may be empty; a service there tells the scopes of its resources.
func (o RenderOptions) renderFiles(
	ctx context.Context, dir string, files, valueFiles []string, report *diag.Report,
) *install.Install {
	charts := slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !isChart(path) })
	var b *bundles
	switch {
	case dir != "" && len(charts) > 0: // a kept chart needs its fresh partials
		b = buildQuietly(ctx, dir, o.overrides(), report)
	case dir != "":
		b = &bundles{whole: load(ctx, dir, o.overrides(), report)}
	}
	mode := o.modeOfFiles(report)
	o.checkForFiles(report)
	if len(valueFiles) > 0 && len(charts) == 0 {
		report.Errorf(diag.Pos{}, "--values is for a chart, and -f names none; name a chart's folder or .tgz")
	}
	values := readValues(valueFiles, o.Stdin, report)
	objects := readObjects(slices.DeleteFunc(slices.Clone(files), isChart), o.Stdin, report)
	for _, path := range charts {
		if report.Failed() {
			break
		}
		if c := openChart(path, b, report); c != nil {
			c = c.given(values, o.Namespace)
			report.Note(c.Misspelt(values)...)
			rendered, err := c.Render(ctx, c.release)
			report.Add(err)
			objects = append(objects, rendered...)
			o.Namespace = c.release.Namespace
		}
	}
	if len(objects) == 0 && !report.Failed() {
		report.Errorf(diag.Pos{File: files[0]}, "the chart renders no object; switch the install on with --values")
	}
	if report.Failed() {
		return nil
	}

	var scopes map[string]kinds.Scope
	var setting workload.Watch
	if b != nil {
		scopes, setting = scopesOf(b.whole), b.whole.Config.Watch.Setting()
	}
	r := install.FromObjects(objects, o.Namespace, scopes)
	r.IsChart = len(charts) > 0
	if r.IsChart && mode == offer.OwnNamespace && !r.Confined() {
		note := scopeNotSet.At(diag.Pos{File: charts[0]},
			"it is checked as namespace scope, but tells no controller what to watch")
		report.Note(note.Advise("--install-scope sets none of a chart's values; choose its scope with --values"))
	}
	r.Mode = mode
	r.Setting = setting
	if unknown := strings.Join(r.UnknownScopes(), ", "); unknown != "" {
		note := unknownScope.At(diag.Pos{}, "the scope of %s is unknown, and counts as namespaced", unknown)
		report.Note(note.Advise("add the CRDs with another -f"))
	}
	return r
}

// renderWithValues returns the install that c, the service's chartForValues, gives, or nil if it reported an error.
func (o RenderOptions) renderWithValues(
	ctx context.Context, b *bundles, c *usedChart, valueFiles []string, report *diag.Report,
) *install.Install {
	values := readValues(valueFiles, o.Stdin, report)
	if report.Failed() {
		return nil
	}
	if c.isKept && o.choosesMode() {
		if modes := o.inModes(ctx, c, values, b.whole, report); len(modes) > 0 {
			return modes[0].rendered
		}
		return nil
	}
	if o.choosesMode() || len(o.Parts) > 0 || o.AggregatedRoles || o.InstallerRole {
		report.Errorf(diag.Pos{}, "--values choose the install, so leave out --install-scope, --watch-namespace, --config, "+
			"--parts, --aggregated-roles and --installer-role; set the chart's values in their place")
		return nil
	}
	report.Note(c.Misspelt(values)...)
	r, err := c.given(values, o.Namespace).install(ctx)
	report.Add(err)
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
		report.Errorf(diag.Pos{},
			"a file, or a chart with its --values, is already one install; of the flags that choose an install, "+
				"only --namespace and --install-scope can be used with it")
	}
	if o.Namespace != "" && !kinds.IsLabel(o.Namespace) {
		report.Add(fmt.Errorf(offer.BadNamespace, o.Namespace))
	}
}

// readable is renderFiles for a command that tells of rights.
func (o RenderOptions) readable(
	ctx context.Context, dir string, files, valueFiles []string, report *diag.Report,
) *install.Install {
	return checkRights(o.renderFiles(ctx, dir, files, valueFiles, report), report)
}

// checkRights refuses an install, which may be nil, if the form of an RBAC object would hide the rights that it grants.
func checkRights(r *install.Install, report *diag.Report) *install.Install {
	if r != nil {
		for _, each := range r.OfKind(kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding) {
			report.Add(errors.Join(vet.Errors(each.Object)...))
		}
	}
	return r
}
