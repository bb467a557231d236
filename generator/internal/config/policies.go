package config

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
)

// ManagementPolicies are the settings for resources' spec.managementPolicies.
type ManagementPolicies struct {
	Supported []policy.Set `key:"supported"`
	// Legacy gives the list for a value of the older spec.managementPolicy.
	Legacy map[string]policy.Set `key:"legacy"`
}

// SupportedPolicies returns the sets that a resource may have. It may always be paused.
func (c *Config) SupportedPolicies() []policy.Set {
	if c.ManagementPolicies == nil || c.ManagementPolicies.Supported == nil {
		return policy.ForResources
	}
	supported := slices.Clone(c.ManagementPolicies.Supported)
	supported = slices.DeleteFunc(supported, func(s policy.Set) bool { return len(s) == 0 })
	return append(supported, policy.Set{})
}

// LegacyPolicies returns the list for each value of spec.managementPolicy.
func (c *Config) LegacyPolicies() map[string]policy.Set {
	legacy := maps.Clone(policy.Legacy)
	if c.ManagementPolicies != nil {
		maps.Copy(legacy, c.ManagementPolicies.Legacy)
	}
	return legacy
}

func (d *decoder) validatePolicies() {
	settings := d.config.ManagementPolicies
	if settings == nil {
		return
	}
	if settings.Supported != nil && len(settings.Supported) == 0 {
		d.errorf("managementPolicies.supported",
			`supported is empty; list sets such as [["*"], [Observe]], or remove the key`)
	}
	for i, set := range settings.Supported {
		d.check(Item("managementPolicies.supported", i), set.CheckActions())
	}
	for _, word := range slices.Sorted(maps.Keys(settings.Legacy)) {
		key := "managementPolicies.legacy." + word
		set := settings.Legacy[word]
		fixed, known := policy.Legacy[word]
		switch {
		case set == nil:
			d.errorf(key, "%s needs its list, such as [Observe]", word)
		case known && !fixed.Equal(set):
			d.errorf(key, "%s always means %s; remove it here", word, fixed)
		default:
			d.check(key, set.CheckActions())
		}
	}
}
