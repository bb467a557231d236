package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// decoder fills a Config from its tree. Unlike the YAML library's, it goes on
// after an error, remembers each key's line, and suggests keys.
type decoder struct {
	problems
	config  *Config
	origins origins
	// off holds the formats whose folder is false.
	off []OutputKey
}

// decodeKeys decodes those top-level keys of the tree that are wanted.
func (d *decoder) decodeKeys(tree *object.Node, wanted func(key string) bool) {
	part := object.Map()
	for i := 0; i < len(tree.Content); i += 2 {
		if wanted(tree.Content[i].Value) {
			part.Content = append(part.Content, tree.Content[i], tree.Content[i+1])
		}
	}
	d.decodeStruct(part, reflect.ValueOf(d.config).Elem(), "")
}

// switchingSections turn something on by being there, even without a key below them.
var switchingSections = []string{"olm", "kyma", "managementPolicies"}

func (d *decoder) decode(n *object.Node, into reflect.Value, key string) {
	if object.IsNull(n) {
		if slices.Contains(switchingSections, key) {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return
	}
	if isChartKey(into.Type()) {
		d.decodeChart(n, into, key)
		return
	}
	switch into.Type() {
	case reflect.TypeFor[*object.Node]():
		into.Set(reflect.ValueOf(d.decodeTree(n, key)))
		return
	case reflect.TypeFor[Output]():
		d.decodeOutput(n, key)
		return
	case reflect.TypeFor[*condition.Condition]():
		when, err := condition.Parse(n.Value)
		d.check(key, err)
		into.Set(reflect.ValueOf(when))
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(n, into.Elem(), key)
	case reflect.Struct:
		d.decodeStruct(n, into, key)
	case reflect.Map:
		d.decodeMap(n, into, key)
	case reflect.Slice:
		d.decodeList(n, into, key)
	default:
		d.decodeScalar(n, into, key)
	}
}

// decodeTree reads a part of an object as a manifest's would be read.
func (d *decoder) decodeTree(n *object.Node, key string) *object.Node {
	pos := d.origins[n]
	tree, err := object.Canonical(pos.File, n)
	if err != nil {
		d.list = append(d.list, problem{pos, err})
		d.excuse(key)
	}
	return tree
}

// entry is one key of a map: its name there, its whole key, and its value.
type entry struct {
	name, key string
	value     *object.Node
}

// entries returns those of a map, and remembers their places.
func (d *decoder) entries(n *object.Node, key string) []entry {
	if !object.IsMap(n) {
		d.errorf(key, "%s must be a map of keys and values", key)
		return nil
	}
	var all []entry
	for i := 0; i < len(n.Content); i += 2 {
		name := n.Content[i]
		child := strings.TrimPrefix(key+"."+name.Value, ".")
		d.config.places[child] = d.origins[name]
		all = append(all, entry{name: name.Value, key: child, value: n.Content[i+1]})
	}
	return all
}

func (d *decoder) decodeMap(n *object.Node, into reflect.Value, key string) {
	into.Set(reflect.MakeMap(into.Type()))
	for _, e := range d.entries(n, key) {
		element := reflect.New(into.Type().Elem()).Elem()
		d.decode(e.value, element, e.key)
		into.SetMapIndex(reflect.ValueOf(e.name), element)
	}
}

func (d *decoder) decodeStruct(n *object.Node, into reflect.Value, key string) {
	fields := keyedFields(into.Type())
	if !object.IsMap(n) {
		d.errorf(key, "%s must be a map; its keys are %s", key, strings.Join(keysOf(into.Type()), ", "))
		return
	}
	for _, e := range d.entries(n, key) {
		i := slices.IndexFunc(fields, func(f keyedField) bool { return f.key == e.name })
		if i >= 0 {
			d.decode(e.value, into.FieldByIndex(fields[i].Index), e.key)
			continue
		}
		choices := topKeys
		if key != "" {
			choices = keysOf(into.Type())
		}
		d.errorf(e.key, "unknown key %q%s", e.name, diag.Suggest(e.name, choices))
	}
}

// keyedField is a struct's field that a key of the config fills.
type keyedField struct {
	reflect.StructField
	key string
}

// keyedFields returns those of a struct, and of the structs that it embeds.
func keyedFields(t reflect.Type) []keyedField {
	if known, ok := knownFields.Load(t); ok {
		return known.([]keyedField)
	}
	var fields []keyedField
	for _, field := range reflect.VisibleFields(t) {
		if key := field.Tag.Get("key"); key != "" {
			fields = append(fields, keyedField{field, key})
		}
	}
	knownFields.Store(t, fields)
	return fields
}

// knownFields holds what keyedFields has worked out, by type.
var knownFields sync.Map

func keysOf(t reflect.Type) []string {
	var keys []string
	for _, field := range keyedFields(t) {
		keys = append(keys, field.key)
	}
	return keys
}

func (d *decoder) decodeList(n *object.Node, into reflect.Value, key string) {
	if object.IsMap(n) {
		d.errorf(key, "%s must be a list", key)
		return
	}
	items := asItems(n)
	if into.Type().Elem().Kind() == reflect.String && !slices.Contains(sequences, key) {
		items = distinct(items)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		child := Item(key, i)
		d.config.places[child] = d.origins[item]
		if object.IsNull(item) {
			d.errorf(child, "%s has an empty item; remove it", key)
		}
		d.decode(item, into.Index(i), child)
	}
}

// sequences are the lists of texts in which a repeat means something, or is refused
// with advice of its own. The others are sets.
var sequences = []string{"namespaceScope.args", "templates", "olm.channels", "kyma.channels"}

// distinct returns the items without the texts that an earlier item has.
func distinct(items []*object.Node) []*object.Node {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item *object.Node) bool {
		if object.IsNull(item) || object.IsMap(item) || object.IsList(item) { // each gets its error
			return false
		}
		repeated := seen[item.Value]
		seen[item.Value] = true
		return repeated
	})
}

// isScalar reports whether a key has a single value, and records an error if not.
func (d *decoder) isScalar(n *object.Node, key string) bool {
	if !object.IsMap(n) && !object.IsList(n) {
		return true
	}
	advice := "quote it if it contains brackets or a colon"
	if strings.HasSuffix(key, ".target") || strings.HasSuffix(key, ".object") {
		advice = "write it as Kind/name"
	}
	d.errorf(key, "%s must be a single value; %s", key, advice)
	return false
}

func (d *decoder) decodeScalar(n *object.Node, into reflect.Value, key string) {
	switch {
	case !d.isScalar(n, key):
	case into.Kind() == reflect.String:
		into.SetString(n.Value)
	case into.Kind() == reflect.Bool:
		on, isBool := parseBool(n.Value)
		if !isBool {
			d.errorf(key, "%s must be true or false, not %q", key, n.Value)
			return
		}
		into.SetBool(on)
	default:
		number, err := strconv.ParseUint(n.Value, 10, 31)
		if err != nil {
			d.errorf(key, "%s must be a whole number, not %q", key, n.Value)
		}
		into.SetInt(int64(number))
	}
}

func parseBool(text string) (on, isBool bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}
