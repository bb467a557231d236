package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// tieSetting gives a container the flag and the variable of a value's default.
func (b *builder) tieSetting(t *Tie) {
	if t.In = b.containerOf(t); t.In == nil {
		return
	}
	container := t.In.Node()
	t.On = t.When.Holds(b.Config.DefaultValues(), 0)
	if t.Flag != "" {
		b.tieFlag(t, container)
	}
	t.Steady = t.Env != "" && !t.PerKey() && (t.When == nil || object.Named(object.Items(container, "env"), t.Env) >= 0)
	if t.Env != "" && (t.On || t.Steady) {
		for _, variable := range t.Variables() {
			setEnv(container, variable.Name, variable.Value)
		}
	}
}

func (b *builder) containerOf(t *Tie) *Container {
	in := b.Controller
	if t.Workload != "" || in == nil {
		workload := b.tieTarget(t, Workloads(b.Objects), cmp.Or(t.Workload, "workload"))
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

// tieFlag puts the flag where the source has it, or else after the flag of the
// value before it.
func (b *builder) tieFlag(t *Tie, container *object.Node) {
	list, at := "", 0
	for _, use := range FindFlag(container, t.Flag) {
		if watch := b.Config.Watch.Env; watch != "" && use.Value == "$("+watch+")" {
			b.report.Errorf(t.Pos, "value %s clashes with watch: %s hands %s to the program; remove the value", t.Path, t.Flag, watch)
		}
		if t.Type == config.BooleanType {
			use = use.AsBoolean()
		}
		use.Remove(container)
		list, at = use.List, use.Index
	}
	b.refuseShell(*t.In, t.Pos, "the flag of value "+t.Path)
	for _, earlier := range slices.Backward(b.Ties) {
		if args := earlier.DefaultArgs(); list == "" && len(args) > 0 && earlier.In.Node() == container {
			list, at = FindWord(container, func(n *object.Node) bool { return object.Text(n) == args[len(args)-1] })
			at++
		}
	}
	if list == "" {
		list, at = FlagPlace(container)
	}
	for i, arg := range t.DefaultArgs() {
		object.Insert(container, object.Path{list}, at+i, object.String(arg))
	}
}

// DefaultArgs returns the arguments that the container has for the value.
func (t Tie) DefaultArgs() []string {
	if t.Flag == "" || !t.On {
		return nil
	}
	return t.Args()
}

// FindWord returns the place of a word in a container's command line. The list
// is empty if there is none.
func FindWord(container *object.Node, wanted func(*object.Node) bool) (list string, index int) {
	for _, list := range []string{"command", "args"} {
		if i := slices.IndexFunc(object.Items(container, list), wanted); i >= 0 {
			return list, i
		}
	}
	return "", 0
}
