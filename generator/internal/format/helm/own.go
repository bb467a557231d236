package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// addOwnValues declares the config's values. The Bundle holds their defaults
// already; here those give way to actions.
func (c *chart) addOwnValues() {
	for i, t := range c.plan.Ties {
		if t.Renames != "" {
			continue
		}
		v := value{path: t.Keys(), schema: schemaOf(t), initial: t.Default, pos: t.Pos, description: cmp.Or(t.Description, effect(t))}
		c.values = append(c.values, v)
		if t.Object != nil {
			c.tieOwnField(t, v, c.settingOf(&c.plan.Ties[i]).joined)
		}
		for _, o := range t.Switched {
			c.guard(c.plan.EntryOf(o), reader(v.path))
		}
	}
	// These come last, since they move the items that a field's path counts.
	for _, ties := range bundle.ByContainer(c.plan.Ties) {
		c.tieSettings(ties)
	}
}

func effect(t bundle.Tie) string {
	switch {
	case t.Flag+t.Env != "":
		return "Sets " + cmp.Or(t.Flag, t.Env) + "."
	case t.Field != nil:
		return "Sets " + t.Field.Path + " of " + t.Field.Object + "."
	case t.Enables != nil:
		return "Installs " + strings.Join(t.Enables, " and ") + "."
	}
	return "One of the service's own settings."
}

func schemaOf(t bundle.Tie) schema {
	asText := t.Field == nil || t.Flag+t.Env != "" || t.AsText
	switch {
	case t.Enum != nil:
		return schema{Type: str.Type, Enum: t.Enum}
	case t.Type == config.StringType:
		return text
	case t.Type == config.ListType && asText:
		return texts
	case t.Type == config.MapType && (asText || t.AsTexts):
		return textMap
	case t.Type == config.NumberType: // --set gives a fraction as a string
		return schema{Type: types{"number", "string"}, Pattern: `^-?[0-9]+(\.[0-9]+)?$`}
	}
	return schema{Type: types{cmp.Or(map[config.ValueType]string{config.ListType: "array", config.MapType: "object"}[t.Type], string(t.Type))}}
}

func (c *chart) tieOwnField(t bundle.Tie, v value, joined string) {
	p, read := place{entry: c.plan.EntryOf(t.Object)}, reader(v.path)
	written := inline(call("toJson", read))
	switch {
	case t.AsText || t.Type == config.StringType:
		written = quoted(joined)
	case t.AsTexts:
		written = block(c.pairs([]string{read}, nil) + ` | default "{}"`)
	case t.Type == config.NumberType:
		written = inline(call("float64", read) + " | toJson")
	case t.IsCollection():
		written = block(call("toYaml", read))
	}
	c.claim(p, t.Pointer, v.path)
	if !t.AsText && !t.AsTexts && !c.isCustomResource(p.entry) {
		c.yieldChoices(read, t.Default)
	}
	source := c.source(p, t.Pointer...)
	c.edit(p.entry, func(tree *object.Node) {
		if planned := object.Get(tree, t.Pointer...); planned != nil {
			object.Set(tree, unlessDefault(read, t.Default, planned, source, written), t.Pointer...)
		}
	})
}

// renamed returns where a standard value lies, after the config's renames.
func (c *chart) renamed(path object.Path) (object.Path, diag.Pos) {
	var best bundle.Tie
	for _, t := range c.renames {
		if startsWith(path, strings.Split(t.Renames, ".")) && len(t.Renames) > len(best.Renames) {
			best = t
		}
	}
	if best.Renames == "" {
		return path, diag.Pos{}
	}
	return slices.Concat(strings.Split(best.Path, "."), path[strings.Count(best.Renames, ".")+1:]), best.Pos
}

// redefinition returns the entry of `values:` that renames exactly this standard value.
func (c *chart) redefinition(standard object.Path) config.Value {
	for _, t := range c.renames {
		if t.Renames == strings.Join(standard, ".") {
			return t.Value
		}
	}
	return config.Value{}
}

func startsWith(path, prefix object.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func dotted(path object.Path) string { return strings.Join(path, ".") }

// valueIndex finds the values by their paths. Its items count them in c.values.
func (c *chart) valueIndex() *pathIndex[int] {
	index := new(pathIndex[int])
	for i, v := range c.values {
		index.add(v.path, i)
	}
	return index
}

// checkValues reports the config's values that clash or point at nothing.
func (c *chart) checkValues(report *diag.Report) {
	index := c.valueIndex()
	for i, v := range c.values {
		if v.pos.File == "" {
			continue
		}
		if slices.Equal(v.path, object.Path{"enabled"}) || slices.Equal(v.path, object.Path{"global"}) {
			report.Errorf(v.pos, "value %s clashes with the one that Helm hands to a dependency; choose another path", dotted(v.path))
		}
		for _, j := range index.overlapping(v.path) {
			if other := c.values[j]; j < i || j > i && other.pos.File == "" {
				report.Errorf(v.pos, "value %s clashes with the value %s; choose another path, or move a standard value with renames", dotted(v.path), dotted(other.path))
			}
		}
	}
	c.checkRenames(report)

	for _, t := range c.plan.Ties {
		if t.Object == nil {
			continue
		}
		for _, other := range c.claims[c.plan.EntryOf(t.Object)].overlapping(t.Pointer) {
			if other.value != t.Path {
				report.Errorf(t.Pos, "value %s clashes with the value %s, which sets that field; to give that one another path, use renames", t.Path, other.value)
			}
		}
	}
}

func (c *chart) checkRenames(report *diag.Report) {
	var standard []string
	for _, v := range c.values {
		if v.standard != nil {
			standard = append(standard, dotted(v.standard))
		}
	}
	renamed := map[string]bool{}
	for _, t := range c.renames {
		known := slices.ContainsFunc(standard, func(s string) bool { return strings.HasPrefix(s+".", t.Renames+".") })
		switch {
		case renamed[t.Renames]:
			report.Errorf(t.Pos, "value %s clashes with another that renames %s; keep one of them", t.Path, t.Renames)
		case !known:
			report.Errorf(t.Pos, "value %s points at nothing: there is no standard value %s%s", t.Path, t.Renames, diag.Suggest(t.Renames, standard))
		}
		renamed[t.Renames] = true
	}
}
