package initialize

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// lookedUp are the kinds that a binary asks for by name. A mention of another
// kind's name is more often a logger's or a label's.
var lookedUp = []object.GroupKind{kinds.Service, kinds.Secret, kinds.ConfigMap, kinds.ValidatingWebhooks, kinds.MutatingWebhooks}

func (a *adoption) findKeepNames(p *plan.Plan) {
	for _, o := range p.Objects {
		id := o.ID()
		pos, mentioned := a.code.mention(id)
		if !mentioned || id.GroupKind == kinds.CRD || id.GroupKind == kinds.APIService || kinds.IsBinding(id.GroupKind) {
			continue
		}
		entry := id.Kind + "/" + id.Name
		if slices.Contains(lookedUp, id.GroupKind) {
			a.cfg.KeepNames = append(a.cfg.KeepNames, entry)
			a.report.Notef(pos, "the Go source mentions %s, so it is in keepNames; remove it if the binary does not rely on that name", entry)
		} else if id.Name != a.cfg.Name {
			a.report.Notef(pos, "the Go source mentions %s; add it to keepNames if the binary relies on that name", entry)
		}
	}
	a.cfg.KeepNames = slices.Compact(a.cfg.KeepNames)
	var written []string
	for _, o := range p.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		if len(a.code.literals) == 0 && p.MayWrite(o.ID().GroupKind) {
			written = append(written, o.ID().String())
		}
	}
	if len(written) > 0 {
		a.notef("the controller may write %s, so it probably knows those names and their Service's; with no Go source to check, add them to keepNames if it does", strings.Join(written, " and "))
	}
}

// mention finds a string that is the name, or a DNS name that starts with it.
func (code goSource) mention(id object.ID) (diag.Pos, bool) {
	if pos, ok := code.literals[id.Name]; ok || id.GroupKind != kinds.Service {
		return pos, ok
	}
	for _, text := range slices.Sorted(maps.Keys(code.literals)) {
		if _, host, isURL := strings.Cut(text, "://"); strings.Contains(text, ".svc") &&
			(strings.HasPrefix(text, id.Name+".") || isURL && strings.HasPrefix(host, id.Name+".")) {
			return code.literals[text], true
		}
	}
	return diag.Pos{}, false
}

// findClusterNeeds says what a tenant could not install.
func (a *adoption) findClusterNeeds(p *plan.Plan) {
	if p.Controller == nil {
		return
	}
	var granted []rbac.Rule
	var objects []string
	for _, o := range p.OfKind(kinds.ServiceAccount) {
		for _, binding := range p.BindingsOf(o) {
			if !binding.Is(kinds.ClusterRoleBinding) {
				continue
			}
			held, known := p.Grants(binding)
			if p.RoleOf(binding) != nil {
				granted = append(granted, rbac.Split(held, p.Catalog).Cluster...)
			} else if !known {
				objects = append(objects, "the binding to "+object.Text(binding.Root, "roleRef", "name"))
			}
		}
	}
	for _, e := range p.Entries {
		id := e.Object.ID()
		if v := e.Variants[plan.WatchingOwn]; v != nil && v.Part == offer.Cluster && (id.Group != kinds.RBACGroup || id.Namespace != "") {
			objects = append(objects, id.String())
		}
	}
	// A rule with several groups also names pairs that do not exist.
	a.clusterNeeds = slices.DeleteFunc(rbac.Names(granted), func(name string) bool {
		return name != "*" && name[0] != '/' && p.Catalog.Scope(kinds.ParseResource(name)) == kinds.Unknown
	})
	if len(granted) > 0 {
		a.notef("in the way of a tenant install: cluster-wide access to %s; list what the controller can do without under namespaceScope.drop", strings.Join(a.clusterNeeds, ", "))
	}
	if len(objects) > 0 {
		a.notef("in the way of a tenant install: %s; a cluster admin installs these for each tenant, as the cluster part", strings.Join(objects, ", "))
	}
	if len(granted)+len(objects) == 0 {
		a.notef("no cluster-scoped need stands in the way of a tenant install, once a cluster admin has installed the CRDs")
	}
}
