package config

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// DefaultConfig is the resource that configures the operator: a File, or a Kind
// with its Spec.
type DefaultConfig struct {
	File       string       `key:"file"`
	APIVersion string       `key:"apiVersion"`
	Kind       string       `key:"kind"`
	Spec       *object.Node `key:"spec"`
	Name       string       `key:"name"`
	Namespace  string       `key:"namespace"`
	Singleton  bool         `key:"singleton"`
}

func (d *decoder) validateDefaultConfig() {
	c := d.config.DefaultConfig
	if c == nil {
		return
	}
	fromFile := c.File != "" && c.Kind == "" && c.Spec == nil && c.APIVersion == ""
	inPlace := c.File == "" && c.Kind != ""
	switch {
	case !fromFile && !inPlace:
		d.errorf("defaultConfig", "defaultConfig needs either file, or kind with its spec")
	case c.Spec != nil && !object.IsMap(c.Spec):
		d.errorf("defaultConfig.spec", "defaultConfig.spec must be a map of keys and values")
	case c.Namespace != "" && !kinds.IsLabel(c.Namespace):
		d.errorf("defaultConfig.namespace", offer.BadNamespace, c.Namespace)
	}
}
