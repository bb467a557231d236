package config

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// decoder fills a Config from its tree. Unlike the YAML library's, it goes on
// after an error, remembers each key's line, and suggests keys.
type decoder struct {
	config   *Config
	origins  origins
	problems []problem
	// broken holds the keys that have an error, so that each gets only one.
	broken map[string]bool
	// off holds the folders that are false.
	off []string
}

type problem struct {
	pos diag.Pos
	err error
}

func (d *decoder) errorf(key, format string, args ...any) {
	for k := key; ; k = parentKey(k) {
		if d.broken[k] {
			return
		}
		if k == "" {
			break
		}
	}
	d.broken[key] = true
	d.errorAt(d.config.Pos(key), format, args...)
}

func (d *decoder) errorAt(pos diag.Pos, format string, args ...any) {
	d.problems = append(d.problems, problem{pos, diag.Errorf(pos, format, args...)})
}

func (d *decoder) err() error {
	slices.SortStableFunc(d.problems, func(a, b problem) int { return cmp.Or(cmp.Compare(a.pos.File, b.pos.File), a.pos.Line-b.pos.Line) })
	var errs []error
	for _, p := range d.problems {
		errs = append(errs, p.err)
	}
	return errors.Join(errs...)
}

func (d *decoder) decodeConfig(n *object.Node) {
	d.decode(n, reflect.ValueOf(d.config).Elem(), "")
}

func (d *decoder) decode(n *object.Node, into reflect.Value, key string) {
	if object.IsNull(n) {
		if into.Kind() == reflect.Pointer && slices.Contains([]string{"olm", "kyma", "managementPolicies"}, key) { // a bare section is an empty one
			into.Set(reflect.New(into.Type().Elem()))
		}
		return
	}
	if into.Type() == reflect.TypeOf(n) {
		tree, err := object.Canonical(d.origins[n].File, n)
		if err != nil {
			d.problems, d.broken[key] = append(d.problems, problem{d.origins[n], err}), true
		}
		into.Set(reflect.ValueOf(tree))
		return
	}
	if into.Type() == reflect.TypeFor[*condition.Condition]() {
		when, err := condition.Parse(n.Value)
		d.check(key, err)
		into.Set(reflect.ValueOf(when))
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(n, into.Elem(), key)
	case reflect.Struct, reflect.Map:
		d.decodeMap(n, into, key)
	case reflect.Slice:
		d.decodeList(n, into, key)
	default:
		d.decodeScalar(n, into, key)
	}
}

func (d *decoder) decodeMap(n *object.Node, into reflect.Value, key string) {
	if !object.IsMap(n) {
		d.errorf(key, "%s must be a map of keys and values", key)
		return
	}
	if into.Kind() == reflect.Map && into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	for i := 0; i < len(n.Content); i += 2 {
		name, value := n.Content[i].Value, n.Content[i+1]
		child := strings.TrimPrefix(key+"."+name, ".")
		d.config.places[child] = d.origins[n.Content[i]]
		if into.Kind() == reflect.Map {
			element := reflect.New(into.Type().Elem()).Elem()
			d.decode(value, element, child)
			into.SetMapIndex(reflect.ValueOf(name), element)
			continue
		}
		keys := keysOf(into.Type())
		if at := slices.Index(keys, name); at >= 0 {
			d.decode(value, into.Field(at), child)
		} else {
			d.errorf(child, "unknown key %q%s", name, diag.Suggest(name, keys))
		}
	}
}

var topKeys = keysOf(reflect.TypeFor[Config]())

// keysOf lists the keys of a struct, whose keyed fields come first.
func keysOf(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		if key := field.Tag.Get("key"); key != "" {
			keys = append(keys, key)
		}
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

func (d *decoder) decodeScalar(n *object.Node, into reflect.Value, key string) {
	if object.IsMap(n) || object.IsList(n) {
		advice := "quote it if it holds brackets or a colon"
		if strings.HasSuffix(key, ".target") || strings.HasSuffix(key, ".object") {
			advice = "write it as Kind/name"
		}
		d.errorf(key, "%s must be a single value; %s", key, advice)
		return
	}
	on, isBool := booleans[strings.ToLower(n.Value)]
	switch {
	case into.Type() == reflect.TypeFor[Folder]() && isBool:
		if !on {
			into.SetString("")
			d.off = append(d.off, key)
		}
	case into.Type() == reflect.TypeFor[Folder]() && n.Value == "":
		d.errorf(key, "%s is empty; name a folder, or turn the format off with false", key)
	case into.Kind() == reflect.String:
		into.SetString(n.Value)
	case into.Kind() == reflect.Bool && isBool:
		into.SetBool(on)
	case into.Kind() == reflect.Bool:
		d.errorf(key, "%s must be true or false, not %q", key, n.Value)
	default:
		number, err := strconv.ParseUint(n.Value, 10, 31)
		if err != nil {
			d.errorf(key, "%s must be a whole number, not %q", key, n.Value)
		}
		into.SetInt(int64(number))
	}
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// Item returns the key of a list's item, for Config.Pos.
func Item(key string, i int) string { return key + "." + strconv.Itoa(i) }
