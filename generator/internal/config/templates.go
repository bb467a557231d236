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
	folder, own := c.templates[name]
	if !own {
		return tmpl.Render(templates.Files, name, data)
	}
	text, err := c.renderOwn(name, data)
	if err != nil {
		return nil, diag.Errorf(c.TemplatePos(name),
			"%w; fix it in the folder %s (docs/customising.md lists each template's data)", err, c.Templates[folder])
	}
	return text, nil
}

func (c *Config) renderOwn(name string, data any) ([]byte, error) {
	text, err := c.ownTemplate(name)
	if err != nil {
		return nil, err
	}
	return tmpl.Run(name, text, data)
}

// ownTemplate returns the text of one of the user's templates.
func (c *Config) ownTemplate(name string) (string, error) {
	data, err := c.ReadFile(c.templatePath(name))
	if err != nil {
		return "", err
	}
	return tmpl.Text(name, data)
}

// OwnTemplates lists the user's templates below a folder, by their whole path.
func (c *Config) OwnTemplates(below string) []string {
	names := slices.Sorted(maps.Keys(c.templates))
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, below) })
}

// TemplatePos returns where the config names the folder of a template.
func (c *Config) TemplatePos(name string) diag.Pos {
	return c.Pos(Item("templates", c.templates[name]))
}

// TemplateFile returns the path of one of the user's templates.
func (c *Config) TemplateFile(name string) string { return c.Path(c.templatePath(name)) }

// templatePath is TemplateFile as the config would write it.
func (c *Config) templatePath(name string) string {
	return path.Join(c.Templates[c.templates[name]], name)
}

// listTemplates finds each template's folder. A later folder wins.
func (d *decoder) listTemplates() {
	c := d.config
	c.templates = map[string]int{}
	for i, folder := range c.Templates {
		err := fs.WalkDir(c.folder(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !isEditorsFile(entry.Name()) {
				c.templates[name] = i
			}
			return err
		})
		if err != nil {
			d.errorf(Item("templates", i),
				"templates: %s is not a readable folder; paths are relative to %s", folder, FileName)
		}
	}
}

// isEditorsFile reports whether a file is hidden, or a backup.
func isEditorsFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~")
}

// madeFromConfig are the chart's files that no template can replace.
var madeFromConfig = []string{"chart/values.yaml", "chart/values.schema.json", "chart/Chart.yaml"}

// replaceableTemplates lists those of ours that a user's can replace.
func replaceableTemplates() []string {
	var names []string
	for _, folder := range []string{"chart", "kustomize", "olm", "webhooks", "workload"} {
		matches, _ := fs.Glob(templates.Files, folder+"/*") // the pattern is well-formed
		names = append(names, matches...)
	}
	return names
}

func (d *decoder) validateTemplates() {
	ours := replaceableTemplates()
	for _, name := range d.config.OwnTemplates("") {
		key := Item("templates", d.config.templates[name])
		adds := strings.HasPrefix(name, "objects/") || strings.HasPrefix(name, "chart/templates/")
		switch {
		case slices.Contains(madeFromConfig, name):
			d.errorf(key, "%s is made from the config, not from a template; use the keys values and chart", name)
		case !adds && !slices.Contains(ours, name):
			d.errorf(key, "template %s is in neither objects/ nor chart/templates/, and replaces none of ours%s",
				name, diag.Suggest(name, ours))
		}
	}
}
