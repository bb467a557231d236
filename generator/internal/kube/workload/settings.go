package workload

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Setting is a flag or a variable whose value is written out in the container.
type Setting struct {
	Name, Value string
	// Path is that of the string that holds the value, in which Prefix stands before it.
	Path   object.Path
	Prefix string
}

// Settings returns the container's variables, then its flags. A flag that is
// given $(VARIABLE) comes with that variable's value and place.
func (c Container) Settings() []Setting {
	var settings []Setting
	for _, v := range c.Variables() {
		if v.Value != "" {
			settings = append(settings, Setting{Name: v.Name, Value: v.Value, Path: v.Path.At("value")})
		}
	}
	for _, use := range c.Flags().All {
		paths := c.Paths(use)
		setting := Setting{Name: use.Flag, Value: use.Value, Path: paths[len(paths)-1]}
		if v, isReference := c.VariableIn(use.Value); isReference {
			setting.Value, setting.Path = v.Value, v.Path.At("value")
		} else if use.Count == 1 {
			setting.Prefix = use.Flag + "="
		}
		if setting.Value != "" {
			settings = append(settings, setting)
		}
	}
	return settings
}
