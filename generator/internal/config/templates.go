package config

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/tmpl"
	"github.com/bundle-gen/bundle-gen/templates"
)

// Render runs one of our templates, or the user's that replaces it or adds to them.
func (c *Config) Render(name string, data any) ([]byte, error) {
	if c.Templates != "" {
		own := os.DirFS(c.Path(c.Templates))
		if _, err := fs.Stat(own, name); !errors.Is(err, fs.ErrNotExist) {
			text, err := tmpl.Render(own, name, data)
			if err != nil {
				err = diag.Errorf(c.Pos("templates"), "%w; mend it in the folder %s (docs/customising.md lists each template's data)", err, c.Templates)
			}
			return text, err
		}
	}
	return tmpl.Render(templates.Files, name, data)
}

// OwnTemplates lists the user's templates, by their path in their folder.
func (c *Config) OwnTemplates() ([]string, error) {
	if c.Templates == "" {
		return nil, nil
	}
	var names []string
	err := fs.WalkDir(os.DirFS(c.Path(c.Templates)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

func (d *decoder) validateTemplates() {
	names, err := d.config.OwnTemplates()
	if err != nil {
		d.errorf("templates", "templates: %s is no folder that can be read; paths are relative to %s", d.config.Templates, FileName)
	}
	var ours []string
	for _, pattern := range []string{"chart/*", "kustomize/*", "webhooks/*", "workload/*"} {
		matches, _ := fs.Glob(templates.Files, pattern) // the patterns are well-formed
		ours = append(ours, matches...)
	}
	for _, name := range names {
		if slices.Contains([]string{"chart/values.yaml", "chart/values.schema.json", "chart/Chart.yaml"}, name) {
			d.errorf("templates", "%s is made from the config, not from a template; use the keys values and chart", name)
		}
		if !strings.HasPrefix(name, "objects/") && !strings.HasPrefix(name, "chart/templates/") && !slices.Contains(ours, name) {
			d.errorf("templates", "template %s is in neither objects/ nor chart/templates/, and replaces none of ours%s", name, diag.Suggest(name, ours))
		}
	}
}
