package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var valuePath = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

var valueTypes = []ValueType{StringType, IntegerType, NumberType, BooleanType, ListType, MapType}

func (d *decoder) validateValues() {
	c := d.config
	listed, setters := map[string]bool{}, map[setting]string{}
	for i := range c.Values {
		v, key := &c.Values[i], Item("values", i)
		switch {
		case !valuePath.MatchString(v.Path):
			d.errorf(key+".path", "a value needs a path of keys separated by dots, such as log.level; %q is none", v.Path)
		case v.Renames != "" && (v.isTied() || v.Type != "" || v.When != nil || !c.Service.ForChart && (v.Default != nil || v.Enum != nil)):
			d.errorf(key, "value %s renames a standard value, which keeps its own default, type and effect; remove the other keys (under chartOnly, it can have a default and an enum)", v.Path)
		case v.Renames != "":
		case listed[v.Path]:
			d.errorf(key, "value %s is listed twice in one file; keep one entry", v.Path)
		case v.Default == nil:
			d.errorf(key, "value %s needs a default, which holds in every format; \"\", [] and {} are allowed", v.Path)
		default:
			d.validateType(v, key)
			d.validateTies(v, key, setters)
		}
		listed[v.Path] = true
	}
	c.indexValues()
	for i, v := range c.Values {
		key := Item("values", i) + ".when"
		if v.When != nil && v.Flag+v.Env == "" || slices.ContainsFunc(v.When.Subjects(), func(s *condition.Condition) bool { return s.Value == nil }) {
			d.errorf(key, "value %s: its condition switches a flag or a variable, and can read only values", v.Path)
		}
		d.checkCondition(key, v.When)
	}
}

func (v Value) isTied() bool { return v.Flag+v.Env != "" || v.Field != nil || len(v.Enables) > 0 }

// refuseIdleValues comes last, since a mistake elsewhere may hide what reads a value.
func (d *decoder) refuseIdleValues() {
	if len(d.problems) > 0 {
		return
	}
	read := d.config.readValues()
	for i, v := range d.config.Values {
		if v.Renames == "" && !v.isTied() && !read[v.Path] {
			d.errorf(Item("values", i), "value %s points at nothing; give it a flag, env, field, enables or renames, read it in a condition or a chart's patch, or move it under chartOnly if it changes a value that is there", v.Path)
		}
	}
}

// valueInAction matches where a chart's patch reads a value.
var valueInAction = regexp.MustCompile(`\.Values\.([\w.-]+)`)

// readValues returns the paths that a condition or a patch of the chart reads, and those above them.
func (c *Config) readValues() map[string]bool {
	read := map[string]bool{}
	add := func(path []string) {
		for end := range path {
			read[strings.Join(path[:end+1], ".")] = true
		}
	}

	var conditions []*condition.Condition
	for _, v := range c.Values {
		conditions = append(conditions, v.When)
	}
	for _, g := range c.Grants {
		for _, r := range g.Rules {
			conditions = append(conditions, r.When)
		}
	}
	for _, note := range c.Chart.Notes {
		conditions = append(conditions, note.When)
	}
	for _, p := range c.Chart.Patches {
		conditions = append(conditions, p.When)
		for _, match := range valueInAction.FindAllStringSubmatch(string(object.JSON(p.Patch)), -1) {
			add(strings.Split(match[1], "."))
		}
	}
	for _, when := range conditions {
		for _, subject := range when.Subjects() {
			add(subject.Value)
		}
	}
	return read
}

func (d *decoder) validateType(v *Value, key string) {
	actual := typeOf(v.Default)
	if v.Type == "" {
		v.Type = actual
	}
	nested := func(n *object.Node) bool { return object.IsMap(n) || object.IsList(n) || object.IsNull(n) }
	switch {
	case !slices.Contains(valueTypes, v.Type):
		d.errorf(key+".type", "unknown type %q%s", v.Type, diag.Suggest(string(v.Type), valueTypes))
	case v.Type != actual && (v.Type != NumberType || actual != IntegerType):
		d.errorf(key+".default", "value %s has the type %s, but its default is of the type %s; change one of them, and quote text", v.Path, v.Type, actual)
	case v.Enum != nil && (v.Type != StringType || !slices.Contains(v.Enum, v.Default.Value)):
		d.errorf(key+".default", "value %s has an enum, so its default must be one of those strings: %s", v.Path, strings.Join(v.Enum, ", "))
	case len(v.Enables) > 0 && v.Type != BooleanType:
		d.errorf(key+".enables", "value %s switches objects, so it must be a boolean", v.Path)
	case v.Flag+v.Env != "" && slices.ContainsFunc(v.Default.Content, nested):
		d.errorf(key+".default", "value %s becomes text, so its default can hold only strings, numbers and booleans", v.Path)
	case v.Join != "" && !v.IsCollection():
		d.errorf(key+".join", "join is for lists and maps, and value %s is of the type %s", v.Path, v.Type)
	}
}

// setting is a flag or a variable of one container.
type setting struct{ workload, container, flag, env string }

// validateTies checks a value's effects. setters has the path of the value that sets each setting so far.
func (d *decoder) validateTies(v *Value, key string, setters map[setting]string) {
	c := d.config
	if v.Flag != "" && !flagName.MatchString(v.Flag) {
		d.errorf(key+".flag", "invalid flag %q; write it with its dashes and no value, such as --log-level", v.Flag)
	}
	if v.ViaEnv && (v.Flag == "" || v.Env == "" || v.Type == BooleanType) {
		d.errorf(key+".viaEnv", "value %s: viaEnv hands a variable to a flag, so it needs both env and flag, and no boolean", v.Path)
	}
	if v.Env != "" {
		d.checkEnvName(key+".env", v.Env)
	}
	if v.Field != nil && (!objectName.MatchString(v.Field.Object) || !strings.HasPrefix(v.Field.Path, "/")) {
		d.errorf(key+".field", "value %s: write its field like {object: Service/widget, path: /spec/type}", v.Path)
	}
	_, scoped := c.NamespaceScope.Env[v.Env]
	scoped = scoped || slices.ContainsFunc(c.NamespaceScope.Args, func(arg string) bool { return v.Flag != "" && strings.HasPrefix(arg+"=", v.Flag+"=") })
	if scoped && v.Workload+v.Container == "" || v.Env != "" && v.Env == c.Watch.Env || v.Flag != "" && v.Flag == c.Watch.Flag {
		d.errorf(key, "value %s clashes with watch or namespaceScope, which set the same flag or variable; keep one of them", v.Path)
	}
	for _, s := range []setting{{v.Workload, v.Container, v.Flag, ""}, {v.Workload, v.Container, "", v.Env}} {
		if other, taken := setters[s]; taken {
			d.errorf(key, "value %s clashes with %s, which sets the same flag or variable; keep one of them", v.Path, other)
		} else if s.flag+s.env != "" {
			setters[s] = v.Path
		}
	}
}
