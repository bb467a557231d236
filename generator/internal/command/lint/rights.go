package lint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// cached returns the custom resources that rules let a controller's cache hold.
func (p *pass) cached(granted []rbac.Rule) []rbac.Rule {
	return slices.DeleteFunc(rbac.Missing(nil, granted), func(r rbac.Rule) bool {
		return r.Verbs[0] != "watch" && r.Verbs[0] != "*" || len(r.Resources) == 0 || strings.Contains(r.Resources[0], "/") || len(r.ResourceNames) > 0 ||
			kinds.IsBuiltin(object.GroupKind{Group: r.APIGroups[0]}) || p.Catalog.Scope(kinds.Resource{Group: r.APIGroups[0], Plural: r.Resources[0]}) == kinds.Cluster
	})
}

func watchWithoutRights(p *pass) {
	for _, o := range p.Workloads() {
		account := o.Account()
		var anywhere []rbac.Rule
		for _, g := range p.GrantsTo(account) {
			anywhere = append(anywhere, g.Rules...)
		}
		list, told := p.Watches(o)
		if len(p.cached(anywhere)) == 0 || len(p.cached(p.Rights(account, ""))) > 0 || list.Unknown {
			continue
		}
		switch {
		case !told && (!p.Setting.IsSet() || len(p.Workloads()) == 1):
			p.report(Warning, o, o.Pos, "tell the controller what to watch; if it keeps to its namespace by itself, silence this",
				"it holds its custom resources by Role only, and has no setting that says what to watch")
		case told && list.Value == "":
			p.report(Error, o, o.Pos, "set its watch setting to the Roles' namespaces, or grant them by a ClusterRole",
				"it watches every namespace, and holds its custom resources by Role only, so it will crash-loop")
		}
		for namespace := range strings.FieldsFuncSeq(list.Value, func(r rune) bool { return r == ',' || r == ' ' }) {
			if len(p.cached(p.Rights(account, namespace))) == 0 {
				p.report(Error, o, o.Pos, "add a Role and a RoleBinding there, or take it off the list", "it watches %s, where it cannot watch its custom resources", namespace)
			}
		}
	}
}

var (
	elects        = regexp.MustCompile(`(?i)^-*(enable[-_.]?)?leader[-_.]?elect(ion)?([-_.]?enabled?)?$`)
	leaseLocation = regexp.MustCompile(`(?i)leader[-_.]?elect(ion)?[-_.]?(resource[-_.]?)?namespace$`)
)

// election reads whether a container elects a leader, and where. A flag wins over a variable.
func (p *pass) election(c workload.Container) (on bool, namespace workload.Text) {
	env := p.Environment(c)
	read := func(name string, text workload.Text) {
		if elects.MatchString(name) {
			on = !text.Unknown && (strings.EqualFold(text.Value, "true") || text.Value == "1")
		} else if leaseLocation.MatchString(name) {
			namespace = text
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		read(name, env[name])
	}
	flags := c.Flags()
	for _, word := range c.Words() {
		flag, _, joined := strings.Cut(word, "=")
		if uses := flags.Uses(flag); len(uses) > 0 && elects.MatchString(flag) && !joined && uses[0].AsBoolean().Count == 1 {
			read(flag, workload.Text{Value: "true"})
		} else if len(uses) > 0 {
			read(flag, env.Expand(uses[0].Value))
		}
	}
	return on, cmp.Or(namespace, workload.Text{Value: c.Workload.Namespace()})
}

func noLeaseRights(p *pass) {
	for _, o := range p.Workloads() {
		for _, c := range o.Workload().Containers() {
			on, namespace := p.election(c)
			if !on || namespace.Unknown {
				continue
			}
			held := p.Rights(o.Account(), namespace.Value)
			lacking := slices.DeleteFunc([]string{"get", "create", "update"}, func(verb string) bool {
				return len(rbac.Within(held, rbac.New("coordination.k8s.io", "leases", verb))) > 0
			})
			if len(lacking) > 0 {
				p.report(Error, o, o.Source.PosOf(c.Path...), "grant get, create and update on leases.coordination.k8s.io there, by a Role",
					"it elects a leader, and cannot %s leases in %s", strings.Join(lacking, " or "), namespace.Value)
			}
		}
	}
}

// held calls visit for each grant to a workload's account, with the object to blame.
func (p *pass) held(visit func(rbac.Grant, *install.Object)) {
	for _, o := range p.Workloads() {
		for _, g := range p.GrantsTo(o.Account()) {
			visit(g, p.Of(cmp.Or(g.Role, g.Binding)))
		}
	}
}

func scopeEscape(p *pass) {
	p.held(func(g rbac.Grant, o *install.Object) {
		if !p.Confined() || g.Namespace() != "" {
			return
		}
		for _, rule := range g.Rules {
			if ways := rbac.WaysOut([]rbac.Rule{rule}); len(ways) > 0 {
				p.report(Warning, o, g.OriginOf(rbac.Missing(nil, ways)[0]), "drop that in namespace scope (namespaceScope.drop), or trust whoever controls the account as an admin",
					"in namespace scope, it can still reach the whole cluster through %s", strings.Join(rbac.Names(ways), ", "))
			}
		}
	})
}

func wildcard(p *pass) {
	isWild := func(word string) bool { return strings.HasPrefix(word, "*") }
	p.held(func(g rbac.Grant, o *install.Object) {
		for _, rule := range g.Rules {
			rights := rbac.Missing(nil, []rbac.Rule{rule})
			rights = slices.DeleteFunc(rights, func(r rbac.Rule) bool {
				return !slices.ContainsFunc(slices.Concat(r.APIGroups, r.Resources, r.Verbs), isWild)
			})
			for _, wild := range rbac.Compact(rights) {
				// One role is a ClusterRole in one mode, and a Role in the others.
				if p.Asked(o) {
					p.add(Finding{
						Severity: Warning, Pos: g.OriginOf(rbac.Missing(nil, []rbac.Rule{wild})[0]), Object: o.Source.ID().Kind + "/" + o.Source.Name(),
						Message: "its rule for " + strings.Join(wild.Verbs, ", ") + " on " + rbac.Describe(wild) + " also covers whatever is added later",
						Remedy:  "name the groups, resources and verbs that the controller needs",
					})
				}
			}
		}
	})
}

func clusterSecrets(p *pass) {
	p.held(func(g rbac.Grant, o *install.Object) {
		for _, reads := range rbac.Within(g.Rules, rbac.New("", "secrets", rbac.Read)) {
			if g.Namespace() == "" && len(reads.ResourceNames) == 0 {
				p.report(Warning, o, g.OriginOf(rbac.Missing(nil, []rbac.Rule{reads})[0]), "grant Secrets by a Role or by name, or offer namespace scope to those who mind",
					"the controller can read every Secret in the cluster")
				return
			}
		}
	})
}
