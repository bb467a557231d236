package workload

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// NamespaceField is how the downward API names the pod's namespace.
const NamespaceField = "metadata.namespace"

// AnnotationField is how the downward API names one of the pod's annotations.
func AnnotationField(key string) string { return "metadata.annotations['" + key + "']" }

// Variable is an entry of a container's env.
type Variable struct {
	Path        object.Path
	Name, Value string
	// From is its valueFrom, or nil. Field is the pod's field that this names, or "".
	From  *object.Node
	Field string
}

// Variables returns the container's env.
func (c Container) Variables() []Variable {
	var variables []Variable
	for i, n := range object.Items(c.Node(), "env") {
		v := Variable{Path: c.Path.At("env").Index(i), Name: object.Text(n, "name"), Value: object.Text(n, "value")}
		if from := object.Get(n, "valueFrom"); !object.IsNull(from) {
			v.From = from
			v.Field = object.Text(from, "fieldRef", "fieldPath")
		}
		variables = append(variables, v)
	}
	return variables
}

// Variable returns the entry with the name, and whether there is one. Of several, the last counts.
func (c Container) Variable(name string) (Variable, bool) {
	for _, v := range slices.Backward(c.Variables()) {
		if v.Name == name {
			return v, true
		}
	}
	return Variable{}, false
}

// VariableIn returns the entry that a text refers to, if the text is exactly $(NAME).
func (c Container) VariableIn(text string) (Variable, bool) {
	name := strings.TrimSuffix(strings.TrimPrefix(text, "$("), ")")
	if text != Reference(name) {
		return Variable{}, false
	}
	return c.Variable(name)
}

// Reference returns the text that a kubelet replaces by a variable's value.
func Reference(variable string) string { return "$(" + variable + ")" }

// Literal returns an entry with a value, which it spells out even if that is empty.
func Literal(name, value string) *object.Node {
	entry := object.Map()
	object.Set(entry, object.String(name), "name")
	object.Set(entry, object.String(value), "value")
	return entry
}

// FromField returns an entry that holds a field of the pod.
func FromField(name, field string) *object.Node {
	source := corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: field}}
	return object.From(corev1.EnvVar{Name: name, ValueFrom: &source})
}

// SetVariable puts an entry in the place of those with its name, since later
// ones may use it, or else at the end. It returns where the entry lies.
// The editor must be one of the workload's tree.
func (c Container) SetVariable(edit *object.Editor, entry *object.Node) object.Path {
	var at object.Path
	for _, v := range c.Variables() {
		if v.Name == object.Text(entry, "name") {
			at = v.Path
			edit.Put(at, entry)
		}
	}
	if at == nil {
		at = edit.Append(c.Path.At("env"), entry)
	}
	return at
}

// Text is what a program gets for a variable or an argument.
type Text struct {
	Value string
	// Unknown is set if only the cluster knows some of it.
	Unknown bool
}

// Environment is the variables of a running container.
type Environment map[string]Text

// ConfigMaps returns the ConfigMap with a name in the workload's namespace, or nil.
type ConfigMaps func(name string) *object.Object

// Inherited returns the variables that envFrom gives the container.
func (c Container) Inherited(configMaps ConfigMaps) Environment {
	env := Environment{}
	for _, from := range object.Items(c.Node(), "envFrom") {
		source := configMaps(object.Text(from, "configMapRef", "name"))
		if source == nil {
			continue
		}
		for key, value := range object.Fields(source.Root, "data") {
			env[object.Text(from, "prefix")+key] = Text{Value: value.Value}
		}
	}
	return env
}

// Environment returns the container's variables as its kubelet would set them.
func (c Container) Environment(configMaps ConfigMaps) Environment {
	fields := map[string]string{NamespaceField: c.Workload.Namespace()}
	for key, value := range c.Workload.PodAnnotations() {
		fields[AnnotationField(key)] = value
	}

	env := c.Inherited(configMaps)
	for _, v := range c.Variables() {
		field, isKnownField := fields[v.Field]
		key := object.Get(v.From, "configMapKeyRef")
		source := configMaps(object.Text(key, "name"))
		switch {
		case v.From == nil:
			env[v.Name] = env.Expand(v.Value)
		case isKnownField:
			env[v.Name] = Text{Value: field}
		case source != nil:
			env[v.Name] = Text{Value: object.Text(source.Root, "data", object.Text(key, "key"))}
		default:
			env[v.Name] = Text{Unknown: true}
		}
	}
	return env
}

var reference = regexp.MustCompile(`\$\$|\$\([\w.-]+\)`)

// Expand fills in each $(NAME) in a text. As for a kubelet, $$ is a $ that starts no reference.
func (env Environment) Expand(text string) Text {
	var result Text
	result.Value = reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		variable, isSet := env[match[len("$("):len(match)-len(")")]]
		result.Unknown = result.Unknown || !isSet || variable.Unknown
		return variable.Value
	})
	return result
}
