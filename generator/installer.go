package generator

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/installerrbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var liftedNeeds = diag.NewNote("installer-cluster-wide",
	"The install creates a namespace, so the installer's permissions for it must be granted cluster-wide.",
	"take the Namespace out of the sources, and create it first")

// InstallerOptions are the flags of `bundle-gen installer-rbac`.
type InstallerOptions struct {
	RenderOptions
	// ServiceAccount is NAME, in the install namespace, or NAMESPACE/NAME.
	ServiceAccount string
	// Tools are any of "kubectl", "helm", "helm-wait" and "olm". nil means the first two, or with Values "helm".
	Tools []string
	// Values are files with values for the service's chart, which then gives the install.
	Values []string
}

// InstallerRBAC returns the least roles and bindings with which an account can
// install, upgrade and remove one install of the service in dir.
func InstallerRBAC(ctx context.Context, dir string, options InstallerOptions) (Result, error) {
	var report diag.Report
	options.RenderOptions = options.replayable()
	needs := installerrbac.Needs{}
	choose := options.chosenByFlags
	if len(options.Values) > 0 {
		choose = options.chosenByValues
	}
	chosen := choose(ctx, dir, needs, &report)
	if chosen == nil {
		return finish(Result{}, &report)
	}
	r := chosen.install
	account := options.account(r, &report)
	if len(options.Tools) == 0 {
		options.Tools = chosen.usualTools
	}
	for _, tool := range options.Tools {
		switch tool {
		case "kubectl":
			needs.Kubectl(r)
		case "helm", "helm-wait":
			chosen.addHelm(tool == "helm-wait")
		case "olm":
			chosen.addOLM()
		default:
			advice := diag.Suggest(tool, []string{"kubectl", "helm", "helm-wait", "olm"})
			report.Errorf(diag.Pos{}, "unknown tool %q%s", tool, advice)
		}
	}
	if lifted := strings.Join(needs.Lift(r), ", "); lifted != "" {
		note := liftedNeeds.At(diag.Pos{},
			"the install creates the namespace %s, so what it needs there is granted cluster-wide", lifted)
		report.Note(note.Advise("to avoid that, take the Namespace out of the sources and create it first"))
	}
	output, err := object.Stream(needs.Objects(installerName(chosen.plan, r, account), account))
	report.Add(err)
	return finish(Result{Output: output}, &report)
}

// chosenInstall is the install that an account is to make, with what differs by how it was chosen.
type chosenInstall struct {
	plan       *plan.Plan
	install    *install.Install
	usualTools []string
	// addHelm and addOLM add what those tools need.
	addHelm func(waits bool)
	addOLM  func()
}

// chosenByFlags returns nil if it reported an error.
func (o InstallerOptions) chosenByFlags(
	ctx context.Context, dir string, needs installerrbac.Needs, report *diag.Report,
) *chosenInstall {
	p, chart := loadBoth(ctx, dir, o.overrides(), report)
	if report.Failed() {
		return nil
	}
	r := o.render(p, report)
	if r == nil {
		return nil
	}
	return &chosenInstall{
		plan:       p,
		install:    r,
		usualTools: []string{"kubectl", "helm"},
		addHelm:    func(waits bool) { o.addHelm(needs, chart, waits, report) },
		addOLM:     func() { o.addOLM(needs, p, r, report) },
	}
}

// chosenByValues is chosenByFlags for what the service's chart renders with the values.
func (o InstallerOptions) chosenByValues(
	ctx context.Context, dir string, needs installerrbac.Needs, report *diag.Report,
) *chosenInstall {
	b := buildQuietly(ctx, dir, o.overrides(), report)
	if b == nil {
		return nil
	}
	c := b.chartForValues(report)
	r := o.renderWithValues(ctx, b, c, o.Values, report)
	if r == nil {
		return nil
	}
	if in, err := o.asToldBy(r, b.whole).resolveMode(b.whole); err == nil {
		r.Mode, r.Watched = in.Mode, in.Watched // for the roles' name
	}
	return &chosenInstall{
		plan:       b.whole,
		install:    r,
		usualTools: []string{"helm"},
		addHelm:    func(waits bool) { needs.Helm(r, renderedChart(b.chart.Config, c, r, waits)) },
		addOLM: func() {
			report.Errorf(diag.Pos{}, "--values are a chart's, and OLM installs none; leave out one of them")
		},
	}
}

// renderedChart describes a chart whose objects are known. Only its release's name is not.
func renderedChart(cfg *config.Config, c *usedChart, r *install.Install, waits bool) installerrbac.Chart {
	isByHand := c.isKept || cfg.FolderOf(config.HelmOutput) == ""
	isInFolder := func(o *install.Object) bool { return c.InCRDFolder(o.Object) }
	isDeleted := func(o *install.Object) bool {
		policy := object.Text(o.Root, "metadata", "annotations", "helm.sh/resource-policy")
		return policy != "keep" && !isInFolder(o)
	}
	crds := r.OfKind(kinds.CRD)
	return installerrbac.Chart{
		AnyName:      isByHand || hasOwnNames(cfg),
		KeepsCRDs:    !slices.ContainsFunc(crds, isDeleted),
		HasCRDFolder: slices.ContainsFunc(crds, isInFolder),
		Waits:        waits,
	}
}

// hasOwnNames reports whether a generated chart may name its objects otherwise than the plan does.
func hasOwnNames(cfg *config.Config) bool {
	return cfg.Chart.Names == config.ReleaseNames || len(cfg.Chart.Patches) > 0
}

// account reads --service-account.
func (o InstallerOptions) account(r *install.Install, report *diag.Report) rbac.Subject {
	account := rbac.Account(r.Namespace, o.ServiceAccount)
	if namespace, name, ok := strings.Cut(o.ServiceAccount, "/"); ok {
		account = rbac.Account(namespace, name)
	}
	switch {
	case !kinds.IsLabel(account.Namespace) || len(validation.IsDNS1123Subdomain(account.Name)) > 0:
		report.Errorf(diag.Pos{}, "invalid --service-account %q; "+
			"write NAME, or NAMESPACE/NAME if it is not in the install namespace", o.ServiceAccount)
	case r.Find(kinds.ServiceAccount, account.Namespace, account.Name) != nil:
		report.Errorf(diag.Pos{}, "%s is part of the install, and would be removed with it; choose another account", account)
	}
	return account
}

// installerName names the roles. A change of scope takes the rights of both
// installs, so those of one must not overwrite those of the other.
func installerName(p *plan.Plan, r *install.Install, account rbac.Subject) string {
	name := p.Config.Name + "-installer." + r.Namespace + "." + account.Name
	switch {
	case r.Mode == offer.AllNamespaces:
		return name
	case !slices.Contains(r.Watched, r.Namespace):
		return name + ".other-namespaces"
	case p.Offer.Has(offer.AllNamespaces):
		return name + ".own-namespace"
	}
	return name
}

func (o InstallerOptions) addHelm(needs installerrbac.Needs, chart *plan.Plan, waits bool, report *diag.Report) {
	r := o.render(chart, report)
	if r == nil {
		return
	}
	cfg := chart.Config
	inFolder := cfg.CRDs.Placement == config.InFolder
	needs.Helm(r.AtWidest(), installerrbac.Chart{
		AnyName:      hasOwnNames(cfg),
		KeepsCRDs:    cfg.CRDs.Keep || inFolder,
		HasCRDFolder: inFolder,
		Waits:        waits,
	})
}

func (o InstallerOptions) addOLM(needs installerrbac.Needs, p *plan.Plan, r *install.Install, report *diag.Report) {
	var writing diag.Report // its notes are generate's
	objects, pkg := olm.Installed(p, r.Install, &writing)
	report.Add(writing.Err())
	if !slices.Equal(r.Parts, offer.Parts) {
		report.Errorf(diag.Pos{}, "OLM installs a whole bundle; leave --parts out")
	}
	e, err := o.extension(p)
	if err != nil {
		report.Add(err)
		return
	}
	needs.OLM(install.FromObjects(objects, r.Namespace, p.Config.ResourceScopes), cmp.Or(e.Name, pkg))
}
