package olm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var lostField = diag.NewNote("olm-lost-field", "An OLM bundle has no place for a field of an object.",
	"make sure that the operator works without it")

// The CSV's lists of rules. OLM grants the first wherever the install watches.
const (
	watchedList = "permissions"
	wideList    = "clusterPermissions"
)

// permission is an item of either list.
type permission struct {
	Account string      `json:"serviceAccountName"`
	Rules   []rbac.Rule `json:"rules"`
}

// takePermissions writes the union's two tiers into the CSV. OLM creates the
// accounts that they name, so those need no manifest.
func (w *writer) takePermissions() {
	rights := w.union.TakeRights()
	w.reportRights(rights)

	// OLM creates a Deployment's account only if one of the lists has it.
	for _, d := range w.deployments {
		account := podsOf(d).AccountName()
		if len(rights.Wide[account]) == 0 && rights.Watched[account] == nil {
			rights.Watched[account] = []rbac.Rule{}
		}
	}
	w.listPermissions(watchedList, rights.Watched)
	w.listPermissions(wideList, rights.Wide)

	listed := slices.Concat(rights.Watched.Accounts(), rights.Wide.Accounts())
	accounts := w.union.Take(func(m *plan.Member) bool {
		return m.Is(kinds.ServiceAccount) && m.Namespace() == "" && slices.Contains(listed, m.Name())
	})
	for _, account := range accounts {
		w.warnOfAccountFields(account)
	}
}

func (w *writer) reportRights(rights plan.UnionRights) {
	for _, account := range rights.Excess.Accounts() {
		note := oneScope.At(w.pos("olm"),
			"an OLM bundle has the same cluster-wide permissions in every mode, so %s keeps cluster scope's on %s",
			account, strings.Join(rbac.Names(rights.Excess[account]), ", "))
		w.report.Note(note.Advise(namespaceOnlyAdvice))
	}
	for _, m := range rights.Unplaced {
		w.cannot(m, "OLM grants only rules in the watched namespaces, and those of %s are not known",
			rbac.RefOf(m.Object).Label())
	}
	for _, m := range rights.AlwaysWide {
		w.report.Note(noteOn(oneScope, m, "under OLM, %s applies cluster-wide in every mode", m.ID()))
	}
}

func (w *writer) listPermissions(list string, rules plan.AccountRules) {
	for _, account := range rules.Accounts() {
		// A note on the rules names their account.
		holder := w.plan.NewObject(kinds.ServiceAccount, "", account)
		object.Set(holder.Root, rbac.Node(rules[account]), "rules")
		w.settleNamespace(holder)
		item := permission{Account: account, Rules: append([]rbac.Rule{}, rbac.Of(holder)...)}
		object.Append(w.csv, olmrules.Strategy.At(list), object.From(item))
	}
}

// accountFields are those of a ServiceAccount that OLM's own lacks.
var accountFields = []object.Path{annotationsPath, {"imagePullSecrets"}, {"secrets"}, {"automountServiceAccountToken"}}

func (w *writer) warnOfAccountFields(account *plan.Member) {
	for _, field := range accountFields {
		if object.Get(account.Root, field...) != nil {
			note := noteOn(lostField, account, "OLM creates %s itself, without its %s", account.ID(), field.Last())
			w.report.Note(note.Advise("where a pod can have that setting, move it there"))
		}
	}
}
