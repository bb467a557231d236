package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// Value is a chart value of the service's own, or a new name for a standard one.
type Value struct {
	Path        string       `key:"path"`
	Default     *object.Node `key:"default"`
	Type        ValueType    `key:"type"`
	Enum        []string     `key:"enum"`
	Description string       `key:"description"`

	Flag    string   `key:"flag"`
	Env     string   `key:"env"`
	Field   *Field   `key:"field"`
	Enables []string `key:"enables"`
	Renames string   `key:"renames"`

	Join      string `key:"join"`
	Explicit  bool   `key:"explicit"`
	Workload  string `key:"workload"`
	Container string `key:"container"`
}

// Field is a field of an object: Kind/name, and a JSON pointer.
type Field struct {
	Object string `key:"object"`
	Path   string `key:"path"`
}

// ValueType is the type of a Value.
type ValueType string

// The types.
const (
	StringType  ValueType = "string"
	IntegerType ValueType = "integer"
	NumberType  ValueType = "number"
	BooleanType ValueType = "boolean"
	ListType    ValueType = "list"
	MapType     ValueType = "map"
)

func typeOf(n *object.Node) ValueType {
	return map[string]ValueType{"!!str": StringType, "!!int": IntegerType, "!!float": NumberType, "!!bool": BooleanType, "!!seq": ListType, "!!map": MapType}[n.Tag]
}

// IsCollection reports whether the value is a list or a map.
func (v Value) IsCollection() bool { return v.Type == ListType || v.Type == MapType }

// items returns the default as texts: itself, a list's items, or a map's
// key=value in the order of the keys. The chart's "items" helper does the same.
func (v Value) items() []string {
	var keys, items []string
	for key := range object.Fields(v.Default) {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		items = append(items, key+"="+object.Get(v.Default, key).Value)
	}
	for _, item := range object.Items(v.Default) {
		items = append(items, item.Value)
	}
	if !v.IsCollection() && v.Default.Value != "" {
		items = append(items, v.Default.Value)
	}
	return items
}

// Separator is what joins a list or map in one text.
func (v Value) Separator() string {
	if v.Join == "" {
		return ","
	}
	return v.Join
}

// Text returns the default as one text.
func (v Value) Text() string { return strings.Join(v.items(), v.Separator()) }

// Args returns the arguments that the default gives.
func (v Value) Args() []string {
	items := v.items()
	switch {
	case v.Type == BooleanType && !v.Explicit:
		return map[string][]string{"true": {v.Flag}}[v.Default.Value]
	case v.Join != "" && len(items) > 0:
		items = []string{v.Text()}
	}
	for i := range items {
		items[i] = v.Flag + "=" + items[i]
	}
	return items
}

var valuePath = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

func (d *decoder) validateValues() {
	c := d.config
	for i := range c.Values {
		v, key := &c.Values[i], Item("values", i)
		switch tied := v.Flag != "" || v.Env != "" || v.Field != nil || len(v.Enables) > 0; {
		case !valuePath.MatchString(v.Path):
			d.errorf(key+".path", "a value needs a path of keys separated by dots, such as log.level; %q is none", v.Path)
		case v.Renames != "" && (tied || v.Default != nil || v.Type != "" || v.Enum != nil):
			d.errorf(key, "value %s renames a standard value, which keeps its own default, type and effect; remove the other keys", v.Path)
		case v.Renames != "":
		case !tied:
			d.errorf(key, "value %s points at nothing; give it a flag, env, field, enables or renames", v.Path)
		case v.Default == nil:
			d.errorf(key, "value %s needs a default, which holds in every format; \"\", [] and {} are allowed", v.Path)
		default:
			d.validateType(v, key)
			d.validateTies(v, key, c.Values[:i])
		}
	}
}

func (d *decoder) validateType(v *Value, key string) {
	types := []ValueType{StringType, IntegerType, NumberType, BooleanType, ListType, MapType}
	actual := typeOf(v.Default)
	if v.Type == "" {
		v.Type = actual
	}
	nested := func(n *object.Node) bool { return object.IsMap(n) || object.IsList(n) || object.IsNull(n) }
	switch {
	case !slices.Contains(types, v.Type):
		d.errorf(key+".type", "unknown type %q%s", v.Type, diag.Suggest(string(v.Type), types))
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

func (d *decoder) validateTies(v *Value, key string, earlier []Value) {
	c := d.config
	if v.Flag != "" && !flagName.MatchString(v.Flag) {
		d.errorf(key+".flag", "invalid flag %q; write it with its dashes and no value, such as --log-level", v.Flag)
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
	for _, other := range earlier {
		sameSetting := v.Flag != "" && v.Flag == other.Flag || v.Env != "" && v.Env == other.Env
		if sameSetting && v.Workload == other.Workload && v.Container == other.Container {
			d.errorf(key, "value %s clashes with %s, which sets the same flag or variable; keep one of them", v.Path, other.Path)
		}
	}
	// The default is the user's own text, not a reference to be guessed at.
	c.References.Ignore = append(c.References.Ignore, v.Flag, v.Env)
}
