package config

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// Profile is a choice of parts that a chart's user makes with one value.
type Profile string

// The profiles.
const (
	FullProfile   Profile = "full"
	CRDsProfile   Profile = "crds"
	AdminProfile  Profile = "admin"
	TenantProfile Profile = "tenant"
)

// The standard values that choose a profile, and list an admin's tenants.
const (
	ProfileValue = "profile"
	TenantsValue = "tenants"
)

// AllowsProfiles reports whether the paths of those two values are free.
// A config that has values of its own there keeps them, and its chart has no profiles.
func (c *Config) AllowsProfiles() bool {
	return !c.TakesPathOf(object.Path{ProfileValue}) && !c.TakesPathOf(object.Path{TenantsValue})
}
