package config

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// topKeys are the keys of Config, in the order in which Text prints them.
var topKeys = []string{
	"apiVersion", "name", "preset", "extends", "data", "version", "bareVersion", "namespace", "image",
	"sources", "markers", "controller", "watch", "installModes", "namespaceScope", "splitRoles", "tiers", "grants",
	"resourceScopes", "keepNames", "references", "certificates", "withoutWebhooks", "overlays",
	"chart", KeptChartKey, "crds",
	"values", "patches", "templates", "files", "lint", "verify", "defaultConfig", "twins", "inUse",
	"managementPolicies", "olm", "kyma", "output", "fileNames", chartOnlyKey,
}

// Text returns the merged config as one file that gives the same result.
func (c *Config) Text() ([]byte, error) {
	overrides := c.document.overrides
	text := object.Map()
	for _, key := range topKeys {
		value := object.Get(c.document.tree, key)
		switch {
		case key == "version" && overrides.Version != "":
			value = object.String(overrides.Version)
		case key == "image" && overrides.Image != "":
			value = object.String(overrides.Image)
		}
		if !object.IsNull(value) {
			text.Content = append(text.Content, object.String(key), object.Copy(value))
		}
	}
	return object.YAML(text)
}
