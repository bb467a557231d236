package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// ByContainer groups the ties that set a flag or a variable, in the order of the values.
func ByContainer(ties []Tie) [][]*Tie {
	var groups [][]*Tie
	index := map[*object.Node]int{}
	for i := range ties {
		if ties[i].In == nil {
			continue
		}
		container := ties[i].In.Node()
		if _, known := index[container]; !known {
			index[container] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[container]] = append(groups[index[container]], &ties[i])
	}
	return groups
}

// tieSettings gives the containers the flags and variables of the values' defaults.
func (b *builder) tieSettings() {
	type choice struct{ workload, container string }
	found := map[choice]*Container{}
	for i := range b.Ties {
		t := &b.Ties[i]
		if t.Flag == "" && t.Env == "" {
			continue
		}
		chosen := choice{t.Workload, t.Container}
		if found[chosen] == nil {
			found[chosen] = b.containerOf(t)
		}
		t.In = found[chosen]
		t.On = t.When.Holds(b.Config.DefaultAt, 0)
	}
	for _, ties := range ByContainer(b.Ties) {
		b.tieFlags(*ties[0].In, ties)
		tieVariables(ties[0].In.Node(), ties)
	}
}

func (b *builder) containerOf(t *Tie) *Container {
	in := b.Controller
	if t.Workload != "" || in == nil {
		workload := b.tieTarget(t, targetsOf(Workloads(b.Objects)), cmp.Or(t.Workload, "workload"))
		if workload == nil {
			return nil
		}
		in = b.mainContainer(workload)
	}
	if t.Container == "" {
		return in
	}
	all := Containers(in.Workload)
	if i := slices.IndexFunc(all, func(c Container) bool { return c.Name() == t.Container }); i >= 0 {
		return &all[i]
	}
	b.report.Errorf(t.Pos, "value %s points at nothing: %s has no container %q", t.Path, in.Workload.ID(), t.Container)
	return nil
}

// tieFlags puts each flag where the source has it, or else after the flag of the value before it.
func (b *builder) tieFlags(c Container, ties []*Tie) {
	container := c.Node()
	uses, runsShell := flagsOf(container), runsShellLine(container)
	var runs []Run
	for _, t := range ties {
		if t.Flag == "" {
			continue
		}
		if runsShell {
			b.refuseShell(c, t.Pos, "the flag of value "+t.Path)
		}
		var run Run
		for _, use := range slices.Backward(uses[flagKey(t.Flag)]) {
			if watch := b.Config.Watch.Env; watch != "" && use.Value == "$("+watch+")" {
				b.report.Errorf(t.Pos, "value %s clashes with watch: %s hands %s to the program; remove the value", t.Path, t.Flag, watch)
			}
			if t.Type == config.BooleanType {
				use = use.AsBoolean()
			}
			for i := range use.Count {
				run.Replaces = append(run.Replaces, Spot{use.List, use.Index + i})
			}
		}
		for _, arg := range t.DefaultArgs() {
			run.Items = append(run.Items, object.String(arg))
		}
		runs = append(runs, run)
	}
	list, index := FlagPlace(container)
	Splice(container, runs, Spot{list, index})
}

// tieVariables sets each variable where the source has it, or else at the end.
func tieVariables(container *object.Node, ties []*Tie) {
	existing := map[string][]*object.Node{}
	for _, variable := range object.Items(container, "env") {
		name := object.Text(variable, "name")
		existing[name] = append(existing[name], variable)
	}
	var added []*object.Node
	for _, t := range ties {
		t.Steady = t.Env != "" && !t.PerKey() && (t.When == nil || existing[t.Env] != nil)
		if t.Env == "" || !t.On && !t.Steady {
			continue
		}
		for _, variable := range t.Variables() {
			if existing[variable.Name] == nil {
				added = append(added, newVariable(variable.Name))
				existing[variable.Name] = []*object.Node{added[len(added)-1]}
			}
			for _, n := range existing[variable.Name] {
				setLiteral(n, variable.Value)
			}
		}
	}
	if len(added) > 0 {
		object.Append(container, object.Path{"env"}, added...)
	}
}

// DefaultArgs returns the arguments that the container has for the value.
func (t Tie) DefaultArgs() []string {
	if t.Flag == "" || !t.On {
		return nil
	}
	return t.Args()
}
