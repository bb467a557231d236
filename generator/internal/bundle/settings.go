package bundle

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// ContainerSettings are the values that give one container a flag or a variable, in their order.
type ContainerSettings struct {
	Container workload.Container
	Settings  []Setting
}

// Setting is a value with a flag, a variable, or both.
type Setting struct {
	*OwnValue
	// OnByDefault is set if its `when` holds at the values' defaults.
	OnByDefault bool
	// AlwaysHasVariable is set if the variable is there whether or not `when` holds.
	AlwaysHasVariable bool
}

// DefaultArgs returns the arguments that the container has for the value.
func (s Setting) DefaultArgs() []string {
	if s.Flag == "" || !s.OnByDefault {
		return nil
	}
	return s.Args()
}

// DefaultVariables returns the variables that the container has for the value.
func (s Setting) DefaultVariables() []corev1.EnvVar {
	if s.Env == "" || !s.OnByDefault && !s.AlwaysHasVariable {
		return nil
	}
	return s.Variables()
}

// Spots returns where a container's command line has the value's flag.
func (s Setting) Spots(flags workload.Flags) []workload.Spot {
	var spots []workload.Spot
	for _, use := range flags.Uses(s.Flag) {
		if s.Type == config.BooleanType {
			use = use.AsBoolean()
		}
		spots = append(spots, use.Spots()...)
	}
	return spots
}

// applySettings gives the containers the flags and variables of the values' defaults.
func applySettings(
	cfg *config.Config, set *Set, controller *workload.Container, values []*OwnValue, report *diag.Report,
) []ContainerSettings {
	type choice struct{ workload, container string }
	chosen := map[choice][]workload.Container{}
	position := map[*object.Node]int{}
	var all []ContainerSettings
	for _, v := range values {
		if v.Flag == "" && v.Env == "" {
			continue
		}
		key := choice{v.Workload, v.Container}
		if chosen[key] == nil {
			chosen[key] = containersOf(cfg, set, controller, v, report)
		}
		for _, c := range chosen[key] {
			i, isKnown := position[c.Node()]
			if !isKnown {
				i = len(all)
				position[c.Node()] = i
				all = append(all, ContainerSettings{Container: c})
			}
			all[i].Settings = append(all[i].Settings, Setting{OwnValue: v, OnByDefault: v.When.Holds(cfg.DefaultAt, 0)})
		}
	}
	for _, each := range all {
		applyFlags(each, cfg.Watch.Env, report)
		applyVariables(each)
	}
	return all
}

// containersOf returns the containers that get a value's flag or variable.
func containersOf(
	cfg *config.Config, set *Set, controller *workload.Container, v *OwnValue, report *diag.Report,
) []workload.Container {
	var mains []workload.Container
	if v.Workload == "" && controller != nil {
		mains = append(mains, *controller)
	} else {
		workloads := new(object.Index[*object.Object])
		for _, w := range set.Workloads() {
			workloads.Add(w.ID(), w.Object)
		}
		for _, w := range workload.All(v.targets(workloads, cmp.Or(v.Workload, "workload"), report)) {
			mains = append(mains, MainContainer(cfg, w))
		}
	}
	if v.Container == "" {
		return mains
	}
	var named []workload.Container
	for _, main := range mains {
		if c, found := main.Workload.Container(v.Container); found {
			named = append(named, c)
		} else {
			const nothing = "value %s points at nothing: %s has no container %q"
			report.Errorf(v.Pos, nothing, v.Path, main.Workload.ID(), v.Container)
		}
	}
	return named
}

// applyFlags puts each flag where the source has it, or else after the flag of the value before it.
func applyFlags(each ContainerSettings, watchVariable string, report *diag.Report) {
	c := each.Container
	flags, runsShell := c.Flags(), c.RunsShellLine()
	var runs []workload.Run[*object.Node]
	for _, s := range each.Settings {
		if s.Flag == "" {
			continue
		}
		if runsShell {
			report.Add(ShellError(c, s.Pos, "the flag of value "+s.Path))
		}
		for _, use := range flags.Uses(s.Flag) {
			if watchVariable != "" && use.Value == workload.Reference(watchVariable) {
				const clash = "value %s clashes with watch: %s passes %s to the controller; remove the value"
				report.Errorf(s.Pos, clash, s.Path, s.Flag, watchVariable)
			}
		}
		run := workload.Run[*object.Node]{Replaces: s.Spots(flags)}
		for _, arg := range s.DefaultArgs() {
			run.Items = append(run.Items, object.String(arg))
		}
		runs = append(runs, run)
	}

	itemsOf := func(list string) []*object.Node { return object.Items(c.Node(), list) }
	for list, items := range workload.Splice(itemsOf, runs, c.FlagSpot()) {
		if len(items) == 0 {
			object.Delete(c.Node(), list)
		} else {
			object.Set(c.Node(), object.List(items...), list)
		}
	}
}

// applyVariables sets each variable where the source has it, or else at the end.
func applyVariables(each ContainerSettings) {
	container := each.Container.Node()
	env := slices.Clone(object.Items(container, "env"))
	position := map[string]int{}
	for i, variable := range env {
		position[object.Text(variable, "name")] = i
	}
	for i := range each.Settings {
		s := &each.Settings[i]
		_, inSource := position[s.Env]
		s.AlwaysHasVariable = s.Env != "" && !s.PerKey() && (s.When == nil || inSource)
		for _, variable := range s.DefaultVariables() {
			entry := workload.Literal(variable.Name, variable.Value)
			if at, exists := position[variable.Name]; exists {
				entry.Line = env[at].Line
				env[at] = entry
			} else {
				position[variable.Name] = len(env)
				env = append(env, entry)
			}
		}
	}
	if len(env) > 0 {
		object.Set(container, object.List(env...), "env")
	}
}

// ShellError is for a container that runs a shell line, where a flag of ours
// would go to the shell and never reach the program.
func ShellError(c workload.Container, pos diag.Pos, what string) error {
	const message = "%s cannot reach the program: the container %s of %s runs a shell command; " +
		"use an environment variable in that command, or run the program directly"
	return diag.Errorf(pos, message, what, c.Name(), c.Workload.ID())
}
