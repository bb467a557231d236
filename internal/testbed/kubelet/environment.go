package kubelet

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const home = "/home/nonroot"

// environment is a container's variables. None of them comes from this process.
type environment struct{ values map[string]string }

func (e *environment) set(name, value string) { e.values[name] = value }

func (e *environment) list() []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(e.values)) {
		list = append(list, name+"="+e.values[name])
	}
	return list
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand fills in each $(NAME) that is set. $$ is a $ that starts no reference.
func (e *environment) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, isSet := e.values[strings.TrimSuffix(strings.TrimPrefix(match, "$("), ")")]; isSet {
			return value
		}
		return match
	})
}

func (c *Container) environment(ctx context.Context) (*environment, error) {
	env := &environment{values: map[string]string{
		"PATH":                    "/usr/local/bin:/usr/bin:/bin",
		"HOME":                    home,
		"HOSTNAME":                c.Pod.Name,
		"KUBERNETES_SERVICE_HOST": loopback,
		"KUBERNETES_SERVICE_PORT": strconv.Itoa(c.plane.Port()),
	}}
	return env, env.fill(c.volumes.sources(ctx), c.Spec, c.options.Env)
}

// fill adds the container's variables in a kubelet's order. An override counts for those that refer to it too.
func (e *environment) fill(s sources, container corev1.Container, overrides map[string]string) error {
	for _, from := range container.EnvFrom {
		data, err := s.whole(from)
		if err != nil {
			return err
		}
		for key, value := range data {
			e.set(from.Prefix+key, string(value))
		}
	}
	maps.Copy(e.values, overrides)
	for _, variable := range container.Env {
		if _, isOverridden := overrides[variable.Name]; isOverridden {
			continue
		}
		if variable.ValueFrom == nil {
			e.set(variable.Name, e.expand(variable.Value))
			continue
		}
		value, isSet, lacking := s.value(variable.ValueFrom)
		if lacking != nil {
			return blame(lacking, func(l *Lacking) { l.Variable = variable.Name })
		}
		if isSet {
			e.set(variable.Name, value)
		}
	}
	return nil
}
