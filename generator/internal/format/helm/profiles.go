package helm

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var profileMeanings = map[config.Profile]string{
	config.FullProfile:   "all that crds, clusterResources and controller leave enabled",
	config.CRDsProfile:   "the CRDs alone",
	config.AdminProfile:  "the CRDs, and what each entry of tenants needs from a cluster admin",
	config.TenantProfile: "the controller alone, always in namespace scope",
}

// addProfiles comes first, since a profile sets the values on which all others depend.
func (c *chart) addProfiles() {
	c.profiles = c.offeredProfiles()
	if len(c.profiles) == 0 {
		return
	}
	var names, meanings []string
	for _, profile := range c.profiles {
		names = append(names, string(profile))
		meanings = append(meanings, `"`+string(profile)+`" is `+profileMeanings[profile]+".")
	}
	c.declare(config.ProfileValue, schema{Type: str.Type, Enum: names}, names[0],
		"What this release installs. "+strings.Join(meanings, " "))
	c.markLater()
	c.preparations = append(c.preparations, c.apply("profile.apply", template.Root))
	c.templates = append(c.templates, "templates/_gen-profiles.tpl")
	if !c.hasTenants() {
		return
	}
	c.declare(config.TenantsValue, tenantsSchema(), []any{},
		"With the profile admin, an entry for each tenant, such as "+
			"{namespace: team-a, installers: [{kind: Group, name: team-a}]}. The installers may install the controller there. "+
			"Add watchNamespace, fullnameOverride and serviceAccountName if the tenant sets those.")
	c.templates = append(c.templates, "templates/profile-admin.yaml")
}

// offeredProfiles returns none if the chart has a use only for the full one.
func (c *chart) offeredProfiles() []config.Profile {
	cfg := c.plan.Config
	if c.plan.Controller == nil || !cfg.AllowsProfiles() {
		return nil
	}
	var profiles []config.Profile
	if cfg.CRDs.Placement != config.InOwnChart && slices.ContainsFunc(c.plan.Entries, isCRD) {
		profiles = append(profiles, config.CRDsProfile)
	}
	if c.plan.OffersNamespaceScope() {
		profiles = append(profiles, config.AdminProfile, config.TenantProfile)
	}
	if len(profiles) == 0 {
		return nil
	}
	return append([]config.Profile{config.FullProfile}, profiles...)
}

func (c *chart) hasTenants() bool { return slices.Contains(c.profiles, config.AdminProfile) }

func tenantsSchema() schema {
	closed := func(properties map[string]*schema, required ...string) *schema {
		return &schema{
			Type:                 anyMap.Type,
			Properties:           properties,
			Required:             required,
			AdditionalProperties: closedMap,
		}
	}
	installer := closed(map[string]*schema{
		"kind":      {Type: str.Type, Enum: []string{"User", "Group", "ServiceAccount"}},
		"name":      &text,
		"namespace": &text,
		"apiGroup":  &str,
	}, "kind", "name")
	tenant := closed(map[string]*schema{
		"namespace":          &text,
		"watchNamespace":     &namespaceList,
		"fullnameOverride":   &text,
		"serviceAccountName": &text,
		"installers":         {Type: objects.Type, Items: installer},
	}, "namespace")
	return schema{Type: objects.Type, Items: tenant}
}

// profileData is what _gen-profiles.tpl can use.
type profileData struct {
	// Offered is set if the chart has profiles, and Tenants if those for tenants are among them.
	Offered, Tenants bool
	// Files are the templates that can hold a tenant's cluster part, and Checks those that refuse an install.
	Files, Checks []string
}

func (c *chart) profileData(users []string) profileData {
	files := map[string]bool{}
	for _, e := range c.entries {
		for _, in := range c.casesOf(e) {
			if in != plan.ClusterWide && e.Variants[in].Part == offer.Cluster {
				files[c.fileOf(e)] = true
			}
		}
	}
	// A user's template may follow the switch of the cluster part, as ours do.
	for _, file := range users {
		if name := path.Base(file); !strings.HasPrefix(name, "_") && name != "NOTES.txt" {
			files[strings.TrimPrefix(file, "templates/")] = true
		}
	}
	checks := []string{"validate.yaml"}
	if slices.Contains(c.templates, "templates/validate-scope.yaml") {
		checks = append(checks, "validate-scope.yaml")
	}
	return profileData{
		Offered: len(c.profiles) > 0,
		Tenants: c.hasTenants(),
		Files:   slices.Sorted(maps.Keys(files)),
		Checks:  checks,
	}
}
