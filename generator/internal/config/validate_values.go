package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var valuePath = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

var valueTypes = []ValueType{StringType, IntegerType, NumberType, BooleanType, ListType, MapType}

func (d *decoder) validateValues() {
	c := d.config
	listed := map[string]bool{}
	setters := map[setting]string{}
	for i := range c.Values {
		v := &c.Values[i]
		key := Item("values", i)
		switch {
		case !valuePath.MatchString(v.Path):
			d.errorf(key+".path",
				"a value needs a path of keys separated by dots, such as log.level; %q is not one", v.Path)
		case v.Renames != "":
			d.validateRename(v, key)
		case listed[v.Path]:
			d.errorf(key, "value %s is listed twice in one file; keep one entry", v.Path)
		case v.Default == nil:
			d.errorf(key, `value %s needs a default, which applies in every format; "", [] and {} are allowed`, v.Path)
		default:
			d.validateType(v, key)
			d.validateEffects(v, key)
			d.refuseClashes(v, key, setters)
		}
		listed[v.Path] = true
	}
	c.indexValues()
	for i, v := range c.Values {
		d.validateWhen(v, Item("values", i)+".when")
	}
}

// isSetting reports whether the value gives a container a flag or a variable.
func (v Value) isSetting() bool { return v.Flag != "" || v.Env != "" }

// hasEffect reports whether the value's own keys make it change an object.
func (v Value) hasEffect() bool { return v.isSetting() || v.Field != nil || len(v.Enables) > 0 }

func (d *decoder) validateRename(v *Value, key string) {
	// A default of its own would part the chart from the other formats.
	breaksParity := (v.Default != nil || v.Enum != nil) && !d.config.Service.ForChart
	if v.hasEffect() || v.Type != "" || v.When != nil || breaksParity {
		d.errorf(key, "value %s renames a standard value, which keeps its own default, type and effect; "+
			"remove the other keys (under chartOnly, it can have a default and an enum)", v.Path)
	}
	if part := object.Text(v.Default); part != "" && !isImagePart(v.Renames, part) {
		d.errorf(key+".default", "value %s: %q is not a valid %s; an image looks like example.com/team/app:1.0.0",
			v.Path, part, v.Renames)
	}
}

// isImagePart reports whether the text fits a standard value, if that is a part of the image.
func isImagePart(standard, text string) bool {
	ref := image.Ref{Repository: "app"}
	switch standard {
	case "image.repository":
		ref.Repository = text
	case "image.tag":
		ref.Tag = text
	case "image.digest":
		ref.Digest = text
	default:
		return true
	}
	return image.Check(ref.String()) == nil
}

func (d *decoder) validateWhen(v Value, key string) {
	if v.When == nil {
		return
	}
	readsMore := slices.ContainsFunc(v.When.Subjects(), func(s *condition.Condition) bool { return s.Value == nil })
	if !v.isSetting() || readsMore {
		d.errorf(key,
			"value %s: its condition switches a flag or an environment variable, and can read only values", v.Path)
	}
	d.checkCondition(key, v.When)
}

func (d *decoder) validateType(v *Value, key string) {
	actual := typeOf(v.Default)
	if v.Type == "" {
		v.Type = actual
	}
	fits := v.Type == actual || (v.Type == NumberType && actual == IntegerType)
	isNoText := func(n *object.Node) bool { return object.IsMap(n) || object.IsList(n) || object.IsNull(n) }
	switch {
	case !slices.Contains(valueTypes, v.Type):
		d.errorf(key+".type", "unknown type %q%s", v.Type, diag.Suggest(string(v.Type), valueTypes))
	case !fits:
		d.errorf(key+".default",
			"value %s has the type %s, but its default is of the type %s; change one of them, and quote text",
			v.Path, v.Type, actual)
	case v.Enum != nil && (v.Type != StringType || !slices.Contains(v.Enum, v.Default.Value)):
		d.errorf(key+".default",
			"value %s has an enum, so its default must be one of those strings: %s", v.Path, strings.Join(v.Enum, ", "))
	case len(v.Enables) > 0 && v.Type != BooleanType:
		d.errorf(key+".enables", "value %s switches objects, so it must be a boolean", v.Path)
	case v.isSetting() && slices.ContainsFunc(v.Default.Content, isNoText):
		d.errorf(key+".default",
			"value %s becomes text, so its default can contain only strings, numbers and booleans", v.Path)
	case v.Join != "" && !v.IsCollection():
		d.errorf(key+".join", "join is for lists and maps, and value %s is of the type %s", v.Path, v.Type)
	}
}

func (d *decoder) validateEffects(v *Value, key string) {
	if v.Flag != "" && !flagName.MatchString(v.Flag) {
		d.errorf(key+".flag", "invalid flag %q; write it with its dashes and no value, such as --log-level", v.Flag)
	}
	if v.ViaEnv && (v.Flag == "" || v.Env == "" || v.Type == BooleanType) {
		d.errorf(key+".viaEnv",
			"value %s: viaEnv passes an environment variable to a flag, so it needs both env and flag, "+
				"and cannot be a boolean",
			v.Path)
	}
	if v.Env != "" {
		d.checkEnvName(key+".env", v.Env)
	}
	if v.Field != nil && (!objectName.MatchString(v.Field.Object) || !strings.HasPrefix(v.Field.Path, "/")) {
		d.errorf(key+".field", "value %s: write its field like {object: Service/widget, path: /spec/type}", v.Path)
	}
}

// setting is a flag or a variable of one container.
type setting struct{ workload, container, flag, env string }

// settings returns those that the value sets.
func (v Value) settings() []setting {
	var all []setting
	if v.Flag != "" {
		all = append(all, setting{workload: v.Workload, container: v.Container, flag: v.Flag})
	}
	if v.Env != "" {
		all = append(all, setting{workload: v.Workload, container: v.Container, env: v.Env})
	}
	return all
}

// refuseClashes refuses a value that sets what something else does. setters has
// the path of the value that sets each setting so far.
func (d *decoder) refuseClashes(v *Value, key string, setters map[setting]string) {
	if slices.ContainsFunc(v.settings(), d.config.scopeSets) {
		d.errorf(key,
			"value %s clashes with watch or namespaceScope, which set the same flag or environment variable; "+
				"keep one of them",
			v.Path)
	}
	for _, s := range v.settings() {
		if other, taken := setters[s]; taken {
			d.errorf(key,
				"value %s clashes with %s, which sets the same flag or environment variable; keep one of them",
				v.Path, other)
			continue
		}
		setters[s] = v.Path
	}
}

// scopeSets reports whether watch or namespaceScope has the setting.
func (c *Config) scopeSets(s setting) bool {
	inMain := s.workload == "" && s.container == ""
	if s.env != "" {
		_, scoped := c.NamespaceScope.Env[s.env]
		return s.env == c.Watch.Env || (scoped && inMain)
	}
	scoped := slices.ContainsFunc(c.NamespaceScope.Args, func(arg string) bool {
		return arg == s.flag || strings.HasPrefix(arg, s.flag+"=")
	})
	return s.flag == c.Watch.Flag || (scoped && inMain)
}
