package verify

import (
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/lint"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// slip is a wrong name in a binding, which keeps from the controller a right that a role of the install has.
type slip struct {
	// binding is its Kind/name, and wrong is the name that it has in place of the right one.
	binding, wrong  string
	pos             diag.Pos
	message, remedy string
}

// need is what a denied request asks of one install.
type need struct {
	in      *install.Install
	account rbac.Subject
	// place is a namespace, or "" for everywhere.
	place string
	rules []rbac.Rule
}

// slipBehind returns the slip that explains a denial, or nil. The sources come first, since all else is made from them.
func (j *judge) slipBehind(o *observation, r request) *slip {
	place := ""
	if o.isNamespaced(r.Right) {
		place = r.Namespace
	}
	for _, n := range []need{
		{j.whole, j.account, j.placeInSources(o, r), needsOf(r)},
		{o.planned, rbac.Account(o.planned.Namespace, j.account.Name), place, needsOf(r)},
		{o.installed, o.account, place, needsOf(r)},
	} {
		if found := n.slip(); found != nil {
			return found
		}
	}
	return nil
}

func (n need) slip() *slip {
	if n.rules = rbac.Missing(n.in.Rights(n.account, n.place), n.rules); len(n.rules) == 0 {
		return nil
	}
	for _, b := range n.in.Graph.Bindings {
		if !b.IsClusterWide() && b.Namespace() != n.place {
			continue
		}
		find := n.wrongSubject
		if b.Binds(n.account) {
			find = n.wrongRole
		}
		if found := find(b); found != nil {
			return found
		}
	}
	return nil
}

func (n need) wrongSubject(b rbac.Binding) *slip {
	rules := b.Rules
	if exact, isBuiltin := rbac.Exactly(b.Ref.Name); isBuiltin && b.Role == nil {
		rules = exact
	}
	i := slices.IndexFunc(b.Subjects, n.isMeantAsController)
	if i < 0 || rbac.Missing(rules, n.rules) != nil {
		return nil
	}
	binding, subject := n.in.Of(b.Object), b.Subjects[i]
	found := &slip{
		binding: binding.Label(),
		wrong:   subject.Name,
		pos:     binding.Source.PosOf(object.Path{"subjects"}.Index(i)...),
		message: fmt.Sprintf("it grants %s to %s, but the controller runs as %s", b.Ref.Label(), subject, n.account),
		remedy:  "make that subject name the controller's ServiceAccount and its namespace",
	}
	if n.in.Find(kinds.ServiceAccount, subject.Namespace, subject.Name) != nil {
		found.remedy = "correct the controller's serviceAccountName, or else that subject"
	}
	return found
}

// isMeantAsController tells a slip from an account that is there for other pods, or that is someone else's.
func (n need) isMeantAsController(subject rbac.Subject) bool {
	isRunAs := func(o *install.Object) bool { return o.Account() == subject }
	if subject.Kind != rbacv1.ServiceAccountKind || slices.ContainsFunc(n.in.Workloads(), isRunAs) {
		return false
	}
	if lint.IsDangling(n.in, subject) {
		return true
	}
	isBeside := subject.Namespace == n.account.Namespace
	// The controller may create pods that run as an account beside its own, but not if it has no rights at all.
	if isBeside && (subject.Name == "default" || len(n.in.GrantsTo(n.account)) == 0) {
		return true
	}
	return diag.Distance(subject.Name, n.account.Name) <= mostTypos
}

func (n need) wrongRole(b rbac.Binding) *slip {
	if b.Known {
		return nil
	}
	for _, role := range n.in.OfKind(kinds.Role, kinds.ClusterRole) {
		isInReach := role.Is(kinds.ClusterRole) || role.Namespace() == b.Namespace()
		if !isInReach || !isSlipFor(b.Ref.Name, role.Name()) || rbac.Missing(n.in.Graph.RulesOf(role.Object), n.rules) != nil {
			continue
		}
		binding := n.in.Of(b.Object)
		return &slip{
			binding: binding.Label(),
			wrong:   b.Ref.Name,
			pos:     binding.Source.PosOf("roleRef"),
			message: fmt.Sprintf("it grants the controller %s, which the install lacks", b.Ref.Label()),
			remedy:  "make its roleRef name " + role.Label(),
		}
	}
	return nil
}

// mostTypos is in how many letters a name may differ from the one that was meant.
const mostTypos = 2

// isSlipFor allows for a prefix, which kustomize adds only to the references that it can follow.
func isSlipFor(written, name string) bool {
	for {
		if diag.Distance(written, name) <= mostTypos {
			return true
		}
		var hasPrefix bool
		if _, name, hasPrefix = strings.Cut(name, "-"); !hasPrefix {
			return false
		}
	}
}

func tellMisbound(symptoms []symptom, f diag.Finding) diag.Finding {
	s := symptoms[0].slip
	f.Pos = s.pos
	f.Message = s.message
	return f.On(s.binding).Advise("%s; the role has the permission already", s.remedy)
}
