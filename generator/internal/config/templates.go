package config

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/templates"
)

// Render runs one of our templates, or the user's that replaces it or adds to them.
func (c *Config) Render(name string, data any) ([]byte, error) {
	i, own := c.templates[name]
	if !own {
		return tmpl.Render(templates.Files, name, data)
	}
	text, err := tmpl.Render(c.folder(c.Templates[i]), name, data)
	if err != nil {
		err = diag.Errorf(c.TemplatePos(name), "%w; mend it in the folder %s (docs/customising.md lists each template's data)", err, c.Templates[i])
	}
	return text, err
}

// OwnTemplates lists the user's templates below a folder, by their whole path.
func (c *Config) OwnTemplates(below string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.templates)), func(name string) bool { return !strings.HasPrefix(name, below) })
}

// TemplatePos returns where the config names the folder of a template.
func (c *Config) TemplatePos(name string) diag.Pos {
	return c.Pos(Item("templates", c.templates[name]))
}

// TemplateFile returns the path of one of the user's templates.
func (c *Config) TemplateFile(name string) string {
	return c.Path(path.Join(c.Templates[c.templates[name]], name))
}

// listTemplates finds each template's folder. A later folder wins.
func (d *decoder) listTemplates() {
	c := d.config
	c.templates = map[string]int{}
	for i, folder := range c.Templates {
		err := fs.WalkDir(c.folder(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !strings.HasSuffix(name, "~") {
				c.templates[name] = i
			}
			return err
		})
		if err != nil {
			d.errorf(Item("templates", i), "templates: %s is no folder that can be read; paths are relative to %s", folder, FileName)
		}
	}
}

func (d *decoder) validateTemplates() {
	d.listTemplates()
	var ours []string
	for _, pattern := range []string{"chart/*", "kustomize/*", "olm/*", "webhooks/*", "workload/*"} {
		matches, _ := fs.Glob(templates.Files, pattern) // the patterns are well-formed
		ours = append(ours, matches...)
	}
	for _, name := range d.config.OwnTemplates("") {
		key := Item("templates", d.config.templates[name])
		if slices.Contains([]string{"chart/values.yaml", "chart/values.schema.json", "chart/Chart.yaml"}, name) {
			d.errorf(key, "%s is made from the config, not from a template; use the keys values and chart", name)
		}
		if !strings.HasPrefix(name, "objects/") && !strings.HasPrefix(name, "chart/templates/") && !slices.Contains(ours, name) {
			d.errorf(key, "template %s is in neither objects/ nor chart/templates/, and replaces none of ours%s", name, diag.Suggest(name, ours))
		}
	}
}
