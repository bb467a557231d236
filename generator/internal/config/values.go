package config

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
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

	Join      string               `key:"join"`
	ViaEnv    bool                 `key:"viaEnv"`
	When      *condition.Condition `key:"when"`
	Explicit  bool                 `key:"explicit"`
	Workload  string               `key:"workload"`
	Container string               `key:"container"`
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

// typeOf returns the type of a default, or "" if it is null.
func typeOf(n *object.Node) ValueType {
	switch n.Tag {
	case yaml.NodeTagString:
		return StringType
	case yaml.NodeTagInt:
		return IntegerType
	case yaml.NodeTagFloat:
		return NumberType
	case yaml.NodeTagBool:
		return BooleanType
	case yaml.NodeTagSeq:
		return ListType
	case yaml.NodeTagMap:
		return MapType
	}
	return ""
}

// Keys returns the steps of the value's path.
func (v Value) Keys() object.Path { return strings.Split(v.Path, ".") }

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

// PerKey reports whether each key of the value has a variable of its own.
func (v Value) PerKey() bool { return v.ViaEnv && v.Type == MapType && v.Join == "" }

// Variables returns the variables that the default gives.
func (v Value) Variables() []corev1.EnvVar {
	if !v.PerKey() {
		return []corev1.EnvVar{{Name: v.Env, Value: v.Text()}}
	}
	var variables []corev1.EnvVar
	for _, item := range v.items() {
		key, _, _ := strings.Cut(item, "=")
		variables = append(variables, corev1.EnvVar{Name: v.Env + "_" + strings.ToUpper(key), Value: item})
	}
	return variables
}

// IgnoresReference reports whether a flag's or variable's text must not be guessed at.
// That holds for a value's default too, which is the user's own text.
func (c *Config) IgnoresReference(setting string) bool {
	return c.valueSettings[setting] || slices.Contains(c.References.Ignore, setting)
}

// valueIndex finds the service's own values by their paths.
type valueIndex map[string]*Value

func (c *Config) indexValues() {
	c.ownValues = valueIndex{}
	c.renames = nil
	c.valueSettings = map[string]bool{}
	for i, v := range c.Values {
		c.valueSettings[v.Flag] = true
		c.valueSettings[v.Env] = true
		if v.Renames != "" {
			c.renames = append(c.renames, i)
		} else if c.ownValues[v.Path] == nil {
			c.ownValues[v.Path] = &c.Values[i]
		}
	}
}

// Renamed returns where a standard value lies after the renames, and the place of the entry that says so.
func (c *Config) Renamed(standard object.Path) (object.Path, diag.Pos) {
	path := standard
	longest := 0
	var pos diag.Pos
	for _, i := range c.renames {
		v := c.Values[i]
		if from := strings.Split(v.Renames, "."); standard.StartsWith(from) && len(from) > longest {
			longest = len(from)
			path = v.Keys().At(standard[len(from):]...)
			pos = c.Pos(Item("values", i))
		}
	}
	return path, pos
}

// PathOf returns where the chart has a standard value.
func (c *Config) PathOf(standard object.Path) object.Path {
	path, _ := c.Renamed(standard)
	return path
}

// TakesPathOf reports whether an entry of `values:` lies at, above or below a standard value that it does not rename.
func (c *Config) TakesPathOf(standard object.Path) bool {
	path := c.PathOf(standard)
	return slices.ContainsFunc(c.Values, func(v Value) bool {
		renamesIt := v.Renames != "" && standard.StartsWith(strings.Split(v.Renames, "."))
		return !renamesIt && v.Keys().Overlaps(path)
	})
}

// OwnValue returns the service's own value with that path, or nil.
func (c *Config) OwnValue(path object.Path) *Value { return c.ownValues[strings.Join(path, ".")] }

// valueAt returns the value that a condition reads at a path: the one with that
// path, or else the map that has it as a key. key is empty for the first.
func (c *Config) valueAt(path object.Path) (v *Value, key object.Path) {
	if v := c.OwnValue(path); v != nil {
		return v, nil
	}
	last := len(path) - 1
	if v := c.OwnValue(path[:last]); v != nil && v.Type == MapType {
		return v, path[last:]
	}
	return nil, nil
}

// DefaultAt returns the default that a condition reads at a path, or nil.
func (c *Config) DefaultAt(path object.Path) *object.Node {
	v, key := c.valueAt(path)
	if v == nil {
		return nil
	}
	return object.Get(v.Default, key...)
}

// Args returns the arguments that the default gives.
func (v Value) Args() []string {
	items := v.items()
	switch {
	case v.ViaEnv:
		var args []string
		for _, variable := range v.Variables() {
			args = append(args, v.Flag, "$("+variable.Name+")")
		}
		return args
	case v.Type == BooleanType && !v.Explicit:
		if v.Default.Value != "true" {
			return nil
		}
		return []string{v.Flag}
	case v.Join != "" && len(items) > 0:
		items = []string{v.Text()}
	}
	for i := range items {
		items[i] = v.Flag + "=" + items[i]
	}
	return items
}
