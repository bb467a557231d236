package partials

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// The lists of a container that gen.watch can give items of.
const (
	envList  = "env"
	argsList = "args"
)

// usualList returns the one through which the controller is told what to watch.
func usualList(cfg *config.Config) string {
	isSwitched := cfg.Watch.Env == "" && len(cfg.NamespaceScope.Args) > 0
	if cfg.Watch.Flag != "" || isSwitched {
		return argsList
	}
	return envList
}

// writeWatch writes the watch setting, and what namespaceScope adds to the same list.
func (p *partial) writeWatch() {
	watch := p.plan.Config.Watch
	if watch.Annotation != "" && watch.Env == "" && watch.Flag == "" {
		p.fail("gives variables and arguments, and this controller is told by the annotation " + watch.Annotation +
			"; set that in the chart's pod template")
		return
	}
	asked := in.Read("list").Then("default", template.Quote(usualList(p.plan.Config)))
	for _, list := range []string{envList, argsList} {
		var versions []template.Version
		isEmpty := true
		for _, each := range p.plan.Cases {
			items := p.variables(each)
			if list == argsList {
				items = p.arguments(each)
			}
			isEmpty = isEmpty && len(items) == 0
			versions = append(versions, template.Version{Cases: cases.Of(each), Node: template.NewList(items...)})
		}
		if !isEmpty {
			p.under(template.Call("eq", asked, template.Quote(list)), func() {
				p.body.Members(cases.Tell.MergeMembers(versions))
			})
		}
	}
}

func (p *partial) variables(each plan.Case) []template.Node {
	cfg := p.plan.Config
	var items []template.Node
	if each == plan.ClusterWide {
		// A program that is given the variable in the sources may not start without it.
		if main := p.plan.Controller; main != nil && cfg.Watch.Env != "" {
			if v, isSet := main.Variable(cfg.Watch.Env); isSet {
				items = append(items, template.Data{Node: object.Get(main.Workload.Root, v.Path...)})
			}
		}
		return items
	}

	for _, name := range slices.Sorted(maps.Keys(cfg.NamespaceScope.Env)) {
		items = append(items, template.Data{Node: workload.Literal(name, cfg.NamespaceScope.Env[name])})
	}
	switch {
	case cfg.Watch.Env == "":
		return items
	case each == plan.WatchingOwn:
		return append(items, template.Data{Node: workload.FromField(cfg.Watch.Env, workload.NamespaceField)})
	}
	variable := template.NewSlot(template.Data{Node: workload.Literal(cfg.Watch.Env, "")})
	variable.Set(template.Text{Pipeline: in.Read("watchList")}, "value")
	return append(items, variable.Value)
}

func (p *partial) arguments(each plan.Case) []template.Node {
	cfg := p.plan.Config
	if each == plan.ClusterWide {
		return nil
	}
	var items []template.Node
	for _, arg := range cfg.NamespaceScope.Args {
		items = append(items, template.String(arg))
	}
	if flag := cfg.Watch.Flag; flag != "" {
		items = append(items, template.Text{Pipeline: template.Join(template.Quote(flag+"="), in.Read("watchList"))})
	}
	return items
}
