package vet

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// OneOf is a group of fields of which Kubernetes allows only one.
type OneOf struct {
	Keys []string
	// in are the ends of the paths of the maps that have them.
	in []object.Path
}

// OneOfs are those of workloads and of their budgets.
var OneOfs = []OneOf{
	{
		append(keysOf[corev1.ProbeHandler](), "sleep"), // sleep is a lifecycle handler's
		[]object.Path{{"livenessProbe"}, {"readinessProbe"}, {"startupProbe"}, {"postStart"}, {"preStop"}},
	},
	{keysOf[corev1.EnvVarSource](), []object.Path{{"valueFrom"}}},
	{keysOf[corev1.VolumeSource](), []object.Path{{"volumes", object.AnyStep}}},
	{[]string{"value", "valueFrom"}, []object.Path{{"env", object.AnyStep}}},
	{[]string{"minAvailable", "maxUnavailable"}, []object.Path{{"spec"}}},
}

// TypedKey is a field that Kubernetes allows only beside one value of `type`.
type TypedKey struct {
	Key, ItsType string
	OtherTypes   []string
}

// TypedKeys are those of workloads.
var TypedKeys = []TypedKey{
	{"rollingUpdate", "RollingUpdate", []string{"Recreate", "OnDelete"}},
	{"localhostProfile", "Localhost", []string{"RuntimeDefault", "Unconfined"}},
}

func keysOf[Choices any]() []string {
	var keys []string
	for field := range reflect.TypeFor[Choices]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}

// conflict is a map with keys that exclude each other. typed is set if they are `type` and a TypedKey.
type conflict struct {
	path  object.Path
	keys  []string
	typed *TypedKey
}

// HasChoices reports whether an object is of a kind that OneOfs and TypedKeys are for.
func HasChoices(root *object.Node) bool {
	kind := object.IDOf(root).GroupKind
	return workload.Is(kind) || kind == kinds.Budget
}

func isSet(holder *object.Node, key string) bool {
	value := object.Get(holder, key)
	return !object.IsNull(value) && !isEmptyText(value)
}

func isEmptyText(n *object.Node) bool { return object.IsString(n) && n.Value == "" }

// MakesNoChoice reports whether the field at a path is one of a OneOf, and a value too empty to choose it.
// Only emptyDir is commonly chosen with nothing in it.
func MakesNoChoice(root *object.Node, path object.Path, value *object.Node) bool {
	isEmptyMap := object.IsMap(value) && len(value.Content) == 0
	isEmpty := isEmptyText(value) || isEmptyMap && path.Last() != "emptyDir"
	return isEmpty && len(Alternatives(root, path)) > 0
}

// Alternatives returns the other keys of the OneOf that the field at a path belongs to.
func Alternatives(root *object.Node, path object.Path) []string {
	if !HasChoices(root) {
		return nil
	}
	for _, group := range OneOfs {
		if group.liesAt(path.Parent()) && slices.Contains(group.Keys, path.Last()) {
			return slices.DeleteFunc(slices.Clone(group.Keys), func(key string) bool { return key == path.Last() })
		}
	}
	return nil
}

func (group OneOf) liesAt(path object.Path) bool {
	return slices.ContainsFunc(group.in, func(end object.Path) bool { return path.EndsWith(end...) })
}

// setIn returns the group's keys that are set in the map at a path.
func (group OneOf) setIn(holder *object.Node, path object.Path) []string {
	if !group.liesAt(path) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(group.Keys), func(key string) bool { return !isSet(holder, key) })
}

// Rival is a field that must go when the one beside it is set.
type Rival struct {
	Key string
	// Against are the values that it cannot stand beside. Without any, that is every value.
	Against []string
}

// Rivals returns the fields beside the one at a path that Kubernetes does not allow with it.
func Rivals(root *object.Node, path object.Path) []Rival {
	if !HasChoices(root) || slices.Contains([]string{"labels", "annotations"}, path.Parent().Last()) {
		return nil
	}
	holder := object.Get(root, path.Parent()...)
	var rivals []Rival
	for _, key := range Alternatives(root, path) {
		if object.Get(holder, key) != nil {
			rivals = append(rivals, Rival{Key: key})
		}
	}
	for _, typed := range TypedKeys {
		if path.Last() == "type" && isSet(holder, typed.Key) {
			rivals = append(rivals, Rival{typed.Key, typed.OtherTypes})
		}
	}
	return rivals
}

func conflictsIn(root *object.Node) []conflict {
	if !HasChoices(root) {
		return nil
	}
	kind := object.IDOf(root).GroupKind
	var found []conflict
	object.Walk(root, func(path object.Path, n *object.Node) bool {
		for _, group := range OneOfs {
			if set := group.setIn(n, path); len(set) > 1 {
				found = append(found, conflict{path: slices.Clone(path), keys: set})
			}
		}
		for _, typed := range TypedKeys {
			isTolerated := kind == kinds.DaemonSet && path.Last() == "updateStrategy"
			if slices.Contains(typed.OtherTypes, object.Text(n, "type")) && isSet(n, typed.Key) && !isTolerated {
				found = append(found, conflict{slices.Clone(path), []string{"type", typed.Key}, &typed})
			}
		}
		return path.Last() != "metadata"
	})
	return found
}

func (c conflict) problem() Problem {
	if c.typed != nil {
		return certain(c.path, "%s has the field %s, which goes only with the type %s; remove one of them",
			Dotted(c.path), c.typed.Key, c.typed.ItsType)
	}
	return certain(c.path, "%s has %s, and Kubernetes allows only one of them; remove the other",
		Dotted(c.path), strings.Join(c.keys, " and "))
}

// Choices finds the fields that Kubernetes does not allow together.
func Choices(root *object.Node) []Problem {
	var problems []Problem
	for _, c := range conflictsIn(root) {
		problems = append(problems, c.problem())
	}
	return problems
}

// Choose lets the choice that a change makes replace the one that was there before.
// It changes after, and returns the conflicts that the change has in itself.
func Choose(before, after *object.Node) []Problem {
	var problems []Problem
	for _, c := range conflictsIn(after) {
		holder := object.Get(after, c.path...)
		var earlier *object.Node
		if path, found := object.FieldAt(after, c.path).In(before); found {
			earlier = object.Get(before, path...)
		}
		isOld := func(key string) bool { return object.Equal(object.Get(earlier, key), object.Get(holder, key)) }
		chosen := slices.DeleteFunc(slices.Clone(c.keys), isOld)
		switch {
		case len(chosen) == 0: // not this change's doing
		case len(chosen) > 1:
			problems = append(problems, c.problem())
		case c.typed != nil && chosen[0] == c.typed.Key:
			object.Set(holder, object.String(c.typed.ItsType), "type")
		default:
			for _, key := range c.keys {
				if key != chosen[0] {
					object.Delete(holder, key)
				}
			}
		}
	}
	return problems
}
