package helm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var job = object.GroupKind{Group: "batch", Kind: "Job"}

func (c *chart) addNames() {
	c.declare("namespaceOverride", text, "", "The install namespace, if it is not the release's.")
	description := "Replaces a leading " + strconv.Quote(c.plan.Config.Name) +
		" in the objects' names, or goes in front of them. Set it for a second install in one namespace. " +
		"That gets a leader's lease of its own only if a flag or a variable names the lease."
	c.declare("fullnameOverride", text, "", cmp.Or(c.older.fullnameDescription(), description))
}

// nameOf is the pipeline that gives an entry's name.
func (c *chart) nameOf(e *plan.Entry) pipeline {
	if e.Fixed {
		return template.Quote(e.Object.Name())
	}
	return c.renamedAs(e, e.Object.Name())
}

// namespaceOf is the pipeline that gives an entry's namespace.
func (c *chart) namespaceOf(e *plan.Entry) pipeline {
	if e.Base.Part == offer.Controller {
		return c.include("namespace")
	}
	return template.Quote(e.Object.Namespace())
}

// identityOf returns the pipelines for an entry's APIVERSION/KIND, namespace and name.
func (c *chart) identityOf(e *plan.Entry) []pipeline {
	kind := object.Text(e.Object.Root, "apiVersion") + "/" + e.Object.ID().Kind
	return []pipeline{template.Quote(kind), c.namespaceOf(e), c.nameOf(e)}
}

// renamedAs is the pipeline that gives a name under fullnameOverride, in a form
// that the entry's kind allows. e may be nil.
func (c *chart) renamedAs(e *plan.Entry, name string) pipeline {
	return c.fitOlderName(e, name, c.include(nameHelper(e), template.Quote(name)))
}

// labelValue is the pipeline that renames a name within a label value's limit.
func (c *chart) labelValue(name string) pipeline {
	return c.include("rename", template.Quote(name), template.Number(kinds.NameLimit))
}

func nameHelper(e *plan.Entry) string {
	switch {
	case e == nil:
		return "name"
	case e.Suffixed:
		return "clusterName"
	case e.Object.Is(kinds.Service):
		return "serviceName"
	case e.Object.Is(kinds.StatefulSet) || e.Object.Is(kinds.CronJob):
		return "shortName"
	}
	return "name"
}

// prefixes are what fullnameOverride replaces at the start of a name, longest first.
func (c *chart) prefixes() []string {
	prefixes := slices.Compact(append([]string{c.plan.Config.Name}, c.older.prefixes...))
	slices.SortStableFunc(prefixes, func(a, b string) int { return len(b) - len(a) })
	return prefixes
}

// distinctStems keeps renamed objects distinct: <name>-web and web would both
// become <override>-web, so the second gets a number.
func distinctStems(entries []*plan.Entry, prefixes []string) map[string]string {
	names := renamedNames(entries)
	hasPrefixedTwin := func(stem string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return names[prefix+"-"+stem] })
	}
	startsWithPrefix := func(name string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool {
			rest, starts := strings.CutPrefix(name, prefix)
			return starts && (rest == "" || strings.ContainsAny(rest[:1], "-.:"))
		})
	}
	stems := map[string]string{}
	for name := range names {
		if hasPrefixedTwin(name) && !startsWithPrefix(name) {
			stems[name] = kinds.Free(name, func(stem string) bool { return names[stem] || hasPrefixedTwin(stem) })
		}
	}
	return stems
}

// renamedNames returns the names and label values that fullnameOverride changes.
func renamedNames(entries []*plan.Entry) map[string]bool {
	names := map[string]bool{}
	for _, e := range entries {
		for _, v := range e.Variants {
			if v == nil {
				continue
			}
			for _, link := range v.Links {
				for _, piece := range link.Text {
					if piece.Kind == plan.ObjectName || piece.Kind == plan.SelectorValue {
						names[piece.Value] = true
					}
				}
			}
		}
	}
	return names
}
