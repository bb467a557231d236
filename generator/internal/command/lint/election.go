package lint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var _ = define(noLeaseRights, diag.Kind{
	ID:       "no-lease-rights",
	Severity: diag.Error,
	Summary:  "A controller uses leader election without get, create and update on leases.",
	Details:  "Leader election is recognised by its setting's name, so an unusual one is missed.",
	Remedy:   "grant get, create and update on leases.coordination.k8s.io by a Role in the Lease's namespace",
})

func noLeaseRights(p *pass) {
	for _, o := range p.Workloads() {
		for _, c := range o.Workload().Containers() {
			namespace, known := p.leaseNamespace(c)
			if !known {
				continue
			}
			held := p.Rights(o.Account(), namespace)
			lacking := slices.DeleteFunc([]string{"get", "create", "update"}, func(verb string) bool {
				return len(rbac.Within(held, rbac.New("coordination.k8s.io", "leases", verb))) > 0
			})
			if len(lacking) > 0 {
				p.report(o, p.found(o.Source.PosOf(c.Path...),
					"it uses leader election, and cannot %s leases in %s", strings.Join(lacking, " or "), namespace))
			}
		}
	}
}

// The usual names of the settings, as a flag or as a variable.
var (
	elects        = regexp.MustCompile(`(?i)^-*(enable[-_.]?)?leader[-_.]?elect(ion)?([-_.]?enabled?)?$`)
	leaseLocation = regexp.MustCompile(`(?i)leader[-_.]?elect(ion)?[-_.]?(resource[-_.]?)?namespace$`)
)

// election is what a container is told about electing a leader.
type election struct {
	on        bool
	namespace workload.Text
}

func (e *election) set(name string, text workload.Text) {
	switch {
	case elects.MatchString(name):
		e.on = !text.Unknown && (strings.EqualFold(text.Value, "true") || text.Value == "1")
	case leaseLocation.MatchString(name):
		e.namespace = text
	}
}

// leaseNamespace returns where a container holds its lease, if it elects a leader
// and the install says where. A flag wins over a variable.
func (p *pass) leaseNamespace(c workload.Container) (namespace string, known bool) {
	var e election
	env := p.Environment(c)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		e.set(name, env[name])
	}
	for _, use := range c.Flags().All {
		isBareSwitch := c.Words()[use.Index] == use.Flag && elects.MatchString(use.Flag) && use.AsBoolean().Count == 1
		if isBareSwitch {
			e.on = true
		} else {
			e.set(use.Flag, env.Expand(use.Value))
		}
	}
	return cmp.Or(e.namespace.Value, c.Workload.Namespace()), e.on && !e.namespace.Unknown
}
