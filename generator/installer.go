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
	"An installer's rights in a namespace are cluster-wide, since the install creates that namespace.", "")

// InstallerOptions are the flags of `bundle-gen installer-rbac`.
type InstallerOptions struct {
	RenderOptions
	// ServiceAccount is NAME, in the install namespace, or NAMESPACE/NAME.
	ServiceAccount string
	// Tools are any of "kubectl", "helm", "helm-wait" and "olm". nil means the first two.
	Tools []string
}

// InstallerRBAC returns the least roles and bindings with which an account can
// install, upgrade and remove one install of the service in dir.
func InstallerRBAC(ctx context.Context, dir string, options InstallerOptions) (Result, error) {
	var report diag.Report
	options.RenderOptions = options.replayable()
	p, chart := loadBoth(ctx, dir, options.overrides(), &report)
	if report.Failed() {
		return finish(Result{}, &report)
	}
	r := options.render(p, &report)
	if r == nil {
		return finish(Result{}, &report)
	}
	account := options.account(r, &report)
	if len(options.Tools) == 0 {
		options.Tools = []string{"kubectl", "helm"}
	}
	needs := installerrbac.Needs{}
	for _, tool := range options.Tools {
		switch tool {
		case "kubectl":
			needs.Kubectl(r)
		case "helm", "helm-wait":
			options.addHelm(needs, chart, tool == "helm-wait", &report)
		case "olm":
			options.addOLM(needs, p, r, &report)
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
	output, err := object.Stream(needs.Objects(installerName(p, r, account), account))
	report.Add(err)
	return finish(Result{Output: output}, &report)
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
		AnyName:      cfg.Chart.Names == config.ReleaseNames || len(cfg.Chart.Patches) > 0,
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
