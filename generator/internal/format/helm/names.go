package helm

import (
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var job = object.GroupKind{Group: "batch", Kind: "Job"}

// renamedAs is the pipeline that gives a name under fullnameOverride or the
// release's name, in a form that the entry's kind allows. e may be nil.
func (c *chart) renamedAs(e *plan.Entry, name string) string {
	renamed := c.include(nameHelper(e), strconv.Quote(name))
	// Only a release's name can hold dots, or pass 63 characters.
	if e == nil || e.Suffixed || !c.followsRelease() {
		return renamed
	}
	switch {
	case e.Object.Is(kinds.Service):
		return c.withoutDots(renamed, kinds.NameLimit)
	case e.Object.Is(kinds.StatefulSet) || isIndexedJob(e.Object): // its pods' host names start with it
		return c.withoutDots(renamed, kinds.ShortNameLimit)
	case e.Object.Is(job): // it is the value of a label on the pods
		return c.labelValue(name)
	}
	return renamed
}

func isIndexedJob(o *object.Object) bool {
	return o.Is(job) && object.Text(o.Root, "spec", "completionMode") == "Indexed"
}

func (c *chart) withoutDots(name string, limit int) string {
	return call("include "+c.helper("names.label"), call("list", name, strconv.Itoa(limit)))
}

// labelValue is the pipeline that renames a name within a label value's limit.
func (c *chart) labelValue(name string) string {
	return c.include("rename", strconv.Quote(name), strconv.Itoa(kinds.NameLimit))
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
