package helm

import (
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// accountValues are where a ServiceAccount's values lie.
type accountValues struct {
	entry               *plan.Entry
	create, annotations object.Path
}

// addWorkloadAccount declares a workload's ServiceAccount, and notes where its values lie.
func (c *chart) addWorkloadAccount(prefix object.Path, workload *object.Object) {
	e := c.plan.EntryOf(c.plan.AccountOf(workload))
	if e == nil || c.accounts[e] != "" {
		return
	}
	c.addAccount(prefix, workload)
	prefix = prefix.At("serviceAccount")
	c.accountValues = append(c.accountValues, accountValues{e, c.pathOf(prefix.At("create")), c.pathOf(prefix.At("annotations"))})
}

// shareAccounts gives one ServiceAccount where the values give several one name.
func (c *chart) shareAccounts() {
	if len(c.plan.OfKind(kinds.ServiceAccount)) < 2 {
		return
	}
	const accounts = "$accounts"
	c.preparations = append(c.preparations, accounts+" := dict")
	share := func(e *plan.Entry, name, group, create, annotations string) {
		key := call("print", c.namespaceOf(e), `"/"`, name)
		c.prepare("values.shareAccount", accounts, key, group, strconv.Quote(create), annotations)
	}

	// Those that no workload runs as have no switch, so they come first.
	for _, e := range c.entries {
		if e.Object.Is(kinds.ServiceAccount) && c.accounts[e] == "" {
			share(e, c.nameOf(e), `dict "create" true`, "create", "dict")
		}
	}
	for _, v := range c.accountValues {
		group, create := groupOf(v.create)
		share(v.entry, c.accounts[v.entry], group, create, reader(v.annotations))
	}
}
