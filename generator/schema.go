package generator

import "github.com/bundle-gen/bundle-gen/generator/internal/config"

// Schema returns the JSON Schema of bundle-gen.yaml.
func Schema() ([]byte, error) { return config.Schema() }
