package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// accountValues are where a ServiceAccount's values lie. name is nil if that is fixed.
type accountValues struct {
	entry                     *plan.Entry
	create, name, annotations object.Path
}

// addAccount declares a workload's ServiceAccount, unless an earlier one shares it.
func (c *chart) addAccount(prefix object.Path, w workload.Workload) {
	e := c.plan.EntryOf(c.plan.AccountOf(w))
	if e == nil || c.objects[e].name != "" {
		return
	}
	o, values := c.objects[e], accountValues{entry: e}
	create := c.declareAt(prefix.At("create"), boolean, object.Bool(true),
		"Create the ServiceAccount. If not, it must exist.")
	values.create = create.path
	c.guard(e, create.read())

	o.name = template.Quote(e.Object.Name())
	if !e.Fixed {
		name := c.declareAt(prefix.At("name"), text, object.String(""),
			"The ServiceAccount's name, which every binding follows. Empty means "+e.Object.Name()+
				", or what fullnameOverride makes of that.")
		values.name = name.path
		unnamed := c.nameOf(e)
		if c.redefinition(prefix.At("name")).Default != nil { // the usual name is no longer what empty is for
			unnamed = template.Quote("default")
		}
		helper := "account." + e.Object.Name()
		c.define(helper, c.asText(name.read()).Then("default", unnamed))
		o.name = c.include(helper)
	}

	annotations := c.declareAt(prefix.At("annotations"), textMap, object.Map(), "More annotations on the ServiceAccount.")
	values.annotations = annotations.path
	o.annotations = annotations.read()
	o.automount = c.tieYielding(prefix, placeAt(e), accountAutomount)
	c.accounts = append(c.accounts, values)
}

// shareAccounts gives one ServiceAccount where the values give several one name.
func (c *chart) shareAccounts() {
	if len(c.plan.OfKind(kinds.ServiceAccount)) < 2 {
		return
	}
	const accounts pipeline = "$accounts"
	c.preparations = append(c.preparations, accounts+" := dict")
	share := func(e *plan.Entry, name, group pipeline, create string, annotations pipeline) {
		key := template.Join(c.namespaceOf(e), template.Quote("/"), name)
		c.prepare("values.shareAccount", accounts, key, group, template.Quote(create), annotations)
	}

	// Those that no workload runs as have no switch, so they come first.
	for _, e := range c.entries {
		if e.Object.Is(kinds.ServiceAccount) && c.objects[e].name == "" {
			share(e, c.nameOf(e), template.Call("dict", template.Quote("create"), template.True), "create", "dict")
		}
	}
	for _, v := range c.accounts {
		group, create := groupOf(v.create)
		share(v.entry, c.objects[v.entry].name, group, create, reader(v.annotations))
	}
}
