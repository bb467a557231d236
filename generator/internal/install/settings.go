package install

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// Unknown stands in a setting for what only the cluster knows.
const Unknown = "\x00"

var reference = regexp.MustCompile(`\$\([\w.-]+\)`)

// Env returns a container's variables as its kubelet would set them.
func (r *Install) Env(c bundle.Container) map[string]string {
	env := map[string]string{}
	fromMap := func(ref *object.Node) *Object {
		return r.Find(kinds.ConfigMap, c.Workload.Namespace(), object.Text(ref, "name"))
	}
	for _, from := range object.Items(c.Node(), "envFrom") {
		if source := fromMap(object.Get(from, "configMapRef")); source != nil {
			for key, value := range object.Fields(source.Root, "data") {
				env[object.Text(from, "prefix")+key] = value.Value
			}
		}
	}
	fields := map[string]string{"metadata.namespace": c.Workload.Namespace()}
	for key, value := range object.Fields(c.Workload.Root, kinds.PodMetadata(c.Workload.ID().GroupKind).At("annotations")...) {
		fields[olmrules.FieldPath(key)] = value.Value
	}
	for _, variable := range object.Items(c.Node(), "env") {
		value, from := Expand(object.Text(variable, "value"), env), object.Get(variable, "valueFrom")
		key := object.Get(from, "configMapKeyRef")
		if field, known := fields[object.Text(from, "fieldRef", "fieldPath")]; known {
			value = field
		} else if source := fromMap(key); source != nil {
			value = object.Text(source.Root, "data", object.Text(key, "key"))
		} else if !object.IsNull(from) {
			value = Unknown
		}
		env[object.Text(variable, "name")] = value
	}
	return env
}

// Expand fills in the $(NAME) in a text.
func Expand(text string, env map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if value, ok := env[match[2:len(match)-1]]; ok {
			return value
		}
		return Unknown
	})
}

// Watches returns what a workload is told to watch, which is empty for
// everything, and whether it has a setting for that.
func (r *Install) Watches(workload *Object) (list string, told bool) {
	if n := object.Get(workload.Root, kinds.PodMetadata(workload.ID().GroupKind).At("annotations", r.Setting.Annotation)...); n != nil {
		return n.Value, true
	}
	for _, c := range bundle.Containers(workload.Object) {
		setting, env := r.Setting, r.Env(c)
		if !setting.IsSet() {
			setting = bundle.GuessWatch(c)
		}
		if value, ok := env[setting.Env]; ok && setting.Env != "" {
			return value, true
		}
		if uses := bundle.FindFlag(c.Node(), setting.Flag); setting.Flag != "" && len(uses) > 0 {
			var values []string
			for _, use := range uses {
				values = append(values, Expand(use.Value, env))
			}
			return strings.Trim(strings.Join(values, ","), ","), true
		}
	}
	return "", false
}

// Confined reports whether the install is meant to keep to some namespaces.
func (r *Install) Confined() bool {
	if r.Mode != "" {
		return r.Mode != offer.AllNamespaces
	}
	return slices.ContainsFunc(r.Workloads(), func(o *Object) bool { list, _ := r.Watches(o); return list != "" && list != Unknown })
}
